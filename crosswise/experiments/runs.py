"""Which models the paper compares, and training and scoring each of them once."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from crosswise.base.atomic import whole_file
from crosswise.base.eras import AUTO, ERAS
from crosswise.base.errors import CrosswiseError, UsageError
from crosswise.corpus.corpus import Corpus
from crosswise.evaluation.runs import GOLD, evaluate
from crosswise.text.folding import standard_folding
from crosswise.training.material import chosen_corpora
from crosswise.training.run import train
from crosswise.training.settings import Settings

PAPER_STANDARDS = ["sinica", "msr"]
FULL: dict[str, Any] = {"memory": True, "switch": "hard", "fusion": "sum", "alpha": 0.7, "era_cues": 0}
ALPHA_RUNS = {n / 10: "full" if n == 7 else f"alpha-{n / 10}" for n in range(11)}
RUNS: dict[str, dict[str, Any]] = {
    "full": {},
    "no-memory": {"memory": False, "alpha": 1.0},
    **{f"single-{era}": {"memory": False, "era": era} for era in ERAS},
    "discriminator-only": {"memory": False},
    "mean": {"switch": "mean"},
    "hard-concat": {"fusion": "concat"},
    "soft-sum": {"switch": "soft"},
    "soft-concat": {"switch": "soft", "fusion": "concat"},
    **{name: {"alpha": alpha} for alpha, name in ALPHA_RUNS.items() if name != "full"},
}


class Measures(msgspec.Struct):
    """On one test set, with its era given unless the name says otherwise."""

    f1: float
    oov_recall: float
    f1_detected: float
    era_accuracy: float


class Outcome(msgspec.Struct):
    settings: Settings
    eras: dict[str, Measures]


def _training_words(test: Corpus, training: Sequence[Corpus]) -> set[str]:
    """The test words, in their own script, that the same era and standard has in training."""
    folding = standard_folding()
    own = {word for c in training if c.cell == test.cell for s in c.sentences for word in s.words}
    known = set(folding.fold_words(list(own)))
    return {word for word in {w for s in test.sentences for w in s.words} if folding.fold(word) in known}


def measure(settings: Settings) -> dict[str, Measures]:
    """Score the model that these settings trained, on each era's first test set."""
    training, measures = chosen_corpora(settings, "train"), dict[str, Measures]()
    for test in chosen_corpora(settings, "test"):
        if test.era not in measures:
            words = _training_words(test, training)
            (given,), (detected,) = (
                evaluate([test], model=settings.output, era=era, words=words, device=settings.device)
                for era in (GOLD, AUTO)
            )
            accuracy = detected["detected_eras"][test.era] / len(test.sentences)
            measures[str(test.era)] = Measures(given["f1"], given["oov_recall"], detected["f1"], accuracy)
    return measures


def read_outcome(path: Path) -> Outcome:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Outcome)
    except msgspec.DecodeError:
        raise CrosswiseError(f"{path}: not a run's result; delete it, or choose another -o") from None


def run_all(base: Settings, output: Path, only: Sequence[str], *, quiet: bool) -> None:
    """Do the runs that `output` has no result for. A stopped run goes on from its checkpoint."""
    if unknown := set(only) - RUNS.keys():
        raise UsageError(f"unknown run {min(unknown)!r}; choose from {', '.join(RUNS)}")
    tests = chosen_corpora(base, "test")
    if not all(Path(spec).is_dir() for spec in base.corpus):
        raise UsageError("experiments need train and test files; give --corpus a folder")
    if not base.standards and all(any(t.standard == s for t in tests) for s in PAPER_STANDARDS):
        base = msgspec.structs.replace(base, standards=PAPER_STANDARDS)
    for name in only or RUNS:
        folder = output / base.encoder
        settings = msgspec.structs.replace(base, **FULL | RUNS[name], output=str(folder / name))
        deciding = msgspec.structs.replace(settings, output="", device="")
        result = folder / f"{name}.json"
        if result.exists():
            if read_outcome(result).settings != deciding:
                raise CrosswiseError(f"{result}: made with other settings; give the same ones, or another -o")
        elif settings.era in (None, *(test.era for test in tests)):
            if not quiet:
                print(f"run {name}", file=sys.stderr, flush=True)
            train(settings, resume=True, quiet=quiet)
            with whole_file(result) as partial:
                partial.write_bytes(msgspec.json.encode(Outcome(deciding, measure(settings))))
