"""The finished runs as Markdown tables and a plot."""

from collections.abc import Mapping
from pathlib import Path
from statistics import fmean

from crosswise.base.atomic import whole_file
from crosswise.base.eras import ERAS
from crosswise.experiments.runs import ALPHA_RUNS, RUNS, Measures, read_outcome

Results = dict[str, dict[str, Measures]]  # by run, then era
_MODES = {
    "full": "hard, sum",
    "hard-concat": "hard, concat",
    "soft-sum": "soft, sum",
    "soft-concat": "soft, concat",
}
_TABLES = {
    "Encoders (Table 4)": {
        "single": "one model an era",
        "no-memory": "all eras",
        "full": "all eras, switch-memory",
    },
    "Ablation (Table 6)": {"discriminator-only": "no memory", "mean": "no switcher", "full": "both"},
    "Switch and fusion (Figure 2)": _MODES,
}


def _results(folder: Path) -> Results:
    results = {run: read_outcome(path).eras for run in RUNS if (path := folder / f"{run}.json").exists()}
    single = {era: results[f"single-{era}"][era] for era in ERAS if f"single-{era}" in results}
    return results | ({"single": single} if single else {})


def _mean(eras: Mapping[str, Measures], measure: str) -> float:
    return 100 * fmean(getattr(measures, measure) for measures in eras.values())


def _row(encoder: str, label: str, eras: Mapping[str, Measures]) -> str:
    pairs = [(100 * eras[era].f1, 100 * eras[era].oov_recall) if era in eras else None for era in ERAS]
    pairs.append((_mean(eras, "f1"), _mean(eras, "oov_recall")))
    cells = [f"{pair[0]:.2f} / {pair[1]:.1f}" if pair else "" for pair in pairs]
    return f"| {' | '.join([encoder, label, *cells])} |"


def _tables(encoders: Mapping[str, Results]) -> str:
    lines = ["Test F1 / OOV recall, era given. A word is OOV when the era's training files lack it."]
    for title, labels in _TABLES.items():
        rows = [
            _row(encoder, label, results[run])
            for encoder, results in encoders.items()
            if results.keys() & (labels.keys() - {"full"}) or "Table 4" in title
            for run, label in labels.items()
            if run in results
        ]
        if rows:
            heading = f"| encoder | model | {' | '.join(ERAS)} | mean |"
            lines += ["", f"## {title}", "", heading, "|---" * 7 + "|", *rows]
    return "\n".join(lines) + "\n"


def _plot(results: Results, encoder: str, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 3.6), layout="constrained")
    modes, f1, accuracy = figure.subplots(1, 3)
    done = [run for run in _MODES if run in results]
    for era in ERAS:
        runs = [run for run in done if era in results[run]]
        modes.plot(
            [_MODES[run] for run in runs], [100 * results[run][era].f1 for run in runs], "o-", label=era
        )
    modes.set(title=f"Switch and fusion ({encoder})", ylabel="test F1, era given")
    swept = {alpha: results[run] for alpha, run in ALPHA_RUNS.items() if run in results}
    segmenting = {alpha: eras for alpha, eras in swept.items() if alpha}  # at 0 it never learns to
    for measure, label in (("f1", "era given"), ("f1_detected", "era detected")):
        f1.plot(list(segmenting), [_mean(eras, measure) for eras in segmenting.values()], "o-", label=label)
    f1.set(title="Segmentation", xlabel="α", ylabel="mean test F1")
    accuracy.plot(list(swept), [_mean(eras, "era_accuracy") for eras in swept.values()], "o-")
    accuracy.set(title="Era classification", xlabel="α", ylabel="mean accuracy on test sentences")
    modes.legend()
    f1.legend()
    with whole_file(path) as partial:
        figure.savefig(partial, format="png", dpi=100)


def summarise(output: Path, encoder: str) -> str:
    """Write the tables for every encoder in `output`, and this encoder's plot."""
    encoders = {name: _results(output / name) for name in ("conv", "bilstm", "transformer", "bert")}
    tables = _tables(encoders)
    with whole_file(output / "results.md") as partial:
        partial.write_text(tables, "utf-8")
    _plot(encoders[encoder], encoder, output / f"{encoder}.png")
    return tables
