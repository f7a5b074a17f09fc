"""Text handling: decoding files and folding scripts."""
