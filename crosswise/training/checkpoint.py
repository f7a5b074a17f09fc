"""The state of an unfinished run, kept in a hidden folder beside its output."""

import hashlib
import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import torch

from crosswise.base.atomic import whole_file
from crosswise.base.errors import CrosswiseError

FILE = "checkpoint.pt"


def work_folder(output: Path) -> Path:
    output = output.resolve()
    return output.with_name(f".{output.name}.training")


class Checkpoint:
    def __init__(self, folder: Path, inputs: object, parts: Sequence[Any]) -> None:
        """`inputs` is all that decides the run; `parts` are its modules and optimizers."""
        self._path, self._parts = folder / FILE, parts
        self._inputs = hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()
        self._next = time.monotonic() + 30

    @property
    def due(self) -> bool:
        return time.monotonic() > self._next

    def save(self, progress: dict[str, Any]) -> None:
        began = time.monotonic()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(self._path) as partial, partial.open("wb") as file:
            states = [part.state_dict() for part in self._parts]
            torch.save({"inputs": self._inputs, "parts": states, "progress": progress}, file)
        # Saving takes at most a fiftieth of the time, however large the model.
        self._next = time.monotonic() + max(30, 50 * (time.monotonic() - began))

    def restore(self) -> dict[str, Any]:
        """Load the saved state, if there is one, and return its progress."""
        if not self._path.exists():
            return {}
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
