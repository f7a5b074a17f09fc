"""jieba's `posseg`: words with their parts of speech."""

from collections.abc import Iterator
from typing import Any

from crosswise import api
from crosswise.pipeline.batches import Text
from crosswise.segmenter import Segmenter


class pair:
    """A word and its tag."""

    __slots__ = ("flag", "word")  # kernel/pairs.py fills these

    def __init__(self, word: str, flag: str) -> None:
        self.word, self.flag = word, flag

    def __repr__(self) -> str:
        return f"pair({self.word!r}, {self.flag!r})"

    def __str__(self) -> str:
        return f"{self.word}/{self.flag}"

    def __iter__(self) -> Iterator[str]:
        return iter((self.word, self.flag))

    def __lt__(self, other: pair) -> bool:
        return self.word < other.word

    def __eq__(self, other: object) -> bool:
        return isinstance(other, pair) and self.word == other.word and self.flag == other.flag

    def __hash__(self) -> int:
        return hash(self.word)

    def __reduce__(self) -> tuple[Any, ...]:
        return pair, (self.word, self.flag)

    def encode(self, arg: str) -> bytes:
        return str(self).encode(arg)


class POSTokenizer:
    """Tags the words of a segmenter, and lends its other methods, such as `add_word`."""

    def __init__(self, tokenizer: Segmenter | None = None) -> None:
        self.tokenizer = tokenizer or api.Tokenizer()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "tokenizer":  # unpickling asks before there is a tokenizer
            raise AttributeError(name)
        return getattr(self.tokenizer, name)

    def lcut(self, sentence: Text, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
        """What `crosswise.lcut` gives, with tags. Whitespace has the tag `x`."""
        return self.tokenizer.pairs(sentence, pair)

    def cut(self, sentence: Text, HMM: bool = True, use_paddle: bool = False) -> Iterator[pair]:
        return (own for own in self.lcut(sentence))

    def initialize(self, dictionary: Any = None) -> None:
        """Load the tagger and compile now, rather than at the first cut."""
        self.tokenizer.initialize(dictionary)
        self.lcut("词")


dt = POSTokenizer(api.dt)
cut, lcut, initialize = dt.cut, dt.lcut, dt.initialize
