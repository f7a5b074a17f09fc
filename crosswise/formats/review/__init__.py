"""The page of `crosswise review`."""
