"""The forms of input and output."""
