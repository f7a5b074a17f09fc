"""The words that a user has asked for or against."""

import os
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import IO, Any

from crosswise.base.errors import UsageError
from crosswise.base.forking import STARTING
from crosswise.dictionary.wordlist import Entry, parse_entries, read_entries
from crosswise.kernel.objects import Shortcut
from crosswise.kernel.wishes import FORBIDDEN, FORCED, PREFERRED
from crosswise.pipeline.batches import Text, as_text
from crosswise.pipeline.engine import Engine
from crosswise.pipeline.pipeline import Pipeline
from crosswise.pipeline.preferences import Preferences, Wish
from crosswise.text.kinds import SEPARATOR
from crosswise.text.reading import decode_bytes

FileName = str | os.PathLike[str]
WordList = FileName | IO[str] | IO[bytes] | Iterable[Text]


def _entries(source: WordList) -> list[Entry]:
    if isinstance(source, str | os.PathLike):
        return read_entries(Path(source))
    name = str(getattr(source, "name", "the dictionary"))
    if hasattr(source, "read"):
        content = source.read()
        text = decode_bytes(content, name) if isinstance(content, bytes) else content
    else:
        text = "\n".join(as_text(line).rstrip("\r\n") for line in source)
    return parse_entries(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), name)


def _as_word(value: object) -> str:
    word = as_text(value).strip()
    if "\n" in word or SEPARATOR in word:
        raise UsageError(f"{value!r} is no word; it must be on one line")
    return word


def _wish_for(frequency: int | None, tag: str | None, force: bool) -> Wish:
    frequency = None if frequency is None else int(frequency)
    return Wish(FORBIDDEN if frequency == 0 else FORCED if force else PREFERRED, 0, tag, frequency)


class UserWords:
    """Wishes in the order given, and their index, which catches up at the first use after a change."""

    def __init__(self) -> None:
        self.wishes: dict[str, Wish] = {}
        self.shortcuts: dict[object, Shortcut] = {}  # by mode; they hold the index, so a change drops them
        self._unindexed: dict[str, Wish] = {}
        self._preferences: Preferences | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(UserWords()) | {"wishes": dict(self.wishes), "_unindexed": dict(self.wishes)}

    def _wish(self, word: str, wish: Wish) -> None:
        if word:
            with STARTING:
                earlier = self.wishes.pop(word, wish)  # the latest wish must come last
                self._unindexed.pop(word, None)
                wish = wish if wish.tag or not earlier.tag else wish._replace(tag=earlier.tag)
                self.wishes[word] = self._unindexed[word] = wish
                self.shortcuts.clear()

    def load(self, source: WordList, *, force: bool) -> None:
        for word, frequency, tag in _entries(source):
            self._wish(word.replace(SEPARATOR, " "), _wish_for(frequency, tag, force))

    def add(self, word: Text, frequency: int | None, tag: str | None, *, force: bool) -> None:
        self._wish(_as_word(word), _wish_for(frequency, tag, force))

    def split(self, parts: Sequence[str]) -> None:
        """Cut between the parts, wherever they would be made one word."""
        cuts = sum({1 << at for at in accumulate(map(len, parts[:-1])) if at < 30})
        self._wish(_as_word("".join(parts)), Wish(FORBIDDEN, cuts))

    def preferences(self, engine: Engine, pipeline: Pipeline) -> Preferences | None:
        if self._unindexed:
            with STARTING:
                if self._unindexed and not (self._preferences and self._preferences.add(self._unindexed)):
                    self._preferences = Preferences(self.wishes, engine.tables, pipeline)
                self._unindexed = {}
        return self._preferences
