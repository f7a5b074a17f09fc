"""The input's own XML, with each word in <w> and each mark in <pc>. Nothing else in it changes."""

import unicodedata
from html import escape
from itertools import chain, pairwise

import numpy as np

from crosswise.base.errors import CrosswiseError
from crosswise.formats.pieces import Passage
from crosswise.formats.words import Words


def _is_mark(word: str) -> bool:
    return not word[0].isalnum() and all(unicodedata.category(character)[0] == "P" for character in word)


def write(words: Words) -> bytes:
    passage = words.piece
    if not isinstance(passage, Passage) or passage.markup is None:
        raise CrosswiseError(f"{passage.source.name}: --format tei needs XML input; choose another format")
    document, runs, prefix = passage.markup
    starts, ends = words.starts[words.is_word], words.ends[words.is_word]
    first = runs[np.searchsorted(runs[:, 0], starts, "right") - 1]
    last = runs[np.searchsorted(runs[:, 0], ends, "left") - 1]
    opens = np.where(first[:, 2] < 0, -1, first[:, 2] + starts - first[:, 0]).tolist()
    closes = (last[:, 3] + ends - last[:, 1]).tolist()
    labels = words.labels(lambda tag: f' pos="{escape(tag)}"', ' cert="{}"'.format)
    elements = [(0, 0, "")]
    for word, start, end, label in zip(
        chain.from_iterable(words.lists()), opens, closes, labels, strict=False
    ):
        if start >= 0:
            name = prefix + ("pc" if _is_mark(word) else "w")
            elements.append((start, end, f"<{name}{label}>{document[start:end]}</{name}>"))
    elements.sort()  # a note's words come after those of its paragraph
    following = pairwise([*elements, (len(document), 0, "")])
    return "".join(element + document[end:start] for (_, end, element), (start, _, _) in following).encode()
