"""The forms of input and output: a reader makes pieces, and a writer makes bytes of their words."""
