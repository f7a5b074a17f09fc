"""jieba's `Tokenizer`: a segmenter with the attributes that jieba's programs read and set."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

import numpy as np

from crosswise.annotators.spelling import plain_spelling
from crosswise.model.folder import ModelFolder
from crosswise.pipeline.user_words import FileName, UserWords
from crosswise.segmenter import Segmenter


@lru_cache(1)
def _listed_counts(folder: ModelFolder) -> dict[str, int]:
    """The modern dictionary's words, each with its highest count in any of its sources."""
    dictionary = folder.dictionary("modern")
    columns = [own for name, own in dictionary.columns.items() if name.startswith(("list:", "words:"))]
    counts = np.max(columns, axis=0).tolist() if columns else []
    # In a dictionary, 0 and a stand for any digit and any letter.
    return {word: n for word, n in zip(dictionary.words, counts, strict=False) if n and not {*word} & {*"0a"}}


class _Frequencies(Mapping[str, int]):
    """A view of a user's words over the model's."""

    def __init__(self, folder: ModelFolder, words: UserWords) -> None:
        self._folder, self._wishes = folder, words.wishes

    def __getitem__(self, word: str) -> int:
        if wish := self._wishes.get(word):
            return 1 if wish.frequency is None else wish.frequency
        return _listed_counts(self._folder)[plain_spelling(self._folder)(word)]

    def __iter__(self) -> Iterator[str]:
        return iter(_listed_counts(self._folder) | self._wishes)

    def __len__(self) -> int:
        return len(_listed_counts(self._folder).keys() | self._wishes.keys())


class Tokenizer(Segmenter):
    """Its `dictionary` adds to the model's words rather than replacing them."""

    def __init__(self, dictionary: FileName | None = None) -> None:
        super().__init__(user_dict=dictionary)
        self.dictionary = dictionary
        self.tmp_dir = self.cache_file = None  # never read: CROSSWISE_CACHE names the cache

    def set_dictionary(self, dictionary_path: FileName) -> None:
        """Start again from the model's words and this file's."""
        words = UserWords()
        words.load(dictionary_path, force=False)
        self.dictionary, self._words = dictionary_path, words

    def check_initialized(self) -> None:
        self.initialize()

    @property
    def initialized(self) -> bool:
        return self._opened is not None

    @initialized.setter
    def initialized(self, _: bool) -> None:
        """jieba's programs set it to skip or repeat a slow start, and there is none to skip."""

    @property
    def FREQ(self) -> Mapping[str, int]:
        return _Frequencies(self.model, self._words)

    @property
    def total(self) -> int:
        return sum(_listed_counts(self.model).values())
