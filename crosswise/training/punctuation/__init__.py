"""Training a punctuator on punctuated editions."""
