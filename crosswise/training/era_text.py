"""Text for the discriminator: pieces to train on, and held-out works to calibrate on."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from crosswise.base.arrays import Codes
from crosswise.base.eras import ERAS
from crosswise.base.errors import CrosswiseError
from crosswise.corpus.corpus import Work
from crosswise.model.config import Calibration
from crosswise.model.vocabulary import Vocabulary
from crosswise.network.scorer import TorchScorer
from crosswise.text.codes import to_codes
from crosswise.training.rows import is_punctuation

PIECE = 32
_UNPUNCTUATED_SHARE = 0.3


def hold_out(works: Sequence[Work], names: Sequence[str] | None) -> tuple[list[Work], list[Work]]:
    """Works to train on, and works held out: those named, or every fifth of each era."""
    if names is None:
        held = [work for era in ERAS for work in [w for w in works if w.era == era][4::5]]
    elif unknown := set(names) - {work.name for work in works}:
        raise CrosswiseError(f"held_out names {min(unknown)}, which is not a file of --raw")
    else:
        held = [work for work in works if work.name in names]
    return [work for work in works if all(work is not other for other in held)], held


def versions(work: Work, vocabulary: Vocabulary) -> Iterator[tuple[Codes, float]]:
    """A work's ids with punctuation and without, and the share of the training that each has."""
    codes = to_codes("".join(work.lines))
    yield vocabulary.character_ids[codes], 1 - _UNPUNCTUATED_SHARE
    yield vocabulary.character_ids[codes[~is_punctuation(codes)]], _UNPUNCTUATED_SHARE


def weight_of(work: Work, weights: Mapping[str, float]) -> float:
    return weights.get(work.name, weights.get(work.folder, 1))


class EraPieces:
    """Draws pieces evenly from the eras, and more evenly from the works than their sizes would."""

    def __init__(
        self, works: Sequence[Work], vocabulary: Vocabulary, device: torch.device, favour: Mapping[str, float]
    ) -> None:
        texts, eras, weights = [], [], []
        for work in works:
            for ids, share in versions(work, vocabulary):
                texts.append(np.resize(ids, max(len(ids), PIECE)))
                eras.append(ERAS.index(work.era))
                weights.append(share * weight_of(work, favour) * len(ids) ** 0.5)
        sizes = np.array([len(text) for text in texts])
        self.characters = int(sizes.sum()) // 2
        self._ids = torch.tensor(np.concatenate(texts).astype(np.int32), device=device)
        self._works = torch.tensor(
            np.stack([np.cumsum(sizes) - sizes, sizes - PIECE + 1, eras]).T, device=device
        )
        self._chances = torch.tensor(weights / np.bincount(eras, weights).clip(1e-9)[eras], device=device)

    def draw(self, count: int, length: int) -> tuple[Tensor, Tensor]:
        """Ids [count, length] and their eras, for a length up to PIECE."""
        first, room, era = self._works[torch.multinomial(self._chances, count, True)].T
        start = first + torch.randint_like(room, 1 << 40) % room
        return self._ids[start[:, None] + torch.arange(length, device=start.device)].long(), era


def calibrate(scorer: TorchScorer, vocabulary: Vocabulary, works: Sequence[Work]) -> Calibration:
    """Fit the confidence of spans of 4 to 256 characters, weighing the eras alike."""
    rng = np.random.default_rng(0)
    means, lengths, eras = [], [], []
    for work in works:
        text = "".join(work.lines)
        sizes = np.geomspace(4, 256, max(20, 1500 // len(works))).astype(int).clip(max=len(text))
        pieces = [
            text[start : start + size] for size in sizes for start in [rng.integers(len(text) - size + 1)]
        ]
        evidence = scorer.evidence(vocabulary.character_ids[to_codes("\n".join(pieces))])
        means.append(np.add.reduceat(evidence, np.cumsum(sizes + 1) - sizes - 1) / sizes[:, None])
        lengths.append(sizes)
        eras.append(np.full(len(sizes), ERAS.index(work.era)))
    mean, length, era = (torch.tensor(np.concatenate(parts)) for parts in (means, lengths, eras))
    weight = 1 / era.bincount(minlength=len(ERAS)).clamp(min=1).double()

    def loss(fit: Calibration) -> float:
        return functional.cross_entropy(mean * fit.scale * length[:, None] ** fit.power, era, weight).item()

    grid = [(scale, power) for scale in np.geomspace(0.005, 2, 61) for power in np.arange(0, 1.01, 0.05)]
    return min((Calibration(round(float(s), 3), round(float(p), 2)) for s, p in grid), key=loss)
