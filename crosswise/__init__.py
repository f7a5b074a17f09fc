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
    "del_word",
    "disable_parallel",
    "enable_parallel",
    "initialize",
    "lcut",
    "lcut_for_search",
    "load_userdict",
    "setLogLevel",
    "suggest_freq",
    "tokenize",
]


def __getattr__(name: str) -> Any:
    """Numba is imported on first use, so that commands which need none start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'crosswise' has no attribute {name!r}")
    with STARTING:
        globals()[name] = value = getattr(import_module("crosswise.api"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
