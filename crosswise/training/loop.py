"""The training loop: the joint loss, dev scores, and checkpoints."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import nn
from tqdm import tqdm

from crosswise.base.arrays import CUT, JOIN, Array
from crosswise.base.bmes import B, S
from crosswise.model.vocabulary import GAP
from crosswise.network.network import Network, joint_loss
from crosswise.training.checkpoint import Checkpoint
from crosswise.training.era_text import PIECE, EraPieces
from crosswise.training.examples import Examples
from crosswise.training.schedule import plan_batches, rate_factor, row_chances
from crosswise.training.settings import Settings


def _optimizers(network: Network, settings: Settings) -> list[torch.optim.Optimizer]:
    sparse = {id(m.weight) for m in network.modules() if isinstance(m, nn.Embedding) and m.sparse}
    tables, bert, rest = list[Any](), list[Any](), list[Any]()
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            (tables if id(parameter) in sparse else bert if ".bert." in name else rest).append(parameter)
    groups = [
        {"params": rest, "peak": settings.learning_rate},
        {"params": bert, "peak": settings.bert_learning_rate, "weight_decay": 0.01},
    ]
    optimizers: list[torch.optim.Optimizer] = [torch.optim.AdamW(groups, weight_decay=0, fused=True)]
    if tables:
        optimizers.append(torch.optim.SparseAdam([{"params": tables, "peak": settings.learning_rate}]))
    return optimizers


class Trainer:
    def __init__(
        self,
        network: Network,
        examples: Examples,
        pieces: EraPieces | None,
        settings: Settings,
        *,
        piece: int,
    ) -> None:
        self.network, self.optimizers = network, _optimizers(network, settings)
        self._examples, self._pieces, self._settings = examples, pieces, settings
        self._piece = min(piece, PIECE)
        # Whether each row was last cut wrongly; rows not yet met count as such.
        self._misses = torch.ones(len(examples.lengths), device=network.fusion.weight.device)
        size = int(row_chances(examples, np.ones(len(examples.lengths)))[0] @ examples.lengths)
        self._batch_characters = settings.batch_characters or min(3000, max(400, size // 100))
        self.epochs = settings.epochs or (6 if size > 200_000 else 12)

    def _step(self, rows: Array, weights: Array, progress: float) -> torch.Tensor:
        network, device = self.network, self._misses.device
        batch, labels = self._examples.batch(rows)
        scores = network(batch)
        loss = network.segmentation_loss(
            scores, labels, batch.ids, torch.tensor(weights, device=device).float()
        )
        if self._pieces:
            count = int(self._settings.era_share * self._batch_characters / self._piece) + 1
            era_loss = network.era_loss(*self._pieces.draw(count, self._piece))
            loss = joint_loss(loss, era_loss, self._settings.alpha)
        network.zero_grad()
        loss.backward()
        if network.shape.encoder != "conv":
            dense = [p for p in network.parameters() if p.grad is not None and not p.grad.is_sparse]
            nn.utils.clip_grad_norm_(dense, 5.0)
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * rate_factor(progress)
            optimizer.step()
        best = scores.argmax(2)
        wrong = (labels.gaps == torch.where((best == B) | (best == S), JOIN, CUT)) & (batch.ids != GAP)
        self._misses[torch.tensor(rows, device=device)] = wrong.any(1).float()
        return loss.detach()

    def fit(self, checkpoint: Checkpoint, evaluate: Callable[[], dict[str, float]], *, quiet: bool) -> None:
        """Train, and leave the network at its best epoch on dev.

        Every step is seeded by its place in the run, so a resumed run ends exactly as a whole one.
        """
        state = checkpoint.restore() or {"epoch": 0, "step": 0, "best_f1": -1.0}
        self._misses.copy_(state.setdefault("misses", self._misses))
        state["misses"] = self._misses
        trained = {name: p for name, p in self.network.named_parameters() if p.requires_grad}
        for epoch in range(state["epoch"], self.epochs):
            if state["step"] == 0:
                state["planned_misses"] = self._misses.cpu().clone()
            rng = np.random.default_rng([self._settings.seed, epoch])
            chances, weights = row_chances(self._examples, state["planned_misses"].numpy())
            rows = np.flatnonzero(rng.random(len(chances)) < chances)
            batches = plan_batches(rows, self._examples.lengths, self._batch_characters, rng)
            seeds, name = rng.integers(1 << 62, size=len(batches)), f"epoch {epoch + 1}/{self.epochs}"
            self.network.train()
            steps = range(state["step"], len(batches))
            for step in (
                bar := tqdm(steps, name, len(batches), False, initial=steps.start, disable=quiet or None)
            ):
                torch.manual_seed(seeds[step])
                progress = (epoch + (step + 0.5) / len(batches)) / self.epochs
                loss = self._step(batches[step], weights[batches[step]], progress)
                state["step"] = step + 1
                if step % 50 == 0:
                    bar.set_postfix(loss=f"{loss.item():.3f}")
                if checkpoint.due:
                    checkpoint.save(state)
            self.network.eval()
            scores = evaluate()
            mean = sum(scores.values()) / len(scores)
            if mean >= state["best_f1"]:
                state["best_f1"] = mean
                state["best"] = {key: p.detach().clone() for key, p in trained.items()}
            state["epoch"], state["step"] = epoch + 1, 0
            if epoch == 0 and self.epochs > 1:
                checkpoint.save(state)
            if not quiet:
                each = ", ".join(f"{corpus} {100 * f1:.2f}" for corpus, f1 in scores.items())
                print(f"{name}: dev F1 {100 * mean:.2f} ({each})", file=sys.stderr, flush=True)
        self.network.load_state_dict(state["best"], strict=False)
        self.network.eval()
