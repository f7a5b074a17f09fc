"""What a dictionary tells the memory about a word: its counts, cut into a few bands."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from crosswise.base.eras import ERAS
from crosswise.dictionary.table import ADAPTED, MAX_WORD_LENGTH, OTHER_ERAS, Counts, Dictionary

BANDS = 64
TALLIES = 3  # the standard's own, the same in other eras, and that of a user's adaptation

# A tally's band is one of eight counts with one of eight shares, so that it stays under BANDS.
_EDGES = msgspec.Meta(min_length=1, max_length=7)
CountEdges = Annotated[tuple[Annotated[int, msgspec.Meta(gt=0, le=1 << 20)], ...], _EDGES]


class FactRules(msgspec.Struct, frozen=True, kw_only=True):
    """How counts become bands, and which words are candidates. Each model keeps its own."""

    count_edges: CountEdges = (1, 2, 3, 6, 16, 64, 512)
    share_edges: Annotated[tuple[float, ...], _EDGES] = (0.02, 0.1, 0.3, 0.55, 0.8, 0.93, 0.99)
    lexicon_edges: CountEdges = (1, 4, 10, 50, 500)
    well_attested: int = 32  # sightings past which lexicons add nothing to the corpus's own verdict
    # Another era's word needs this count as a word, this count in a lexicon, or this many lexicons.
    abroad_as_word: int = 3
    abroad_listed: int = 100
    abroad_lexicons: int = 3


def _places() -> NDArray[np.int64]:
    """[word length, offset] to a place: S, then B, M and E for each length up to five."""
    places = np.zeros((MAX_WORD_LENGTH + 1, MAX_WORD_LENGTH), np.int64)
    places[2, :2], places[3, :3], places[4, :4] = (1, 2), (3, 4, 5), (6, 7, 8, 9)
    for length in range(5, MAX_WORD_LENGTH + 1):
        places[length, :length] = (10, *[11] * (length - 2), 12)
    return places


PLACE_OF = _places()
PLACES = 13


class Evidence(NamedTuple):
    """Counts for some words, as one standard reads them. Arrays are [sources, words]."""

    as_word: Counts  # one row a tally
    seen: Counts
    listed: Counts  # one row a lexicon
    own_lexicon: NDArray[np.bool_]  # [lexicons]: whether it is this era's

    def select(self, entries: NDArray[np.int64]) -> Evidence:
        return Evidence(
            self.as_word[:, entries], self.seen[:, entries], self.listed[:, entries], self.own_lexicon
        )


def tally_names(base: str, adapted: str | None) -> tuple[str, str, str]:
    return base, base + OTHER_ERAS, adapted + ADAPTED if adapted else ""


def read_evidence(dictionary: Dictionary, tallies: Sequence[str], lexicons: Sequence[str]) -> Evidence:
    listed = [dictionary.column(f"list:{n}") + dictionary.column(f"borrowed:{n}") for n in lexicons]
    return Evidence(
        np.stack([dictionary.column(f"words:{name}") for name in tallies]),
        np.stack([dictionary.column(f"seen:{name}") for name in tallies]),
        np.array(listed, np.int32).reshape(len(lexicons), len(dictionary.words)),
        np.array([f"list:{name}" in dictionary.columns for name in lexicons], bool),
    )


def is_candidate(evidence: Evidence, rules: FactRules) -> NDArray[np.bool_]:
    """Whether the memory hears of a word. Other eras must vouch for one more strongly."""
    own, other_eras, adapted = evidence.as_word
    listed = evidence.listed
    at_home = (own > 0) | (adapted > 0) | listed[evidence.own_lexicon].any(axis=0)
    abroad = (other_eras >= rules.abroad_as_word) | (listed >= rules.abroad_listed).any(axis=0)
    abroad |= (listed > 0).sum(axis=0) >= rules.abroad_lexicons
    return np.asarray(at_home | abroad)


def _band(counts: NDArray[np.integer], edges: Sequence[int]) -> NDArray[np.uint8]:
    bands = np.searchsorted(edges, np.arange(edges[-1] + 1), side="right").astype(np.uint8)
    return bands.take(counts, mode="clip")


def profiles(evidence: Evidence, era: str, rules: FactRules) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """The distinct rows of bands [profiles, fields], and each word's row (-1: no candidate)."""
    as_word, seen = evidence.as_word, evidence.seen
    share = np.searchsorted(rules.share_edges, as_word / np.maximum(seen, 1), "right").astype(np.uint8)
    tallies = np.where(
        as_word > 0, _band(as_word, rules.count_edges) * 8 + share, _band(seen, rules.count_edges)
    )
    lexicons = _band(evidence.listed, rules.lexicon_edges) * (seen[0] < rules.well_attested)
    bands = np.vstack([np.full(as_word.shape[1], ERAS.index(era), np.uint8), tallies, lexicons])
    candidates = np.flatnonzero(is_candidate(evidence, rules))
    digest = np.zeros(len(candidates), np.uint64)  # sorting whole rows is many times slower
    for field in bands:
        digest = digest * np.uint64(0x9E3779B97F4A7C15) + field[candidates]
    _, first, inverse = np.unique(digest, return_index=True, return_inverse=True)
    profile = np.full(bands.shape[1], -1)
    profile[candidates] = inverse
    return bands[:, candidates[first]].T, profile
