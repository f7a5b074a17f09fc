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


class ModelConfig(msgspec.Struct, kw_only=True, dict=True):
    format_version: int = FORMAT_VERSION
    architecture: Architecture
    standards: list[Standard]
    defaults: dict[str, str]  # era to standard
    eras: list[str]  # those that the discriminator has learnt
    lexicons: list[str]
    calibration: Calibration = msgspec.field(default_factory=Calibration)
    era_prices: EraPrices = EraPrices()
    facts: FactRules = FactRules()
    key_scale: float = 1.0  # keeps a wide encoder's attention from saturating
    parts: dict[PartName, dict[str, Any]] = {}  # the settings of each optional part that it has
    bert: dict[str, Any] | None = None
    checksums: dict[str, str] = {}

    @cached_property
    def era_bits(self) -> int:
        return sum(1 << ERAS.index(era) for era in self.eras)
