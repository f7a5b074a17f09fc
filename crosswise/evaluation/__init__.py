"""Scoring words against gold corpora."""
