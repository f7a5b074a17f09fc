"""The kernel's arrays: their layouts, and how they are derived from a model."""
