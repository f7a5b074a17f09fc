"""The key-value memory cells (the paper's equations 7 and 8)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from crosswise.base.eras import ERAS
from crosswise.dictionary.facts import BANDS, PLACE_OF, PLACES
from crosswise.model.config import Architecture
from crosswise.network.encoders import drop_ids


class Candidates(NamedTuple):
    """Dictionary words found in a batch. Each tensor but the last is [words]."""

    start: Tensor  # in the flattened batch
    length: Tensor
    era: Tensor  # the cell that it belongs to
    word: Tensor  # its own embedding, or 0
    profile: Tensor  # a row of `profiles`
    profiles: Tensor  # [profiles, 1 + fields]: the standard that reads it, then its bands


def expand(lengths: Tensor) -> tuple[Tensor, Tensor]:
    """For runs of these lengths laid end to end: each item's run, and its offset in the run."""
    run = torch.repeat_interleave(lengths)
    return run, torch.arange(len(run), device=run.device) - (lengths.cumsum(0) - lengths)[run]


def attend(h: Tensor, position: Tensor, era: Tensor, keys: Tensor) -> Tensor:
    """Equation 7: a softmax of h·key over the keys of each character in each cell.

    Every softmax also holds a "no word" key, whose key and value are both zero.
    h is [characters, width]; `position` and `era` say whose each of the `keys` is.
    """
    logits = (h.index_select(0, position) * keys).sum(1)
    group = position * len(ERAS) + era
    top = logits.new_zeros(len(h) * len(ERAS)).scatter_reduce(0, group, logits.detach(), "amax")
    weights = (logits - top[group]).exp()
    return weights / (-top).exp().index_add(0, group, weights).index_select(0, group)


class Memory(nn.Module):
    """Four cells, one an era. Keys and values embed a word's facts, its place, and the word."""

    place_of: Tensor

    def __init__(
        self,
        shape: Architecture,
        *,
        fields: int,
        standards: int,
        words: int,
        key_scale: float,
        dropout: float,
    ) -> None:
        super().__init__()
        width, fact_width = shape.width, shape.fact_width
        self.words = nn.Embedding(words + 1, width, padding_idx=0, sparse=True)
        nn.init.zeros_(self.words.weight)
        self.facts = nn.ParameterList(
            0.05 * torch.randn(fields * BANDS, fact_width) for _ in range(standards)
        )
        self.places = nn.Parameter(0.5 * torch.randn(PLACES, fact_width))
        self.key = nn.Linear(fact_width, width)
        self.value = nn.Linear(fact_width, width)
        self.word_gate = nn.Parameter(0.5 * torch.randn(PLACES, width))
        self.register_buffer("place_of", torch.tensor(PLACE_OF), persistent=False)
        self.key_scale = key_scale
        self.dropout = dropout

    def embed(self, found: Candidates, word: Tensor, place: Tensor) -> tuple[Tensor, Tensor]:
        """Keys and values [pairs, width] for pairs of a candidate `word` and a place in it."""
        distinct, which = torch.unique(found.profile[word] * PLACES + place, return_inverse=True)
        profiles = found.profiles[distinct // PLACES].long()
        fields = profiles.shape[1] - 1
        rows = (profiles[:, :1] * fields + torch.arange(fields, device=word.device)) * BANDS
        facts = functional.embedding(rows + profiles[:, 1:], torch.cat(list(self.facts))).sum(1)
        hidden = (facts + self.places.index_select(0, distinct % PLACES)).relu()
        own_rows = drop_ids(found.word, 1.5 * self.dropout, 0) if self.training else found.word
        own = self.words(own_rows).index_select(0, word)
        keys = (self.key(hidden).index_select(0, which) + own) * self.key_scale
        gate = functional.embedding(place, self.word_gate)
        return keys, self.value(hidden).index_select(0, which) + own * gate

    def forward(self, h: Tensor, found: Candidates, switch: Tensor) -> Tensor:
        """Equations 8 and 10: o [characters, width], the cells mixed by `switch` [characters, 4]."""
        word, offset = expand(found.length)
        position, era = found.start[word] + offset, found.era[word]
        keys, values = self.embed(found, word, self.place_of[found.length[word], offset])
        share = switch.flatten().index_select(0, position * len(ERAS) + era)
        weights = attend(h, position, era, keys) * share
        return torch.zeros_like(h).index_add(0, position, weights[:, None] * values)
