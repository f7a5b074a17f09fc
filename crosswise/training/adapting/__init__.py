"""The parts of `train --init`."""
