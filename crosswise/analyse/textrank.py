"""Keywords by their centrality among the words that stand near each other."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from crosswise import posseg
from crosswise.analyse.extractor import KeywordExtractor, allowed_tags, best
from crosswise.base.arrays import Array
from crosswise.pipeline.batches import Text

_DAMPING, _ROUNDS = 0.85, 30
_CONTENT = ("ns", "n", "vn", "v")


def _page_rank(nodes: Array, span: int) -> Array:
    """Each node's rank, or 0 if it has no neighbour. `nodes` is -1 for a word that is none."""
    size = nodes.max(initial=-1) + 1
    near = np.hstack([np.empty((2, 0), int), *([nodes[:-gap], nodes[gap:]] for gap in range(1, span))])
    near = near[:, (near >= 0).all(axis=0)]
    sources, targets = np.hstack([near, near[::-1]])
    degrees = np.bincount(sources, minlength=size)
    ranks = np.ones(size)
    for _ in range(_ROUNDS):
        ranks = (
            1 - _DAMPING + _DAMPING * np.bincount(targets, (ranks / np.maximum(degrees, 1))[sources], size)
        )
    return ranks * (degrees > 0)


class TextRank(KeywordExtractor):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = self.postokenizer = posseg.dt
        self.pos_filt, self.span = frozenset(_CONTENT), 5

    def pairfilter(self, wp: posseg.pair) -> bool:
        """Whether a word is a node. A subclass may choose otherwise."""
        return wp.flag in self.pos_filt and self._may_be_keyword(wp.word, self._plain(wp.word))

    def textrank(
        self,
        sentence: Text,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] | None = _CONTENT,
        withFlag: bool = False,
    ) -> list[Any]:
        """The most central words of the tags in `allowPOS`. The best has the weight 1."""
        self.pos_filt, plain = allowed_tags(allowPOS), self._plain
        pairs = list(self.tokenizer.cut(sentence))
        keys = [(own.word, own.flag) for own in pairs]
        numbers, node_of, keywords = (
            dict[tuple[str, str], int](),
            dict[tuple[str, str], int](),
            dict[int, Any](),
        )
        for key, own in dict(zip(keys, pairs, strict=True)).items():
            if self.pairfilter(own):
                node_of[key] = numbers.setdefault(
                    (plain(own.word), own.flag if withFlag else ""), len(numbers)
                )
                keywords.setdefault(node_of[key], own if withFlag else own.word)
        ranks = _page_rank(np.array([node_of.get(key, -1) for key in keys], int), self.span).tolist()
        highest = max(ranks, default=0)
        return best(
            {keywords[node]: rank / highest for node, rank in enumerate(ranks) if rank}, topK, withWeight
        )

    extract_tags = textrank
