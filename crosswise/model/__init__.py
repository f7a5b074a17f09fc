"""A model: its settings, vocabulary and cells, and the folder that holds it."""
