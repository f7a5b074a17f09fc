"""What a run starts from, what it trains, and how it ends: a file for each kind of run."""
