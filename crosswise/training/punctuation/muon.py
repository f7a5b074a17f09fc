"""Muon: momentum, made orthogonal. torch's own works in bfloat16, which most CPUs only emulate."""

from collections.abc import Iterable
from typing import Any

import torch

_MOMENTUM = 0.95
_NEWTON_SCHULZ, _ROUNDS = (3.4445, -4.7750, 2.0315), 5  # Keller Jordan's coefficients


def _orthogonal(matrix: torch.Tensor) -> torch.Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T * (matrix.shape[0] / matrix.shape[1]) ** 0.5
    first, third, fifth = _NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(_ROUNDS):
        square = matrix @ matrix.T
        matrix = matrix.addmm(square.addmm(square, square, beta=third, alpha=fifth), matrix, beta=first)
    return matrix


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[torch.Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for matrix in group["params"]:
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.sub_(_orthogonal(matrix.grad.lerp(momentum, _MOMENTUM)), alpha=group["lr"])
