"""Segmented and raw text, for training and scoring."""
