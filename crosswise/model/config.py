"""A model's `config.json`: its shape, its standards, and every tuned number that decides its cuts."""

from functools import cached_property
from typing import Annotated, Any, Literal

import msgspec

from crosswise.base.eras import ERAS
from crosswise.dictionary.facts import FactRules

FORMAT_VERSION = 2

Positive = Annotated[int, msgspec.Meta(gt=0)]
PartName = Literal["tagger", "idf", "punctuator"]


class Architecture(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    encoder: Literal["conv", "bilstm", "transformer", "bert"] = "conv"
    switch: Literal["hard", "soft", "mean"] = "hard"
    fusion: Literal["concat", "sum"] = "sum"
    memory: bool = True
    width: Positive = 32
    layers: Positive = 2  # bilstm and transformer only
    character_width: Positive = 64
    pair_width: Positive = 16
    fact_width: Positive = 48


class Standard(msgspec.Struct):
    """One convention of what a word is. It has an output layer of its own."""

    name: str
    eras: list[str]
    base: str | None = None  # for an adaptation: the standard whose counts it reads too


class Calibration(msgspec.Struct):
    """A span's mean era logits, times `scale * length ** power`, are calibrated logits."""

    scale: Annotated[float, msgspec.Meta(gt=0)] = 1.0
    power: float = 0.0


class EraPrices(msgspec.Struct, frozen=True, kw_only=True):
    """What it costs to enter an era, in calibrated logits of a span as long as `clause`."""

    clause: Positive = 16
    comma: float = 2.2  # these four: a change of era at such a pause
    stop: float = 1.1
    colon: float = 0.2
    quotation: float = 0.1
    among_historical: float = 1.39  # more, since those eras shade into each other
    younger_quotation: float = 2.31  # more, since a text seldom quotes a later age
    line: tuple[float, float, float, float] = (0.35, 0.3, 0.1, 0)  # by era: starting a line in it
    favoured: float = 5.8  # less, to start in an era of the standard that was asked for
    lone_line: float = 1.5  # more, to start a line in a historical era, until a document says otherwise
    leave_modern: float = 0.75  # more, to go from modern to a historical era inside a line
    # In a document, an era is dearer by `context` times minus the log of its share of the earlier text.
    context: Annotated[float, msgspec.Meta(ge=0)] = 1.0
    half_life: Positive = 1000  # characters after which earlier text counts half
    passage: Positive = 32  # Han characters: a shorter line's era is judged with the lines before it
    archaic_style: float = 0.0  # by how much a passage must lead modern to count as old: novels imitate it
    context_doubt: Annotated[float, msgspec.Meta(gt=0)] = 50.0  # characters that a lone line's prior is worth
    context_change: float = 0.5  # the part of that price that a change inside a line pays
    context_quotation: float = 0.0  # the same, for quoting an older era


class SearchRules(msgspec.Struct, frozen=True, kw_only=True):
    """Which dictionary words are surely words: search mode offers them, and users' entries spare them."""

    as_word: int = 2  # a corpus must have it as a word so often,
    one_in: int = 20  # and in one of so many sightings
    listed_one_in: int = 50  # the same for a lexicon's word,
    listed_unseen: int = 20  # after so many sightings
    common: int = 64  # search mode offers no rarer word that crosses one which a corpus has so often


ByLength = tuple[float, float, float, float]  # for two, three, four, and more characters


class WordPrices(msgspec.Struct, frozen=True, kw_only=True):
    """How sure of a word the model may be, in log odds, and still have it broken by a user's entry.

    The model has already weighed an entry that its dictionary knows, so that one gets less help. And a
    string that neither dictionary has as a word is broken more readily.
    """

    new_over_string: ByLength = (8, 16, 24, 32)
    new_over_word: ByLength = (3, 5, 9, 24)
    known_over_string: ByLength = (1, 14, 16, 24)
    known_over_word: ByLength = (0, 1, 2, 6)


class ModelConfig(msgspec.Struct, kw_only=True, dict=True):
    format_version: int = FORMAT_VERSION
    architecture: Architecture
    standards: list[Standard]
    defaults: dict[str, str]  # era to standard
    eras: list[str]  # those that the discriminator has learnt
    lexicons: list[str]
    calibration: Calibration = msgspec.field(default_factory=Calibration)
    temperature: Annotated[float, msgspec.Meta(ge=0.1, le=10)] = 1.0  # calibrates word confidence
    era_prices: EraPrices = EraPrices()
    facts: FactRules = FactRules()
    search: SearchRules = SearchRules()
    word_prices: WordPrices = WordPrices()
    key_scale: float = 1.0  # keeps a wide encoder's attention from saturating
    pauses_apart: bool = True  # marks such as commas never join Han, and so need no scores
    parts: dict[PartName, dict[str, Any]] = {}  # the settings of each optional part that it has
    bert: dict[str, Any] | None = None
    checksums: dict[str, str] = {}

    def standards_of(self, era: str) -> list[str]:
        """Those that were trained on an era, or that serve it by default."""
        return [s.name for s in self.standards if era in s.eras or s.name == self.defaults[era]]

    @cached_property
    def era_bits(self) -> int:
        return sum(1 << ERAS.index(era) for era in self.eras)
