"""One spelling for a word, whichever script or width it is written in."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from crosswise.model.folder import ModelFolder


@lru_cache(4)
def plain_spelling(folder: ModelFolder) -> Callable[[str], str]:
    """A function that gives a word in lower case and in the model's one script."""
    table = folder.vocabulary.folding.script_table
    changed = np.flatnonzero(table != np.arange(len(table)))
    mapping = dict(zip(changed.tolist(), table[changed].tolist(), strict=True))
    return lambda word: word.translate(mapping).lower()
