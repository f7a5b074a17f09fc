"""What a training run is told, from a TOML file and from options."""

from pathlib import Path
from typing import Annotated, Any

import msgspec

from crosswise.base.eras import ERAS, parse_era
from crosswise.base.errors import CrosswiseError, UsageError
from crosswise.model.config import Architecture, EraPrices, Positive
from crosswise.text.reading import read_lines

Fraction = Annotated[float, msgspec.Meta(ge=0, le=1)]
Rate = Annotated[float, msgspec.Meta(gt=0)]

DEFAULT_BERT = "google-bert/bert-base-chinese"
_ENCODER_DEFAULTS: dict[str, dict[str, Any]] = {
    "bilstm": {"width": 100, "character_width": 128, "layers": 1, "dropout": 0.25},
    "transformer": {"width": 128, "learning_rate": 2e-3, "dropout": 0.1},
    "bert": {"learning_rate": 1e-3, "row_length": 120, "era_share": 0.1, "dropout": 0.1},
}


class Settings(Architecture, forbid_unknown_fields=True, kw_only=True):
    corpus: list[str] = []
    output: str = "crosswise-model"
    dicts: str | None = None
    raw: list[str] = []
    era: str | None = None
    standards: list[str] = []
    init: str | None = None
    refine: dict[str, list[str]] = {}
    rename: dict[str, Positive] = {}
    teacher: list[str] = []
    join_weights: dict[str, list[Rate]] = {}
    letter_words: dict[str, str] = {}
    referee: str | None = None
    referee_characters: Positive = 1_000_000
    referee_share: Fraction = 0.9
    labels: str | None = None
    label_characters: Positive = 20_000_000
    sayings: str | None = None
    tags: bool = True  # whether to learn the tags of a corpus that has them
    novelty: Fraction = 0
    pretrained: str = DEFAULT_BERT
    bert_layers: Positive | None = None
    bert_frozen: Annotated[int, msgspec.Meta(ge=0)] = 0
    bert_dropout: Fraction | None = None
    bfloat16: bool = False
    device: str = "cpu"
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] = 0
    epochs: Positive | None = None  # by default, more for a small corpus
    alpha: Fraction = 0.7
    learning_rate: Rate = 5e-3
    bert_learning_rate: Rate = 5e-5
    batch_characters: Positive | None = None  # by default, fewer for a small corpus
    row_length: Annotated[int, msgspec.Meta(ge=8)] = 64
    epoch_characters: Annotated[int, msgspec.Meta(ge=2000)] = 1_000_000
    partial_characters: Positive = 1_000_000
    partial_weight: Rate = 1
    standard_shares: dict[str, Rate] = {}
    taught_characters: Positive = 3_000_000
    dropout: Annotated[float, msgspec.Meta(ge=0, le=0.6)] = 0.15
    word_dropout: Fraction = 0.4
    unpunctuated: Fraction = 0.08
    era_share: Rate = 0.3
    era_cues: Annotated[float, msgspec.Meta(ge=0)] = 20
    cue_weights: dict[str, Annotated[float, msgspec.Meta(ge=0)]] = {}
    cue_lexicons: dict[str, str] = {}
    era_prices: EraPrices = EraPrices()
    held_out: list[str] | None = None
    pairs: Positive = 300_000
    words: Positive = 100_000

    @property
    def architecture(self) -> Architecture:
        return Architecture(**{name: getattr(self, name) for name in Architecture.__struct_fields__})


def _convert(values: dict[str, Any], source: str, error: type[CrosswiseError]) -> Settings:
    try:
        return msgspec.convert(_ENCODER_DEFAULTS.get(str(values.get("encoder")), {}) | values, Settings)
    except msgspec.ValidationError as problem:
        cause = str(problem).replace("`$.", "`")
        lists = "crosswise train --help, docs/training.md and docs/distillation.md"
        raise error(f"{source}: {cause}; {lists} list the choices") from None


def read_config(path: Path) -> dict[str, Any]:
    try:
        table = msgspec.toml.decode("\n".join(read_lines(path)))
    except msgspec.DecodeError as problem:
        raise CrosswiseError(f"{path}: not valid TOML: {problem}") from None
    values = {key.replace("-", "_"): value for key, value in table.items()}
    for repeatable in ("corpus", "raw", "teacher"):
        if isinstance(values.get(repeatable), str):
            values[repeatable] = [values[repeatable]]
    _convert(values, str(path), CrosswiseError)
    return values


def load_settings(config: Path | None = None, **options: Any) -> Settings:
    """Options that are given win over the file."""
    given = {name: value for name, value in options.items() if value not in (None, [])}
    values = (read_config(config) if config else {}) | given
    if "pretrained" in values:
        values.setdefault("encoder", "bert")
    settings = _convert(values, "options", UsageError)
    settings.era = settings.era and parse_era(settings.era)
    if not settings.corpus:
        raise UsageError("nothing to train on; give --corpus FILE or --corpus FOLDER")
    if settings.init and (fixed := values.keys() & {"dicts", *Architecture.__struct_fields__}):
        raise UsageError(f"--init keeps the model's own {min(fixed)}; leave that setting out")
    if settings.refine and not (settings.init and (settings.teacher or settings.labels)):
        raise UsageError("refine needs a model and its labels; give --init, and --teacher or --labels")
    if settings.rename and (settings.refine or not settings.init):
        raise UsageError("rename is a round of its own for a model that exists; give --init, and no refine")
    if unknown := {*settings.join_weights, *settings.letter_words} - {*ERAS}:
        raise UsageError(f"unknown era {min(unknown)!r} in the settings; choose from {', '.join(ERAS)}")
    if settings.letter_words and not settings.dicts:
        raise UsageError("letter_words names a lexicon in the dictionaries; give --dicts too")
    if settings.referee and not settings.teacher:
        raise UsageError("--referee corrects the labels of teachers; give --teacher too")
    if settings.teacher and any(len(own) != len(settings.teacher) for own in settings.join_weights.values()):
        raise UsageError("join_weights needs a number for each --teacher; give them in the same order")
    if settings.teacher and not settings.raw:
        raise UsageError("--teacher needs text to label; give --raw too")
    if settings.encoder == "transformer" and settings.width % 4:
        raise UsageError("the transformer has four heads; make its width a multiple of 4")
    return settings
