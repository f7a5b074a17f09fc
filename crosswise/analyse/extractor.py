"""What jieba's two keyword extractors share."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from operator import itemgetter
from pathlib import Path
from typing import Any

from crosswise.annotators.spelling import plain_spelling
from crosswise.annotators.terms import ENGLISH_STOP_WORDS
from crosswise.pipeline.user_words import FileName
from crosswise.posseg import POSTokenizer
from crosswise.segmenter import Segmenter
from crosswise.text.reading import read_lines


def allowed_tags(allowPOS: Iterable[str] | None) -> frozenset[str]:
    """jieba's `eng` is our `nx`."""
    tags = frozenset([allowPOS] if allowPOS and isinstance(allowPOS, str) else allowPOS or ())
    return tags | {"nx"} if "eng" in tags else tags


def best(weights: Mapping[Any, float], topK: int | None, withWeight: bool) -> list[Any]:
    ranked: list[tuple[Hashable, float]] = sorted(weights.items(), key=itemgetter(1), reverse=True)[
        : topK or None
    ]
    return ranked if withWeight else [keyword for keyword, _ in ranked]


class KeywordExtractor:
    STOP_WORDS = set(ENGLISH_STOP_WORDS)  # noqa: RUF012
    tokenizer: Any

    def __init__(self) -> None:
        self.stop_words = set(self.STOP_WORDS)

    def set_stop_words(self, stop_words_path: FileName) -> None:
        """Add a file's words, one a line. They match in either script and either letter case."""
        words = [line.strip() for line in read_lines(Path(stop_words_path))]
        self.stop_words |= {*words, *map(self._plain, words)}

    @property
    def _segmenter(self) -> Segmenter:
        return self.tokenizer.tokenizer if isinstance(self.tokenizer, POSTokenizer) else self.tokenizer

    @property
    def _plain(self) -> Callable[[str], str]:
        return plain_spelling(self._segmenter.model)

    def _may_be_keyword(self, word: str, plain: str) -> bool:
        """Neither a single character, a stop word, nor a bare number or mark."""
        is_stopped = word in self.stop_words or plain in self.stop_words
        return len(word) > 1 and not is_stopped and any(map(str.isalpha, word))
