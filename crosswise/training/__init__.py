"""Training, distillation and the paper's experiments. Inference never imports this."""
