"""Restoring the breaks and marks of unpunctuated text."""
