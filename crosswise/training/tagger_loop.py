"""Fitting a tagger to sets of allowed tags."""

import math
from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor

from crosswise.base.arrays import Array
from crosswise.base.bmes import IMPOSSIBLE
from crosswise.model.model import Weights
from crosswise.network.tag_teacher import TagTeacher
from crosswise.network.tagger import TaggerNetwork
from crosswise.tables.tagger import COMMON
from crosswise.training.schedule import rate_factor
from crosswise.training.tagger_examples import Batch, TagExamples
from crosswise.training.tagger_settings import TaggerSettings

_WIDER_MARGIN = 2.0  # the second look trains on more words than it will be asked about
_QUICK_SHARE = 0.5
_SURE_SIGHTINGS, _SURE_SHARE = 40, 0.997
_FEWEST_STEPS, _FEWEST_EPOCHS, _STEPS_AN_EPOCH = 300, 6, 50


def set_loss(scores: Tensor, allowed: Tensor) -> Tensor:
    """Summed over words, each of which may have any of its `allowed` tags."""
    return (scores.logsumexp(1) - scores.masked_fill(~allowed, 2 * IMPOSSIBLE).logsumexp(1)).sum()


class _RowAdam(torch.optim.Optimizer):
    """Adam without momentum, and with one variance a row: several times cheaper than `SparseAdam`."""

    def __init__(self, table: Tensor, rate: float) -> None:
        super().__init__([table], {"lr": rate})
        self._table, self._squares, self._seen = table, torch.zeros(len(table)), torch.zeros(len(table))

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        assert self._table.grad is not None
        rows, same = self._table.grad._indices()[0].unique(return_inverse=True)
        slopes = torch.zeros(len(rows), self._table.shape[1]).index_add_(0, same, self._table.grad._values())
        self._squares[rows] = squares = 0.99 * self._squares[rows] + slopes.square().mean(1)
        self._seen[rows] = seen = 0.99 * self._seen[rows] + 1
        steps = self.param_groups[0]["lr"] / ((squares / seen).sqrt() + 1e-2)
        self._table.index_add_(0, rows, slopes * -steps[:, None])


def predict(network: TaggerNetwork, examples: TagExamples, wanted: Array, margin: float) -> Array:
    network.eval()
    scores = (network.scores(batch.words, batch.wanted, margin) for batch in examples.in_order(wanted))
    return np.concatenate([own.argmax(1).numpy() for own in scores])


def accuracy(network: TaggerNetwork, examples: TagExamples, margin: float) -> float:
    """The share of labelled words that get an allowed tag, marks aside."""
    labels = examples.labels[wanted := examples.labels > 0]
    return float(
        examples.sets[labels, predict(network, examples, wanted, margin)].sum() / max(1, len(labels))
    )


def _sure_tags(network: TaggerNetwork, examples: TagExamples, margin: float) -> Array:
    """For each cell's common words, one more than the tag that the network all but always gives, or 0."""
    wanted = examples.teachable & (examples.numbers >= 0) & (examples.numbers < COMMON)
    counts = np.zeros((len(network.cells), COMMON, examples.sets.shape[1]), np.int32)
    np.add.at(
        counts,
        (examples.cells[wanted], examples.numbers[wanted], predict(network, examples, wanted, margin)),
        1,
    )
    is_sure = counts.max(2) >= np.maximum(_SURE_SIGHTINGS, _SURE_SHARE * counts.sum(2))
    return np.where(is_sure, counts.argmax(2) + 1, 0).astype(np.uint8)


def descend(
    network: TaggerNetwork | TagTeacher,
    loss: Callable[[Batch], Tensor],
    examples: TagExamples,
    settings: TaggerSettings,
) -> Iterator[tuple[int, int]]:
    """Train. After each epoch, yield its number and how many there are."""
    size = max(64, min(settings.batch_words, examples.epoch_words // _STEPS_AN_EPOCH))
    steps = math.ceil(examples.epoch_words / size)
    epochs = settings.epochs or max(_FEWEST_EPOCHS, math.ceil(_FEWEST_STEPS / steps))
    dense = [own for own in network.parameters() if own is not network.embeddings.weight]
    optimizers = (
        torch.optim.AdamW(dense, settings.learning_rate, betas=(0.9, 0.99), weight_decay=0.05, fused=True),
        _RowAdam(network.embeddings.weight, settings.embedding_learning_rate),
    )
    rng = np.random.default_rng(settings.seed)
    for epoch in range(epochs):
        network.train()
        for step, batch in enumerate(examples.epoch(settings, size, rng)):
            loss(batch).backward()
            factor = rate_factor((epoch + min(step + 0.5, steps) / steps) / epochs)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * factor
                optimizer.step()
                optimizer.zero_grad()
        yield epoch + 1, epochs


def fit(
    network: TaggerNetwork,
    examples: TagExamples,
    settings: TaggerSettings,
    after_epoch: Callable[[int, int], None],
) -> Weights:
    def loss(batch: Batch) -> Tensor:
        quick, doubted, second = network(batch.words, batch.wanted, settings.margin + _WIDER_MARGIN)
        return _QUICK_SHARE * set_loss(quick, batch.allowed) + set_loss(second, batch.allowed[doubted])

    for epoch, epochs in descend(network, loss, examples, settings):
        after_epoch(epoch, epochs)
    return network.export() | {"sure_tags": _sure_tags(network, examples, settings.margin)}
