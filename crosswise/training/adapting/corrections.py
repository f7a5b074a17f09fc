"""Learning from a few checked words in otherwise unknown sentences.

Such words were picked for being hard and unlike each other, so each is met about once. They are counted in
the dictionary, which carries them to their other mentions, and the model learns to trust those counts.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from crosswise.base.arrays import CUT, FREE
from crosswise.corpus.sentence import Sentence
from crosswise.dictionary.table import MAX_WORD_LENGTH, Dictionary
from crosswise.text.folding import Folding

_MARGIN = 8  # characters


def are_corrections(sentences: Sequence[Sentence]) -> bool:
    return 2 * sum(sentence.is_complete for sentence in sentences) < len(sentences)


def around_known_gaps(sentence: Sentence) -> Sentence:
    """Without the far context, which teaches nothing and takes most of the time."""
    text, gaps = sentence.text, sentence.gaps
    known = [at for at in range(1, len(text)) if gaps[at] != FREE and " " not in text[at - 1 : at + 1]]
    start, end = max(min(known, default=0) - _MARGIN, 0), min(max(known, default=0) + _MARGIN, len(text))
    return Sentence(text[start:end], bytes([CUT, *gaps[start + 1 : end], CUT]))


def _verdicts(sentences: Sequence[Sentence], folding: Folding) -> tuple[Counter[str], Counter[str]]:
    """How often each longer string was one word, and how often it was several whole words."""
    as_word, as_several = Counter[str](), Counter[str]()
    for sentence in sentences:
        text, end_of = folding.fold(sentence.text), dict(sentence.spans)
        for start, end in end_of.items():
            if 1 < end - start <= MAX_WORD_LENGTH:
                as_word[text[start:end]] += 1
            while end in end_of and end - start < MAX_WORD_LENGTH:
                as_several[text[start : (end := end_of[end])]] += 1
    return as_word, as_several


def with_corrections(
    dictionary: Dictionary, name: str, sentences: Sequence[Sentence], folding: Folding
) -> Dictionary:
    """A dictionary with these sentences' known words counted under `name`."""
    as_word, as_several = _verdicts(sentences, folding)
    seen = as_word + as_several
    places = {word: at for at, word in enumerate(dictionary.words) if word in seen}
    new = sorted(as_word.keys() - places.keys())
    places |= {word: at for at, word in enumerate(new, len(dictionary.words))}
    columns = {key: np.pad(column, (0, len(new))) for key, column in dictionary.columns.items()}
    grown = Dictionary(dictionary.words + new, columns)
    for key, counts in ((f"words:{name}", as_word), (f"seen:{name}", seen)):
        columns[key] = grown.column(key)
        columns[key][list(places.values())] += np.array([counts[word] for word in places], np.int32)
    return grown
