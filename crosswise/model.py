"""A model folder: its format, and the checks made when it opens."""

import hashlib
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from crosswise.atomic import file_digest, whole_folder
from crosswise.dictionary.table import Dictionaries, Dictionary, dictionary_file, read_dictionaries
from crosswise.eras import ERAS
from crosswise.errors import CrosswiseError, UsageError
from crosswise.text.folding import Folding
from crosswise.vocabulary import Vocabulary

FORMAT_VERSION = 1
CONFIG, VOCABULARY, WEIGHTS, DICTS = "config.json", "vocabulary.json", "weights.safetensors", "dicts"
# The wheel has these folders inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
_HOME = _PACKAGE if (_PACKAGE / "models").is_dir() else _PACKAGE.parent
BUNDLED_MODEL, BUNDLED_DICTS = _HOME / "models" / "default", _HOME / DICTS
_LARGE_TABLES = ("encoder.pairs.weight", "memory.words.weight", "discriminator.cues")

Positive = Annotated[int, msgspec.Meta(gt=0)]
Weights = dict[str, NDArray[Any]]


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

    @property
    def key_scale(self) -> float:
        """Keeps a wide encoder's attention from saturating."""
        return min(1.0, 32 / self.width)


class Standard(msgspec.Struct):
    """One convention of what a word is. It has an output layer of its own."""

    name: str
    eras: list[str]
    base: str | None = None  # for an adaptation: the standard whose counts it reads too


class Calibration(msgspec.Struct):
    """A span's mean era logits, times `scale * length ** power`, are calibrated logits."""

    scale: Annotated[float, msgspec.Meta(gt=0)] = 1.0
    power: float = 0.0


class ModelConfig(msgspec.Struct, kw_only=True, dict=True):
    format_version: int = FORMAT_VERSION
    architecture: Architecture
    standards: list[Standard]
    defaults: dict[str, str]  # era to standard
    eras: list[str]  # those that the discriminator has learnt
    lexicons: list[str]
    calibration: Calibration = msgspec.field(default_factory=Calibration)
    bert: dict[str, Any] | None = None
    checksums: dict[str, str] = {}

    @cached_property
    def era_bits(self) -> int:
        return sum(1 << ERAS.index(era) for era in self.eras)


class Cell(NamedTuple):
    """The dictionary and the standard that serve a span."""

    era: str
    standard: int


def all_cells(config: ModelConfig) -> list[Cell]:
    return [Cell(era, at) for at, standard in enumerate(config.standards) for era in standard.eras]


def named_cells(config: ModelConfig) -> dict[tuple[str, str], Cell]:
    """Each cell under its era and its standard's name, which is how a corpus names its own."""
    return {(cell.era, config.standards[cell.standard].name): cell for cell in all_cells(config)}


def route(config: ModelConfig, standard: str | None) -> list[Cell]:
    """For each era, its cell: the named standard where the era has it, else the default."""
    names = [known.name for known in config.standards]
    if standard is not None and (standard := standard.lower()) not in names:
        raise UsageError(f"unknown standard {standard!r}; this model has {', '.join(names)}")
    cells = []
    for era in ERAS:
        at = names.index(config.defaults[era])
        if standard is not None and era in config.standards[names.index(standard)].eras:
            at = names.index(standard)
        nearest = min(config.standards[at].eras, key=lambda e: abs(ERAS.index(e) - ERAS.index(era)))
        cells.append(Cell(nearest, at))
    return cells


def _dictionary_name(era: str) -> str:
    return dictionary_file(Path(DICTS), era).as_posix()


