"""The era dictionaries: their format, how they are built, and what they say of a word."""
