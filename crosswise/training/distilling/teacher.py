"""What one teacher makes of some lines. Its work is kept, so that a stopped run loses little."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from tqdm import tqdm

from crosswise.base.arrays import Array, Scores
from crosswise.base.atomic import whole_file
from crosswise.model.cells import named_cells
from crosswise.model.folder import ModelFolder
from crosswise.network.scorer import TorchScorer
from crosswise.pipeline.decoding import cut_chances
from crosswise.pipeline.engine import choose_engine, open_engine
from crosswise.pipeline.pipeline import Scorer
from crosswise.training.distilling.text import in_parts
from crosswise.training.predicting import pipeline_for
from crosswise.training.settings import Settings

SURE = 6.0  # the largest log odds, so that no teacher's certainty silences the others
_PART = 100_000  # characters
_STEPS = 20  # to each unit of log odds, in a saved byte


class Teacher:
    def __init__(self, path: str, kept: Path, settings: Settings, *, quiet: bool) -> None:
        self.folder, self._kept, self._settings, self._quiet = ModelFolder(path), kept, settings, quiet
        self.cells = set(named_cells(self.folder.config))

    @cached_property
    def _scorer(self) -> Scorer:
        device = self._settings.device
        if choose_engine(self.folder, "auto", device) == "kernel":
            return open_engine(self.folder, "kernel", device).scorer
        return TorchScorer.open(self.folder, device, bfloat16=self._settings.bfloat16)

    def odds(self, lines: Sequence[str], era: str, standards: Sequence[str]) -> dict[str, Scores]:
        """In each of the standards that it knows, the log odds of a cut at each gap of each line."""
        known = [name for name in standards if (era, name) in self.cells]
        if not known or not lines:
            return {}
        parts = tqdm(in_parts(lines, _PART), f"labelling {era}", unit="part", disable=self._quiet or None)
        saved = np.hstack([self._part(part, era, known) for part in parts])
        return dict(zip(known, saved / np.float32(_STEPS), strict=True))

    def _part(self, lines: Sequence[str], era: str, standards: Sequence[str]) -> Array:
        text = "\n".join(lines)
        digest = hashlib.sha256(" ".join([self.folder.fingerprint, era, *standards, text]).encode())
        path, shape = self._kept / digest.hexdigest()[:24], (len(standards), len(text) + 1)
        if not path.exists() or path.stat().st_size != np.prod(shape):
            pipeline = pipeline_for(self.folder, self._scorer, era, standards[0])
            chances = np.stack(list(map(cut_chances, pipeline.read_standards(text, standards))))
            odds = np.log(np.maximum(chances, 1e-6) / np.maximum(1 - chances, 1e-6)).clip(-SURE, SURE)
            self._kept.mkdir(parents=True, exist_ok=True)
            with whole_file(path) as partial:
                partial.write_bytes(np.rint(odds * _STEPS).astype(np.int8).tobytes())
        return np.fromfile(path, np.int8).reshape(shape)