@dataclass
class Model:
    config: ModelConfig
    vocabulary: Vocabulary
    dictionaries: Dictionaries
    weights: Weights

    @property
    def folding(self) -> Folding:
        return self.vocabulary.folding

    def save(self, folder: Path) -> None:
        from safetensors.numpy import save

        weights = dict(self.weights)
        for name in weights.keys() & _LARGE_TABLES:
            scale = (np.abs(weights[name]).max(axis=1, keepdims=True) / 31).astype(np.float16)
            steps = weights[name] / np.maximum(scale, 1e-7, dtype=np.float32)
            weights[name], weights[name + ".scale"] = steps.round().astype(np.int8), scale
        files = {VOCABULARY: msgspec.json.encode(self.vocabulary), WEIGHTS: save(weights)}
        for era, dictionary in self.dictionaries.items():
            files[_dictionary_name(era)] = dictionary.to_bytes()
        checksums = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
        config = msgspec.structs.replace(self.config, checksums=checksums)
        files[CONFIG] = msgspec.json.format(msgspec.json.encode(config)) + b"\n"
        with whole_folder(folder) as partial:
            (partial / DICTS).mkdir()
            for name, data in files.items():
                (partial / name).write_bytes(data)


class ModelFolder:
    """A saved model whose files have been checked, but not yet parsed."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = BUNDLED_MODEL if path in (None, "default") else Path(path or "").resolve()
        if not (self.path / CONFIG).is_file():
            raise CrosswiseError(
                f"{path or self.path}: not a model folder ({CONFIG} is missing); "
                "name a folder that crosswise train wrote"
            )
        source = (self.path / CONFIG).read_bytes()
        self.config = self._parse_config(source)
        self.fingerprint = hashlib.sha256(source).hexdigest()[:16]
        # The bundled model shares the package's dictionaries rather than doubling the wheel.
        self._dicts = self.path / DICTS if (self.path / DICTS).is_dir() else BUNDLED_DICTS
        self.files = {name: self.path / name for name in (CONFIG, VOCABULARY, WEIGHTS)}
        self.files |= {_dictionary_name(era): dictionary_file(self._dicts, era) for era in ERAS}
        for name, file in self.files.items():
            if not file.is_file():
                raise self.damaged(f"{name} is missing")
            if name != CONFIG and file_digest(file) != self.config.checksums.get(name):
                raise self.damaged(f"{file} is not the file that was saved")

    def __reduce__(self) -> tuple[Any, ...]:
        # Another machine may have the package elsewhere, but must have the same model.
        return _reopen, (None if self.path == BUNDLED_MODEL else self.path, self.fingerprint)

    def damaged(self, cause: object) -> CrosswiseError:
        return CrosswiseError(f"{self.path}: damaged model ({cause}); restore it or train it again")

    def _parse_config(self, source: bytes) -> ModelConfig:
        try:
            version = msgspec.json.decode(source, type=dict[str, Any]).get("format_version")
            if not isinstance(version, int) or version < 1:
                raise ValueError("it has no format version")
            if version <= FORMAT_VERSION:
                config = msgspec.json.decode(source, type=ModelConfig)
                if not config.eras or not {*config.eras, *dict(all_cells(config))} <= {*ERAS}:
                    raise ValueError("its eras are unknown")
                route(config, None)
                return config
        except (msgspec.DecodeError, ValueError, KeyError) as error:
            raise self.damaged(f"{CONFIG}: {error}") from None
        raise CrosswiseError(
            f"{self.path}: this model has format version {version}, newer than the "
            f"{FORMAT_VERSION} that this release reads; upgrade crosswise"
        )

    def words(self, era: str) -> list[str]:
        """The folded words of the dictionary that serves an era by default."""
        served_by = route(self.config, None)[ERAS.index(era)].era
        return Dictionary.from_bytes(dictionary_file(self._dicts, served_by).read_bytes()).words

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return msgspec.json.decode((self.path / VOCABULARY).read_bytes(), type=Vocabulary)

    def load(self) -> Model:
        from safetensors.numpy import load_file

        weights = load_file(self.path / WEIGHTS)
        for name in weights.keys() & _LARGE_TABLES:
            weights[name] = weights[name] * weights.pop(name + ".scale").astype(np.float32)
        return Model(self.config, self.vocabulary, read_dictionaries(self._dicts), weights)


def _reopen(path: Path | None, fingerprint: str) -> ModelFolder:
    folder = ModelFolder(path)
    if folder.fingerprint != fingerprint:
        raise CrosswiseError(f"{folder.path}: not the model that was pickled; use the same one everywhere")
    return folder
