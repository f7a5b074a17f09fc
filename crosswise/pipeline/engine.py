"""Opening a model for use: its tables, and the scorer that suits it."""

import logging
from typing import Any, NamedTuple

from crosswise.base.cache import Arrays, cached_arrays
from crosswise.base.errors import CrosswiseError, UsageError, require_extra
from crosswise.base.forking import STARTING
from crosswise.kernel.binding import bind
from crosswise.kernel.scorer import KernelScorer
from crosswise.model.folder import ModelFolder
from crosswise.pipeline.pipeline import Scorer
from crosswise.tables.derive import derive_tables
from crosswise.tables.layout import NetworkTables, TextTables
from crosswise.tables.network import runs_on_kernel

ENGINES = ("auto", "kernel", "torch")
_KEPT = 4
logger = logging.getLogger("crosswise")


class Engine(NamedTuple):
    tables: TextTables
    scorer: Scorer


_opened: dict[tuple[str, str, str], Engine] = {}


def choose_engine(folder: ModelFolder, engine: str, device: str) -> str:
    """`kernel` or `torch`, or an error that says why neither will do."""
    if engine not in ENGINES:
        raise UsageError(f"unknown engine {engine!r}; choose one of {', '.join(ENGINES)}")
    if device.partition(":")[0] not in ("cpu", "cuda"):
        raise UsageError(f"unknown device {device!r}; choose cpu or cuda")
    suits = runs_on_kernel(folder.config.architecture)
    if engine != "torch" and suits and device == "cpu":
        return "kernel"
    if engine == "kernel":
        raise CrosswiseError(
            "the kernel runs only conv models with the hard switch, on the CPU; use --engine torch"
        )
    purpose = "this model" if not suits else "--engine torch" if device == "cpu" else f"--device {device}"
    require_extra("train", purpose)
    return "torch"


def _tables(folder: ModelFolder) -> Arrays:
    network = runs_on_kernel(folder.config.architecture)

    def derive() -> Arrays:
        logger.info("compiling for this machine and model; only the first run waits")
        try:
            return derive_tables(folder.load(), network=network)
        except CrosswiseError:
            raise
        except (ValueError, KeyError, IndexError) as error:
            raise folder.damaged(f"its parts do not fit together: {error}") from None

    return cached_arrays(folder.fingerprint, TextTables._fields + NetworkTables._fields * network, derive)


def _bound(layout: Any, arrays: Arrays) -> Any:
    """A layout's fields. The cache holds a number as an array with no axes."""
    return bind(
        layout._make(arrays[name] if arrays[name].ndim else arrays[name][()] for name in layout._fields)
    )


def open_engine(folder: ModelFolder, engine: str, device: str) -> Engine:
    """Engines never change, so segmenters share the last few that were opened."""
    key = folder.fingerprint, engine, device
    with STARTING:
        if key not in _opened:
            if engine == "kernel":
                text = _bound(TextTables, arrays := _tables(folder))
                _opened[key] = Engine(text, KernelScorer(text, _bound(NetworkTables, arrays)))
            else:
                from crosswise.network.scorer import TorchScorer

                scorer = TorchScorer.open(folder, device)
                _opened[key] = Engine(_bound(TextTables, _tables(folder)), scorer)
            for old in list(_opened)[:-_KEPT]:
                del _opened[old]
        return _opened[key]
