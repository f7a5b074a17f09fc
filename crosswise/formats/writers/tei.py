"""The input's own XML, with each word in <w> and each mark in <pc>. Nothing else in it changes."""

import unicodedata
from itertools import pairwise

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
    first = runs[np.searchsorted(runs[:, 0], words.starts, "right") - 1]
    last = runs[np.searchsorted(runs[:, 0], words.ends, "left") - 1]
    opens, closes = first[:, 2] + words.starts - first[:, 0], last[:, 3] + words.ends - last[:, 1]
    tokens = zip(words.starts.tolist(), words.ends.tolist(), opens.tolist(), closes.tolist(), strict=True)
    elements = [(0, 0, "")]
    for (start, end, opening, closing), tagged in zip(tokens, (first[:, 2] < 0).tolist(), strict=True):
        if not tagged and not (word := passage.text[start:end]).isspace():
            name = prefix + ("pc" if _is_mark(word) else "w")
            elements.append((opening, closing, f"<{name}>{document[opening:closing]}</{name}>"))
    elements.sort()  # a note's words come after those of its paragraph
    following = pairwise([*elements, (len(document), 0, "")])
    return "".join(element + document[end:start] for (_, end, element), (start, _, _) in following).encode()
