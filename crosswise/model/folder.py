"""A model folder: its format, and the checks made when it opens."""

import hashlib
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from crosswise.base.atomic import whole_folder
from crosswise.base.cache import digests
from crosswise.base.eras import ERAS
from crosswise.base.errors import CrosswiseError
from crosswise.base.paths import BUNDLED_DICTS, BUNDLED_MODEL
from crosswise.dictionary import variants
from crosswise.dictionary.table import Dictionary, dictionary_file, read_dictionaries
from crosswise.model.cells import all_cells, route
from crosswise.model.config import FORMAT_VERSION, ModelConfig, PartName
from crosswise.model.migrations import migrate
from crosswise.model.model import Model, Part
from crosswise.model.vocabulary import Vocabulary

CONFIG, VOCABULARY, WEIGHTS, DICTS = "config.json", "vocabulary.json", "weights.safetensors", "dicts"
_VARIANTS = f"{DICTS}/{variants.FILE}"  # only for `train --dicts`
_LARGE_TABLES = ("encoder.pairs.weight", "memory.words.weight", "discriminator.cues")


def _dictionary_name(era: str) -> str:
    return dictionary_file(Path(DICTS), era).as_posix()


def _part_name(part: PartName) -> str:
    return f"{part}.safetensors"


def is_model(folder: Path) -> bool:
    return (folder / CONFIG).is_file() and (folder / VOCABULARY).is_file()


def save_model(model: Model, folder: Path) -> None:
    from safetensors.numpy import save

    weights = dict(model.weights)
    for name in weights.keys() & _LARGE_TABLES:
        scale = (np.abs(weights[name]).max(axis=1, keepdims=True) / 31).astype(np.float16)
        steps = weights[name] / np.maximum(scale, 1e-7, dtype=np.float32)
        weights[name], weights[name + ".scale"] = steps.round().astype(np.int8), scale
    files = {VOCABULARY: msgspec.json.encode(model.vocabulary), WEIGHTS: save(weights)}
    for era, dictionary in model.dictionaries.items():
        files[_dictionary_name(era)] = dictionary.to_bytes()
    files[_VARIANTS] = variants.variants_bytes(model.folding)
    _write(folder, msgspec.structs.replace(model.config, parts={}, checksums={}), files, model.parts)


def save_with_parts(model: ModelFolder, parts: dict[PartName, Part], folder: Path) -> None:
    """Save a model with these parts added or replaced. `folder` may be the model's own."""
    copied = {} if folder.resolve() == model.path else model.files
    files = {name: file.read_bytes() for name, file in copied.items() if name != CONFIG}
    if copied:
        files[_VARIANTS] = variants.variants_bytes(model.vocabulary.folding)
    _write(folder, model.config, files, parts)


def _write(folder: Path, config: ModelConfig, files: dict[str, bytes], parts: dict[PartName, Part]) -> None:
    from safetensors.numpy import save

    # A file that is only copied keeps its checksum, so that damage to it still shows.
    checksums = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()} | config.checksums
    for name, part in parts.items():
        files[_part_name(name)] = data = save(part.weights)
        checksums[_part_name(name)] = hashlib.sha256(data).hexdigest()
    settings = config.parts | {name: part.settings for name, part in parts.items()}
    config = msgspec.structs.replace(config, parts=settings, checksums=checksums)
    files[CONFIG] = msgspec.json.format(msgspec.json.encode(config)) + b"\n"
    with whole_folder(folder) as partial:
        for file, data in files.items():
            (partial / file).parent.mkdir(exist_ok=True)
            (partial / file).write_bytes(data)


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
        self._check(*list(self.files)[1:])
        self.files |= {name: self.path / name for name in map(_part_name, self.config.parts)}

    def _check(self, *names: str) -> None:
        for name in names:
            if not self.files[name].is_file():
                raise self.damaged(f"{name} is missing")
        for name, digest in zip(
            names, digests(self.fingerprint, [self.files[n] for n in names]), strict=True
        ):
            if digest != self.config.checksums.get(name):
                raise self.damaged(f"{self.files[name]} is not the file that was saved")

    def __reduce__(self) -> tuple[Any, ...]:
        # Another machine may have the package elsewhere, but must have the same model.
        return _reopen, (None if self.path == BUNDLED_MODEL else self.path, self.fingerprint)

    def damaged(self, cause: object) -> CrosswiseError:
        return CrosswiseError(f"{self.path}: damaged model ({cause}); restore it or train it again")

    def _parse_config(self, source: bytes) -> ModelConfig:
        try:
            saved = msgspec.json.decode(source, type=dict[str, Any])
            version = saved.get("format_version")
            if not isinstance(version, int) or version < 1:
                raise ValueError("it has no format version")
            if version <= FORMAT_VERSION:
                config = msgspec.convert(migrate(saved), ModelConfig)
                if not config.eras or not {*config.eras, *dict(all_cells(config))} <= {*ERAS}:
                    raise ValueError("its eras are unknown")
                route(config, None)
                return config
        except (msgspec.DecodeError, ValueError, KeyError, TypeError, ZeroDivisionError) as error:
            raise self.damaged(f"{CONFIG}: {error}") from None
        raise CrosswiseError(
            f"{self.path}: this model has format version {version}, newer than the "
            f"{FORMAT_VERSION} that this release reads; upgrade crosswise"
        )

    def entries(self, era: str, words: Iterable[str]) -> Dictionary:
        """The part of an era's dictionary that has these folded words. The rest is not parsed."""
        wanted = {word.encode() for word in words}
        with dictionary_file(self._dicts, era).open("rb") as file:
            rows = [next(file), *(row for row in file if row.partition(b"\t")[0] in wanted)]
        return Dictionary.from_bytes(b"".join(rows))

    def dictionary(self, era: str) -> Dictionary:
        """The dictionary that serves an era by default."""
        served_by = route(self.config, None)[ERAS.index(era)].era
        return Dictionary.from_bytes(dictionary_file(self._dicts, served_by).read_bytes())

    def words(self, era: str) -> list[str]:
        return self.dictionary(era).words

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return msgspec.json.decode((self.path / VOCABULARY).read_bytes(), type=Vocabulary)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ModelFolder) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def with_part(self, name: PartName) -> ModelFolder:
        """This model if it has the part, and else the bundled one."""
        return self if name in self.config.parts else ModelFolder()

    def part(self, name: PartName) -> Part:
        """An optional part. Its file is neither checked nor read until it is asked for."""
        from safetensors.numpy import load_file

        if name not in self.config.parts:
            raise CrosswiseError(f"{self.path}: this model has no {name}; use the bundled one, or train one")
        self._check(_part_name(name))
        return Part(self.config.parts[name], load_file(self.files[_part_name(name)]))

    def parts(self) -> dict[PartName, Part]:
        return {name: self.part(name) for name in self.config.parts}

    def load(self) -> Model:
        """The segmenter's own weights and dictionaries, without the optional parts."""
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
