"""The module's own functions, which share one segmenter, as jieba's do."""

from crosswise.annotators.tokens import AnnotatedToken
from crosswise.pipeline.analysis import Analysis, EraSpan, Token
from crosswise.pipeline.engine import logger as default_logger
from crosswise.segmenter import Segmenter
from crosswise.tokenizer import Tokenizer

__all__ = [
    "Analysis", "AnnotatedToken", "EraSpan", "Segmenter", "Token", "Tokenizer", "add_word", "analyze", "cut",
    "cut_batch", "cut_for_search", "default_logger", "del_word", "disable_parallel", "dt", "enable_paddle",
    "enable_parallel", "get_FREQ", "initialize", "keywords", "lcut", "lcut_for_search", "load_userdict",
    "punctuate", "setLogLevel", "set_dictionary", "suggest_freq", "tokenize",
]  # fmt: skip

dt = Tokenizer()

add_word = dt.add_word
analyze = dt.analyze
cut = dt.cut
cut_batch = dt.cut_batch
cut_for_search = dt.cut_for_search
del_word = dt.del_word
initialize = dt.initialize
keywords = dt.keywords
lcut = dt.lcut
lcut_for_search = dt.lcut_for_search
load_userdict = dt.load_userdict
punctuate = dt.punctuate
set_dictionary = dt.set_dictionary
suggest_freq = dt.suggest_freq
tokenize = dt.tokenize


def get_FREQ(k: str, d: int | None = None) -> int | None:
    """A word's frequency in the user's words or the model's dictionary, or else `d`."""
    return dt.FREQ.get(k, d)


def setLogLevel(log_level: int | str) -> None:
    """Set the level of the `crosswise` logger, whose one message announces the first compile."""
    default_logger.setLevel(log_level)


def enable_paddle() -> None:
    """Accepted for jieba's sake. It installs nothing: the one model serves every call."""


def enable_parallel(processnum: int | None = None) -> None:
    """Accepted for jieba's sake. It does nothing: a process pool would be slower than one core."""


def disable_parallel() -> None:
    """Accepted for jieba's sake."""
