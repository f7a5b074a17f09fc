"""The paper's network in torch. Importing its modules needs the `train` extra."""
