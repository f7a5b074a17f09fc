"""The state of an unfinished run, kept in a hidden folder."""

import hashlib
import io
import shutil
import time
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import torch

from crosswise.base.atomic import whole_file
from crosswise.base.errors import CrosswiseError
from crosswise.training.output import CHECKPOINT


class Checkpoint:
    def __init__(self, folder: Path, inputs: object, parts: Sequence[Any]) -> None:
        """`inputs` is all that decides the run; `parts` are its modules and optimizers."""
        self._path, self._parts = folder / CHECKPOINT, parts
        self._inputs = hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()
        self._next = time.monotonic() + 30

    @property
    def due(self) -> bool:
        return time.monotonic() > self._next

    def save(self, progress: dict[str, Any]) -> None:
        began = time.monotonic()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        states, saved = [part.state_dict() for part in self._parts], io.BytesIO()
        # Through memory, since torch would turn a full disk into an error that names no cause.
        torch.save({"inputs": self._inputs, "parts": states, "progress": progress}, saved)
        with whole_file(self._path) as partial:
            partial.write_bytes(saved.getbuffer())
        # Saving takes at most a fiftieth of the time, however large the model.
        self._next = time.monotonic() + max(30, 50 * (time.monotonic() - began))

    def restore(self) -> dict[str, Any]:
        """Load the saved state, if there is one, and return its progress."""
        if not self._path.exists():
            return {}
        try:
            with zipfile.ZipFile(self._path) as archive:  # torch writes checksums, but does not read them
                if damaged := archive.testzip():
                    raise zipfile.BadZipFile(damaged)
        except zipfile.BadZipFile, EOFError, ValueError, NotImplementedError:
            raise CrosswiseError(f"{self._path}: damaged checkpoint; delete it to start again") from None
        saved = torch.load(self._path, map_location="cpu", weights_only=True)
        if saved["inputs"] != self._inputs:
            raise CrosswiseError(
                f"{self._path.parent}: this run began with other data or settings; "
                "give the same ones, or delete that folder to start again"
            )
        for part, state in zip(self._parts, saved["parts"], strict=True):
            part.load_state_dict(state)
        return dict(saved["progress"])

    def discard(self) -> None:
        shutil.rmtree(self._path.parent, ignore_errors=True)
