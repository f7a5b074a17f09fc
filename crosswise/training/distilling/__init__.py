"""Distillation's first half: teachers cut raw text, which then serves as a corpus."""
