"""Search mode as an analyzer for Whoosh."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

from whoosh.analysis import LowercaseFilter, StemFilter, StopFilter, Token, Tokenizer
from whoosh.lang.porter import stem

from crosswise import api
from crosswise.analyse.extractor import KeywordExtractor

STOP_WORDS = frozenset([*KeywordExtractor.STOP_WORDS, "的", "了", "和"])


class ChineseTokenizer(Tokenizer):
    def __call__(
        self,
        text: str,
        positions: bool = False,
        chars: bool = False,
        start_pos: int = 0,
        start_char: int = 0,
        **options: Any,
    ) -> Iterator[Token]:
        """Tokens are numbered in a row, so that phrase queries match."""
        token = Token(positions, chars, options.get("removestops", True), options.get("mode", ""))
        found = (own for own in api.tokenize(text, "search") if any(map(str.isalnum, own[0])))
        for position, (word, start, end) in enumerate(found, start_pos):
            token.text = token.original = word
            token.pos, token.startchar, token.endchar = position, start_char + start, start_char + end
            token.boost, token.stopped = 1.0, False
            yield token


def ChineseAnalyzer(
    stoplist: Collection[str] | None = STOP_WORDS,
    minsize: int = 1,
    stemfn: Callable[[str], str] = stem,
    cachesize: int = 50000,
) -> Any:
    stops = StopFilter(stoplist=stoplist, minsize=minsize)
    return ChineseTokenizer() | LowercaseFilter() | stops | StemFilter(stemfn=stemfn, cachesize=cachesize)
