"""What a punctuator's training is told."""

from pathlib import Path
from typing import Annotated

import msgspec

from crosswise.base.errors import CrosswiseError, UsageError
from crosswise.model.config import Positive
from crosswise.text.reading import read_lines
from crosswise.training.settings import Fraction, Rate

_ADAPTING = {"learning_rate": 0.001, "character_learning_rate": 0.001, "feature_learning_rate": 0.03}
_SHAPE = {"characters", "pairs", "triples", "feature_width", "width", "memory", "blocks", "longest_clause"}


class PunctuatorSettings(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] = 0
    epochs: Rate | None = None  # by default, more for little text
    weights: dict[str, Rate] = {}  # by a pattern of paths: how often an epoch takes each paragraph
    held_out: dict[str, Fraction] = msgspec.field(default_factory=lambda: {"*": 0.05})  # the dev share
    modern_share: Fraction = 0.05  # how much modern text is taken, against the rest
    characters: Annotated[int, msgspec.Meta(gt=0, lt=2**16 - 2)] = 8000
    pairs: Positive = 600_000
    triples: Positive = 200_000
    feature_width: Positive = 16
    width: Positive = 128
    memory: Positive = 64  # the width of each direction of an LSTM
    blocks: Positive = 2
    longest_clause: Annotated[int, msgspec.Meta(ge=8)] = 32
    row_length: Annotated[int, msgspec.Meta(ge=16)] = 160
    batch_rows: Positive = 32
    learning_rate: Rate = 0.008
    character_learning_rate: Rate = 0.01
    feature_learning_rate: Rate = 0.12
    weight_decay: Fraction = 0.05
    ngram_dropout: Fraction = 0.1
    ngram_step: Rate = 0.04  # the saved weights of n-grams are multiples of this; more makes a smaller file
    modern_doubt: Annotated[float, msgspec.Meta(ge=0)] = 2.5


def by_pattern(values: dict[str, float], path: Path, default: float) -> float:
    return next((value for pattern, value in values.items() if path.match(pattern)), default)


def load_punctuator_settings(
    config: Path | None, epochs: float | None, *, adapting: bool
) -> PunctuatorSettings:
    if epochs is not None and not 0 < epochs < float("inf"):
        raise UsageError("--epochs must be a number above 0")
    try:
        given = msgspec.toml.decode("\n".join(read_lines(config))) if config else {}
        given |= {"epochs": epochs} if epochs else {}
        settings = msgspec.convert((_ADAPTING if adapting else {}) | given, PunctuatorSettings)
    except msgspec.DecodeError as problem:
        raise CrosswiseError(f"{config}: {problem}; docs/punctuation.md lists the settings") from None
    if adapting and (fixed := given.keys() & _SHAPE):
        raise UsageError(f"--init keeps the punctuator's own {min(fixed)}; leave that setting out")
    return settings
