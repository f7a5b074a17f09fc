"""The module's own functions, which share one segmenter, as jieba's do."""

from crosswise.pipeline.analysis import Analysis, EraSpan, Token
from crosswise.pipeline.engine import logger
from crosswise.segmenter import Segmenter, Tokenizer

__all__ = [
    "Analysis", "EraSpan", "Segmenter", "Token", "Tokenizer", "add_word", "analyze", "cut",
    "cut_batch", "cut_for_search", "del_word", "disable_parallel", "enable_parallel", "initialize",
    "lcut", "lcut_for_search", "load_userdict", "setLogLevel", "suggest_freq", "tokenize",
]  # fmt: skip

_shared = Segmenter()

add_word = _shared.add_word
analyze = _shared.analyze
cut = _shared.cut
cut_batch = _shared.cut_batch
cut_for_search = _shared.cut_for_search
del_word = _shared.del_word
initialize = _shared.initialize
lcut = _shared.lcut
lcut_for_search = _shared.lcut_for_search
load_userdict = _shared.load_userdict
suggest_freq = _shared.suggest_freq
tokenize = _shared.tokenize


def setLogLevel(log_level: int | str) -> None:
    """Set the level of the `crosswise` logger, whose one message announces the first compile."""
    logger.setLevel(log_level)


def enable_parallel(processnum: int | None = None) -> None:
    """Accepted for jieba's sake. It does nothing: a process pool would be slower than one core."""


def disable_parallel() -> None:
    """Accepted for jieba's sake."""
