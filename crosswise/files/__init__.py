"""Segmenting files: output formats, streams, batches and clusters."""
