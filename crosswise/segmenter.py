"""The segmenter: a model, an era, a standard and a user's words, behind jieba's functions."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, compress, repeat
from typing import TYPE_CHECKING, Any

from crosswise.annotators.confidence import confidences
from crosswise.annotators.tokens import AnnotatedToken
from crosswise.base.arrays import Offsets
from crosswise.base.eras import AUTO, parse_era
from crosswise.base.errors import UsageError
from crosswise.base.forking import STARTING
from crosswise.kernel.objects import Shortcut
from crosswise.kernel.strings import KEPT, word_lists
from crosswise.model.cells import route
from crosswise.model.config import ModelConfig
from crosswise.model.folder import ModelFolder
from crosswise.pipeline.analysis import Analysis, Token, era_spans
from crosswise.pipeline.batches import Text, as_text, batches, join_lines
from crosswise.pipeline.decoding import Reading
from crosswise.pipeline.engine import Engine, choose_engine, open_engine
from crosswise.pipeline.eras import history_size, recent_text
from crosswise.pipeline.modes import cutting_shortcut, no_shortcut, overlapping_tokens
from crosswise.pipeline.pipeline import Fixed, Pipeline
from crosswise.pipeline.preferences import Wish
from crosswise.pipeline.user_words import FileName, UserWords, WordList

if TYPE_CHECKING:
    from crosswise.annotators.punctuation.punctuator import Punctuator
    from crosswise.annotators.tags import Tagger, Tags
    from crosswise.annotators.terms import Terms


def _paths(names: FileName | Iterable[FileName] | None) -> list[FileName]:
    return [names] if isinstance(names, str | os.PathLike) else list(names or ())


def _check_standard(config: ModelConfig, era: str, standard: str | None) -> None:
    route(config, standard)
    if era != AUTO and standard is not None and standard.lower() not in (names := config.standards_of(era)):
        raise UsageError(
            f"the {era} era has no standard {standard!r}; choose {' or '.join(names)}, or another era"
        )


class Segmenter:
    """Cuts text into words. It can be pickled, and used from several threads.

    `model` is a folder that `crosswise train` wrote; by default, the bundled one. `user_dict`
    and `force_dict` each take a file or a list of files. Without `context`, a line's era is judged
    from that line alone.
    """

    def __init__(
        self,
        model: FileName | ModelFolder | None = None,
        era: str = AUTO,
        standard: str | None = None,
        user_dict: FileName | Iterable[FileName] | None = None,
        *,
        force_dict: FileName | Iterable[FileName] | None = None,
        context: bool = True,
        engine: str = "auto",
        device: str = "cpu",
    ) -> None:
        self.era, self.standard, self.device = parse_era(era, AUTO), standard, device
        self.model = model if isinstance(model, ModelFolder) else ModelFolder(model)
        _check_standard(self.model.config, self.era, standard)
        self.engine = choose_engine(self.model, engine, device)
        self.context = context
        # How many characters before a text can change its eras.
        self.history_size = history_size(self.model.config.era_prices) if context and self.era == AUTO else 0
        self._words = UserWords()
        self._opened: tuple[Engine, Pipeline] | None = None
        self._tagger: Tagger | None = None
        for path in _paths(user_dict):
            self.load_userdict(path)
        for path in _paths(force_dict):
            self.load_userdict(path, force=True)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_opened": None, "_tagger": None}  # both are opened again on arrival

    def _open(self) -> tuple[Engine, Pipeline]:
        with STARTING:
            engine = open_engine(self.model, self.engine, self.device)
            by_code = engine.tables.id_of, engine.tables.kind_of
            pipeline = Pipeline(
                self.model.config,
                engine.scorer,
                by_code,
                era=self.era,
                standard=self.standard,
                context=self.context,
            )
            self._opened = engine, pipeline
        return engine, pipeline

    def _open_tagger(self) -> Tagger:
        with STARTING:
            from crosswise.annotators.tags import Tagger

            self._tagger = Tagger(self.model, self.standard)
        return self._tagger

    def _shortcut(self, giving: str | type) -> Shortcut:
        """For a mode, or for a class of pairs."""
        with STARTING:
            words, (engine, pipeline) = self._words, self._opened or self._open()
            preferences = words.preferences(engine, pipeline)
            if isinstance(giving, str):
                found = cutting_shortcut(giving, pipeline, preferences)
            elif preferences or pipeline.setup is None:
                found = no_shortcut
            else:
                found = (self._tagger or self._open_tagger()).shortcut(pipeline.setup, giving)
            words.shortcuts[giving] = found
        return found

    @property
    def wishes(self) -> list[tuple[str, Wish]]:
        """The user's words, in the order that they were given."""
        return list(self._words.wishes.items())

    def recent(self, text: str) -> str:
        """As much of a document's text so far as `read` needs for a `history`."""
        return recent_text(text, self.history_size, self.model.config)

    def read(
        self, text: str, mode: str = "default", history: str | None = None, fixed: Fixed | None = None
    ) -> tuple[Reading, Offsets, Offsets]:
        """The arrays behind every other method: each stage's results, and tokens' starts and ends.

        `history` is the document before `text`, in whole lines but for the first. Without one, each
        text that `join_lines` joined is a document of its own.
        """
        engine, pipeline = self._opened or self._open()
        reading = pipeline.read(text, history and self.recent(history), fixed)
        if preferences := self._words.preferences(engine, pipeline):
            reading = preferences.apply(reading)
        if mode == "default":
            return reading, reading.bounds[:-1], reading.bounds[1:]
        return reading, *overlapping_tokens(reading, mode, engine, pipeline.route, preferences)

    def user_tags(self, reading: Reading, starts: Offsets, ends: Offsets) -> dict[int, str]:
        """By their numbers, the tags of the tokens that are a user's entries with a tag."""
        preferences = self._words.preferences(*(self._opened or self._open()))
        return preferences.tags(reading, starts, ends) if preferences else {}

    def tags(self, reading: Reading, starts: Offsets, ends: Offsets) -> Tags:
        """The parts of speech of the tokens that `read` gave. A user's own tags win."""
        tags = (self._tagger or self._open_tagger()).tags(reading, starts, ends)
        own = self._words.wishes and self.user_tags(reading, starts, ends)
        return tags.replaced(own) if own else tags

    def pairs(self, text: Text, kind: type) -> list[Any]:
        """What `lcut` gives, as objects of a class like `posseg.pair`."""
        if pairs := (self._words.shortcuts.get(kind) or self._shortcut(kind))(text, KEPT.address):
            return pairs
        words, reading, starts, ends = self._cut(text, "default")
        return self.tags(reading, starts, ends).paired(words, kind)

    @property
    def tag_names(self) -> list[str]:
        """Every tag that `tags` may give."""
        own = [wish.tag for wish in self._words.wishes.values() if wish.tag]
        return list(dict.fromkeys(self.tags(*self.read("")).names + own))

    def terms(self, text: str, history: str | None = None) -> Terms:
        """What keywords are drawn from."""
        with STARTING:
            from crosswise.annotators.terms import Terms
        reading, *listed = self.read(text, "all", history)
        return Terms.of(reading, self.tags(reading, reading.bounds[:-1], reading.bounds[1:]), *listed)

    def keywords(self, text: Text, top: int | None = 10) -> list[tuple[str, float]]:
        """The phrases that say best what a text is about, with weights up to 1. None gives them all."""
        with STARTING:
            from crosswise.annotators.keywords import key_phrases
        return key_phrases(self.terms(as_text(text)), self.model, top)

    def punctuator(self) -> Punctuator:
        with STARTING:
            from crosswise.annotators.punctuation.punctuator import Punctuator
        return Punctuator(self.model, self.analyze)

    def punctuate(self, text: Text, marks: str = "full") -> str:
        """Old text with its missing marks, as a draft for an editor. With `breaks`, every mark is 。."""
        return self.punctuator().punctuate(as_text(text), marks)

    def _cut(self, sentence: Text, mode: str) -> tuple[list[str], Reading, Offsets, Offsets]:
        text = as_text(sentence)
        reading, starts, ends = self.read(text, mode)
        return word_lists(text, reading.codes, starts, ends)[0], reading, starts, ends

    def _list(self, sentence: Text, mode: str) -> list[str]:
        quick = self._words.shortcuts.get(mode) or self._shortcut(mode)
        return quick(sentence, KEPT.address) or self._cut(sentence, mode)[0]

    def cut_batch(
        self, lines: Iterable[Text], mode: str = "default", *, context: bool = False
    ) -> Iterator[list[str]]:
        """Lazily, what `lcut` gives for each line. This is the fast path.

        With `context`, the lines are one document.
        """
        if isinstance(lines, str | bytes):
            raise TypeError("cut_batch takes several lines, not one string; use lcut for that")
        return (words for batch in self._cut_batches(lines, mode, context) for words in batch)

    def _cut_batches(self, lines: Iterable[Text], mode: str, context: bool) -> Iterator[list[list[str]]]:
        history = "" if context else None
        for batch in filter(None, batches(lines)):
            text, line_ends = join_lines(batch)
            reading, starts, ends = self.read(text, mode, history)
            yield word_lists(text, reading.codes, starts, ends, line_ends)
            if history is not None:
                history = self.recent(history + text)

    def analyze(
        self, text: Text, mode: str = "default", *, tags: bool = False, confidence: bool = False
    ) -> Analysis:
        """Tokens and era spans, as in the `jsonl` format. Whitespace is no token here.

        With `tags` or `confidence`, each token is an `AnnotatedToken`.
        """
        words, reading, starts, ends = self._cut(text, mode)
        kind: Any = Token
        columns = [words, starts.tolist(), ends.tolist()]
        if tags or confidence:
            kind, unasked = AnnotatedToken, [None] * len(words)
            columns.append(self.tags(reading, starts, ends).tolist() if tags else unasked)
            if confidence:
                chances = confidences(reading, starts, ends, self.model.config.temperature)
            columns.append(chances.astype(float).round(3).tolist() if confidence else unasked)
        records = compress(zip(*columns, strict=True), map(str.strip, words))
        tokens = list(map(tuple.__new__, repeat(kind), records))
        return Analysis(reading.text, tokens, era_spans(reading, self.model.config, reading.bounds[-1:])[0])

    def lcut(
        self, sentence: Text, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> list[str]:
        """The words and whitespace of `sentence`, which join back into it.

        `cut_all` gives every dictionary word instead. `HMM` and `use_paddle` choose among
        jieba's models, and do nothing here.
        """
        return self._list(sentence, "all" if cut_all else "default")

    def cut(
        self, sentence: Text, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> Iterator[str]:
        return (word for word in self.lcut(sentence, cut_all))

    def lcut_for_search(self, sentence: Text, HMM: bool = True) -> list[str]:
        """The words, and the dictionary words inside long ones, in order of their starts."""
        return self._list(sentence, "search")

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
        text = as_text(unicode_sentence if sentence is None else sentence)
        if mode == "default":
            bounds = [0, *accumulate(map(len, words := self._list(text, mode)))]
            return (token for token in zip(words, bounds, bounds[1:]))  # noqa: B905
        words, _, starts, ends = self._cut(text, mode)
        return (token for token in zip(words, starts.tolist(), ends.tolist(), strict=True))

    def load_userdict(self, f: WordList, *, force: bool = False) -> None:
        """Add the words of a file, given by name, open, or as its lines. With `force`, they always win."""
        self._words.load(f, force=force)

    def add_word(
        self, word: Text, freq: int | None = None, tag: str | None = None, *, force: bool = False
    ) -> None:
        """Prefer a word, or with `force` always keep it. A `freq` of 0 forbids it."""
        self._words.add(word, freq, tag, force=force)

    def del_word(self, word: Text) -> None:
        """Never make this one word."""
        self.add_word(word, 0)

    def suggest_freq(self, segment: Text | Sequence[Text], tune: bool = False) -> int:
        """The frequency for `add_word` that keeps a string whole (1), or a tuple's parts apart (0).

        With `tune`, it is applied.
        """
        parts = [segment] if isinstance(segment, str | bytes) else segment
        words = [as_text(part) for part in parts]
        if tune and len(words) > 1:
            self._words.split(words)
        elif tune:
            self.add_word("".join(words), force=True)
        return int(len(words) == 1)

    def initialize(self, dictionary: FileName | None = None) -> None:
        """Load the model and compile now, rather than at the first cut."""
        if dictionary is not None:
            self.load_userdict(dictionary)
        self.lcut("")
