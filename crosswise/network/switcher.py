"""The era discriminator, and the switch that it sets (the paper's section 3.2.2)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from crosswise.base.eras import ERAS


class Discriminator(nn.Linear):
    """A linear layer on the mean of h. Being linear, it also gives each character's share.

    `cues` are fitted after the rest: how typical each pair of characters is of each era.
    """

    cues: Tensor

    def __init__(self, width: int, pairs: int = 0) -> None:
        super().__init__(width, len(ERAS))
        self.register_buffer("cues", torch.zeros(pairs + 1, len(ERAS)))

    def logits(self, h: Tensor, mask: Tensor) -> Tensor:
        """[rows, eras] from h [rows, length, width], over the positions in `mask`."""
        return self((h * mask[..., None]).sum(1) / mask.sum(1, keepdim=True).clamp(min=1))


def switch_weights(mode: str, era: Tensor, probabilities: Tensor) -> Tensor:
    """How much of each cell to take, [..., eras].

    `era` is the decided era: the label in training, and in use the given or detected one.
    """
    if mode == "hard":
        return functional.one_hot(era, len(ERAS)).to(probabilities.dtype)
    if mode == "soft":
        return probabilities
    return torch.full_like(probabilities, 1 / len(ERAS))
