"""The segmenter: a model, an era, a standard and a user's words, behind jieba's functions."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, compress, repeat
from pathlib import Path
from typing import IO, Any

import numpy as np

from crosswise.base.arrays import Offsets
from crosswise.base.eras import AUTO, parse_era
from crosswise.base.errors import UsageError
from crosswise.dictionary.wordlist import parse_entries, read_entries
from crosswise.kernel.characters import SEPARATOR
from crosswise.kernel.modes import MODES, NO_MATCHES, dictionary_words, merge_words
from crosswise.kernel.strings import word_lists
from crosswise.model.cells import route
from crosswise.model.folder import ModelFolder
from crosswise.pipeline.analysis import Analysis, Token, era_spans
from crosswise.pipeline.engine import Engine, choose_engine, open_engine
from crosswise.pipeline.pipeline import Pipeline, Reading
from crosswise.pipeline.preferences import FORBIDDEN, FORCED, PREFERRED, Preferences, Wish
from crosswise.text.reading import MAX_LINE, decode_bytes, line_too_long

Text = str | bytes
FileName = str | os.PathLike[str]
_BATCH = 12_000  # characters: enough to hide the calls, few enough to stay in the cache


def _as_text(value: object) -> str:
    if type(value) is str and len(value) <= MAX_LINE:
        return value
    if isinstance(value, bytes):
        value = decode_bytes(value, "the text")
    if not isinstance(value, str):
        raise TypeError(f"expected text (str), but got {type(value).__name__}: {value!r:.40}")
    if len(value) > MAX_LINE and max(map(len, value.split("\n"))) > MAX_LINE:
        raise line_too_long("a line")
    return value


def _as_word(value: object) -> str:
    word = _as_text(value).strip()
    if not word or "\n" in word or SEPARATOR in word:
        raise UsageError(f"{value!r} is no word; it must be on one line, and not be empty")
    return word


def _paths(names: FileName | Iterable[FileName] | None) -> list[FileName]:
    return [names] if isinstance(names, str | os.PathLike) else list(names or ())


class Segmenter:
    """Cuts text into words. It can be pickled, and used from several threads.

    `model` is a folder that `crosswise train` wrote; by default, the bundled one. `user_dict`
    and `force_dict` each take a file or a list of files.
    """

    def __init__(
        self,
        model: FileName | ModelFolder | None = None,
        era: str = AUTO,
        standard: str | None = None,
        user_dict: FileName | Iterable[FileName] | None = None,
        *,
        force_dict: FileName | Iterable[FileName] | None = None,
        engine: str = "auto",
        device: str = "cpu",
    ) -> None:
        self.era, self.standard, self.device = parse_era(era, AUTO), standard, device
        self.model = model if isinstance(model, ModelFolder) else ModelFolder(model)
        route(self.model.config, standard)
        self.engine = choose_engine(self.model, engine, device)
        self._wishes: dict[str, Wish] = {}
        self._changes = 0
        self._prepared: tuple[int, Preferences | None] = 0, None
        for path in _paths(user_dict):
            self.load_userdict(path)
        for path in _paths(force_dict):
            self.load_userdict(path, force=True)

    def __getstate__(self) -> dict[str, Any]:
        # The wishes are sent as plain data. Tables and scorers are opened again on arrival.
        state = {name: value for name, value in vars(self).items() if name not in ("_opened", "_pipeline")}
        return state | {"_wishes": dict(self._wishes), "_prepared": (0, None)}

    @cached_property
    def _opened(self) -> Engine:
        return open_engine(self.model, self.engine, self.device)

    @cached_property
    def _pipeline(self) -> Pipeline:
        tables, scorer = self._opened
        by_code = tables["id_of"], tables["kind_of"]
        return Pipeline(self.model.config, scorer, by_code, era=self.era, standard=self.standard)

    @property
    def wishes(self) -> list[tuple[str, Wish]]:
        """The user's words, in the order that they were given."""
        return list(self._wishes.items())

    def _preferences(self) -> Preferences | None:
        changes, preferences = self._prepared
        if changes != (latest := self._changes):
            preferences = Preferences(dict(self._wishes), self._opened.tables["script_of"])
            self._prepared = latest, preferences
        return preferences

    def read(self, text: str, mode: str = "default") -> tuple[Reading, Offsets, Offsets]:
        """The arrays behind every other method: each stage's results, and tokens' starts and ends."""
        pipeline, preferences = self._pipeline, self._preferences() if self._changes else None
        reading = pipeline.read(text)
        if preferences:
            reading = preferences.apply(reading, pipeline.transitions)
        bounds = reading.bounds
        if mode == "default":
            return reading, bounds[:-1], bounds[1:]
        if mode not in MODES:
            raise UsageError(f"unknown mode {mode!r}; choose one of {', '.join(MODES)}")
        tables, search = self._opened.tables, mode == "search"
        trie = tables["nodes"], tables["levels"], tables["entries"]
        known = dictionary_words(reading.ids, reading.eras, pipeline.route, bounds, search, *trie)
        own = preferences.find(reading) if preferences else NO_MATCHES
        return reading, *merge_words(bounds, reading.gaps, known, tables["trusted"], own, search)

    def _cut(self, sentence: Text, mode: str) -> tuple[list[str], Reading, Offsets, Offsets]:
        text = _as_text(sentence)
        reading, starts, ends = self.read(text, mode)
        return word_lists(text, reading.codes, starts, ends)[0], reading, starts, ends

    def cut_batch(self, lines: Iterable[Text], mode: str = "default") -> Iterator[list[str]]:
        """Lazily, what `lcut` gives for each line. This is the fast path."""
        if isinstance(lines, str | bytes):
            raise TypeError("cut_batch takes several lines, not one string; use lcut for that")
        return (words for batch in _batches(lines) for words in self._cut_together(batch, mode))

    def _cut_together(self, lines: list[str], mode: str) -> list[list[str]]:
        text, line_ends = join_lines(lines)
        reading, starts, ends = self.read(text, mode)
        return word_lists(text, reading.codes, starts, ends, line_ends)

    def analyze(self, text: Text, mode: str = "default") -> Analysis:
        """Tokens and era spans, as in the `jsonl` format. Whitespace is no token here."""
        words, reading, starts, ends = self._cut(text, mode)
        records = zip(words, starts.tolist(), ends.tolist(), strict=True)
        tokens = list(map(tuple.__new__, repeat(Token), compress(records, map(str.strip, words))))
        return Analysis(reading.text, tokens, era_spans(reading, self.model.config, reading.bounds[-1:])[0])

    def lcut(
        self, sentence: Text, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> list[str]:
        """The words and whitespace of `sentence`, which join back into it.

        `cut_all` gives every dictionary word instead. `HMM` and `use_paddle` choose among
        jieba's models, and do nothing here.
        """
        return self._cut(sentence, "all" if cut_all else "default")[0]

    def cut(
        self, sentence: Text, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> Iterator[str]:
        return (word for word in self.lcut(sentence, cut_all))

    def lcut_for_search(self, sentence: Text, HMM: bool = True) -> list[str]:
        """The words, and the dictionary words inside long ones, in order of their starts."""
        return self._cut(sentence, "search")[0]

    def cut_for_search(self, sentence: Text, HMM: bool = True) -> Iterator[str]:
        return (word for word in self.lcut_for_search(sentence))

    def tokenize(
        self,
        sentence: Text | None = None,
        mode: str = "default",
        HMM: bool = True,
        *,
        unicode_sentence: str | None = None,
    ) -> Iterator[tuple[str, int, int]]:
        """`(word, start, end)` for each token. `unicode_sentence` is jieba's name for `sentence`."""
        words, _, starts, ends = self._cut(_as_text(unicode_sentence if sentence is None else sentence), mode)
        return (token for token in zip(words, starts.tolist(), ends.tolist(), strict=True))

    def _wish(self, word: str, wish: Wish) -> None:
        self._wishes.pop(word, None)  # the latest wish must come last
        self._wishes[word] = wish
        self._changes += 1

    def load_userdict(self, f: FileName | IO[str] | IO[bytes], *, force: bool = False) -> None:
        """Add the words of a file, given by name or open. With `force`, they always win."""
        if isinstance(f, str | os.PathLike):
            entries = read_entries(Path(f))
        else:
            content, name = f.read(), str(getattr(f, "name", "the dictionary"))
            text = decode_bytes(content, name) if isinstance(content, bytes) else content
            entries = parse_entries(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), name)
        kept, forbidden = Wish(FORCED if force else PREFERRED), Wish(FORBIDDEN)
        for word, frequency in entries:
            self._wish(word.replace(SEPARATOR, " "), forbidden if frequency == 0 else kept)

    def add_word(
        self, word: Text, freq: int | None = None, tag: str | None = None, *, force: bool = False
    ) -> None:
        """Prefer a word, or with `force` always keep it. A `freq` of 0 forbids it."""
        forbidden = freq is not None and int(freq) == 0
        self._wish(_as_word(word), Wish(FORBIDDEN if forbidden else FORCED if force else PREFERRED))

    def del_word(self, word: Text) -> None:
        """Never make this one word."""
        self.add_word(word, 0)

    def suggest_freq(self, segment: Text | Sequence[Text], tune: bool = False) -> int:
        """The frequency for `add_word` that keeps a string whole (1), or a tuple's parts apart (0).

        With `tune`, it is applied.
        """
        parts = [segment] if isinstance(segment, str | bytes) else segment
        words = [_as_text(part) for part in parts]
        word = _as_word("".join(words))
        if tune:
            cuts = sum({1 << at for at in accumulate(map(len, words[:-1])) if at < 30})
            self._wish(word, Wish(FORBIDDEN, cuts) if len(words) > 1 else Wish(FORCED))
        return int(len(words) == 1)

    def initialize(self, dictionary: FileName | None = None) -> None:
        """Load the model and compile now, rather than at the first cut."""
        if dictionary is not None:
            self.load_userdict(dictionary)
        self.lcut("")


class Tokenizer(Segmenter):
    """jieba's class. Its `dictionary` adds to the model's words rather than replacing them."""

    def __init__(self, dictionary: FileName | None = None) -> None:
        super().__init__(user_dict=dictionary)


def join_lines(lines: Sequence[str]) -> tuple[str, Offsets]:
    """One text for many lines, and where each ends in it."""
    lengths = np.fromiter(map(len, lines), np.int32, len(lines))
    return SEPARATOR.join(lines) + SEPARATOR, np.cumsum(lengths + 1, dtype=np.int32) - 1


def _batches(lines: Iterable[Text]) -> Iterator[list[str]]:
    """Batches that grow from one line, so that the first result comes at once."""
    batch, size, limit = list[str](), 0, 1
    try:
        for line in lines:
            text = line if type(line) is str and len(line) <= MAX_LINE else _as_text(line)
            batch.append(text)
            size += len(text) + 1
            if size >= limit:
                full, batch, size, limit = batch, [], 0, min(_BATCH, 4 * size)
                yield full
    except Exception:
        yield batch  # the lines before a bad one still get their words
        raise
    yield batch
