"""The stages around the scorer, shared by the kernel and torch."""
