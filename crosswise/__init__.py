"""Chinese word segmentation for every era of the language.

>>> import crosswise
>>> crosswise.lcut("齐崔杼帅师伐莒。")
['齐', '崔杼', '帅', '师', '伐', '莒', '。']
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from crosswise.base.errors import CrosswiseError
from crosswise.base.forking import STARTING

if TYPE_CHECKING:
    from crosswise.api import *  # noqa: F403

__version__ = "0.3.0"
__all__ = [  # noqa: F405
    "Analysis",
    "AnnotatedToken",
    "CrosswiseError",
    "EraSpan",
    "Segmenter",
    "Token",
    "Tokenizer",
    "add_word",
    "analyze",
    "cut",
    "cut_batch",
    "cut_for_search",
    "default_logger",
    "del_word",
    "disable_parallel",
    "dt",
    "enable_paddle",
    "enable_parallel",
    "get_FREQ",
    "initialize",
    "keywords",
    "lcut",
    "lcut_for_search",
    "load_userdict",
    "punctuate",
    "setLogLevel",
    "set_dictionary",
    "suggest_freq",
    "tokenize",
]
_MODULES = {"analyse": "crosswise.analyse", "logging": "logging", "posseg": "crosswise.posseg"}  # as in jieba


def __getattr__(name: str) -> Any:
    """Numba is imported on first use, so that commands which need none start quickly."""
    if name not in __all__ and name not in _MODULES:
        raise AttributeError(f"module 'crosswise' has no attribute {name!r}")
    with STARTING:
        value = (
            import_module(_MODULES[name])
            if name in _MODULES
            else getattr(import_module("crosswise.api"), name)
        )
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return [*__all__, *_MODULES, "__version__"]
