"""Which text the teachers are given."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from crosswise.corpus.corpus import Work
from crosswise.text.codes import to_codes
from crosswise.text.folding import Folding
from crosswise.training.era_text import weight_of
from crosswise.training.settings import Settings

# Short enough for one of BERT's rows, since overlapping rows cost half as much again.
_PIECE = re.compile(".{1,80}$|.{20,78}[。！？；][”」』]?|.{20,79}[，、：]|.{1,128}")


def pieces_of(lines: Iterable[str]) -> list[str]:
    return [piece for line in lines for run in line.split() for piece in _PIECE.findall(run)]


def text_to_label(works: Sequence[Work], folding: Folding, settings: Settings) -> list[str]:
    """The pieces that have enough trigrams not met before, shuffled, with weightier works sooner."""
    by_work = [pieces_of(work.lines) for work in works]
    pieces = list(chain.from_iterable(by_work))
    lengths = np.array([len(piece) for piece in pieces])
    codes = folding.table[to_codes("\n".join(pieces) + "\n\n")].astype(np.int64)
    _, first_seen = np.unique(codes[:-2] << 42 | codes[1:-1] << 21 | codes[2:], return_index=True)
    new = np.bincount(np.cumsum(lengths + 1).searchsorted(first_seen, "right"), minlength=len(pieces))
    weights = np.repeat([weight_of(work, settings.cue_weights) for work in works], list(map(len, by_work)))
    order = np.argsort(np.random.default_rng(0).exponential(size=len(pieces)) / (weights + 1e-6))
    return list(dict.fromkeys(pieces[at] for at in order[(new >= settings.novelty * lengths)[order]]))


def in_parts(lines: Sequence[str], characters: int) -> list[list[str]]:
    """Runs of lines that each just reach so many characters."""
    parts, size = list[list[str]](), characters
    for line in lines:
        if size >= characters:
            parts.append([])
            size = 0
        parts[-1].append(line)
        size += len(line)
    return parts
