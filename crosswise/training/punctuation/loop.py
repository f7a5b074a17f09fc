"""The punctuator's loss, and the loop that lowers it."""

from typing import Any

import numpy as np
import torch
from torch.nn import functional
from tqdm import tqdm

from crosswise.annotators.punctuation.clauses import Clauses, clause_chances
from crosswise.annotators.punctuation.features import EDGE, ORDERS, Rows, feature_rows
from crosswise.base.arrays import Array, Flags
from crosswise.training.checkpoint import Checkpoint
from crosswise.training.punctuation.module import PunctuatorModule
from crosswise.training.punctuation.muon import Muon
from crosswise.training.punctuation.settings import PunctuatorSettings
from crosswise.training.punctuation.text import Lessons, Stream, clause_ends
from crosswise.training.schedule import rate_factor

_MODERN_WEIGHT, _MARK_WEIGHT = 0.05, 0.7
_LEAST_FEATURE_RATE = 0.4  # a rare n-gram that comes late must still be learnt
_FEATURE_DOUBT = 0.02  # Adagrad's starting sum: one sighting moves an n-gram only by as much as it surprises


def clause_gradients(scores: Clauses, ends: Flags) -> Clauses:
    """Of the log loss of the clauses that `ends` (row, gap) gives: each chance, less the truth."""
    closing, opening, matching = chances = clause_chances(scores)
    ends = ends.copy()
    ends[:, [0, -1]] = True
    rows, gaps = np.nonzero(ends)
    lengths = np.diff(gaps)  # negative between rows
    at = np.flatnonzero((lengths > 0) & (lengths <= closing.shape[1]))
    closing[gaps[at + 1], lengths[at] - 1, rows[at]] -= 1
    opening[gaps[at], lengths[at] - 1, rows[at]] -= 1
    at = at[lengths[at] == lengths[at - 1]]
    at = at[at > 0]
    matching[gaps[at], lengths[at] - 1, rows[at]] -= 1
    return chances


class Trainer:
    def __init__(self, network: PunctuatorModule, ngrams: Array, settings: PunctuatorSettings) -> None:
        self._network, self._ngrams, self._settings = network, ngrams, settings
        matrices = [network.widen.weight, *(p for p in network.blocks.parameters() if p.ndim == 2)]
        rest = [network.output.weight, *(p for p in network.parameters() if p.ndim == 1)]
        groups: list[dict[str, Any]] = [
            {"params": rest},
            {"params": [network.characters.weight], "lr": settings.character_learning_rate},
        ]
        self.optimizers = [
            Muon(matrices, settings.learning_rate, settings.weight_decay),
            torch.optim.Adam(groups, settings.learning_rate / 3, (0.9, 0.995), fused=True),
            torch.optim.Adagrad(
                [network.features.weight],
                settings.feature_learning_rate,
                initial_accumulator_value=_FEATURE_DOUBT,
            ),
        ]
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["peak"] = group["lr"]
                group["least"] = _LEAST_FEATURE_RATE if optimizer is self.optimizers[-1] else 0

    def _tensor(self, array: Array) -> torch.Tensor:
        return torch.from_numpy(np.ascontiguousarray(array)).to(self._network.output.weight.device)

    def _learn(self, batch: Stream, rng: np.random.Generator, modern_weight: float) -> float:
        """Set the gradients, and return the expected number of wrong gaps for each true break."""
        features = feature_rows(Rows(batch.ids, batch.before, batch.after), self._ngrams)
        hidden = rng.random(batch.ids.shape) < self._settings.ngram_dropout
        features[hidden, : len(ORDERS)] = range(len(ORDERS))
        *clauses, marks, modern = self._network(
            self._tensor(batch.ids.T.astype(np.int64)), self._tensor(features.swapaxes(0, 1))
        )
        edges = batch.ids == EDGE
        ends = clause_ends(edges, batch.marks)
        asked = (batch.shows_marks & ~edges & ((batch.marks > 0) | (batch.after == 0))).T
        truth = self._tensor(batch.marks.T[asked]).long()
        loss = _MARK_WEIGHT * functional.cross_entropy(marks[self._tensor(asked)], truth, reduction="sum")
        loss += modern_weight * functional.binary_cross_entropy_with_logits(
            modern, self._tensor(batch.modern.T).float(), reduction="sum"
        )
        gradients = clause_gradients(
            Clauses(*(own.detach().mT.contiguous().cpu().numpy() for own in clauses)), ends
        )
        old = ~batch.modern.T[:, None]  # modern text is there only to be told apart
        self._network.zero_grad()
        torch.autograd.backward([loss, *clauses], [None, *(self._tensor(own * old).mT for own in gradients)])
        return float(np.abs(gradients.closing.sum(1))[old[:, 0]].sum() / max(1, ends[~batch.modern].sum()))

    def fit(self, lessons: Lessons, checkpoint: Checkpoint, *, quiet: bool) -> None:
        """Every step is seeded by its number, so a resumed run ends exactly as a whole one."""
        steps = range(checkpoint.restore().get("step", 0), lessons.steps)
        for step in (
            bar := tqdm(steps, "punctuator", lessons.steps, initial=steps.start, disable=quiet or None)
        ):
            rng = np.random.default_rng([self._settings.seed, step])
            errors = self._learn(lessons.batch(step), rng, _MODERN_WEIGHT * lessons.has_modern)
            factor = rate_factor((step + 0.5) / lessons.steps)
            for optimizer in self.optimizers:
                for group in optimizer.param_groups:
                    group["lr"] = group["peak"] * max(factor, group["least"])
                with torch.sparse.check_sparse_tensor_invariants(False):
                    optimizer.step()
            bar.set_postfix(errors=f"{errors:.2f}", refresh=False)
            if checkpoint.due:
                checkpoint.save({"step": step + 1})
