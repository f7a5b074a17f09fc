"""The compiled scorer for conv models, and the Numba plumbing under it."""
