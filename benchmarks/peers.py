"""Accuracy against speed for crosswise and its peers, as a table and a chart: `make peers DATA=...`."""

import argparse
from functools import partial
from pathlib import Path
from statistics import fmean

import jieba
import rjieba
import spacy_pkuseg
import thulac
from matplotlib.figure import Figure

import crosswise
from benchmarks.accuracy import Cut, f1
from benchmarks.speed import best_times
from benchmarks.tables import head, row
from benchmarks.texts import paragraphs, take
from crosswise.corpus.sources import load_corpora


def tools(pkuseg_model: str | None) -> dict[str, Cut]:
    pkuseg, lexical = spacy_pkuseg.pkuseg(pkuseg_model or "spacy_ontonotes"), thulac.thulac(seg_only=True)
    return {
        "crosswise": crosswise.cut_batch,
        "rjieba": partial(map, rjieba.cut),
        "jieba": partial(map, jieba.lcut),
        "pkuseg": partial(map, pkuseg.cut),
        "THULAC": partial(map, lambda line: [word for word, _ in lexical.cut(line)]),
    }


def characters_a_second(cut: Cut, lines: list[str]) -> float:
    """Each tool gets as much text as it cuts in a second or two."""
    for size in (20_000, 200_000, 2_000_000):
        sample = take(lines, size)
        (seconds,) = best_times(partial(lambda text: sum(1 for _ in cut(text)), sample), rounds=3)
        if seconds > 0.3:
            break
    return sum(map(len, sample)) / seconds


def draw(points: dict[str, tuple[float, float]], path: Path) -> None:
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, point in points.items():
        axes.scatter(*point, s=70, color="#c4500f" if name == "crosswise" else "#557799")
        axes.annotate(name, point, xytext=(0, 9), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="speed on one core, times jieba", ylabel="mean test F1, all eras")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(0.12, 0.15)
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--chart", type=Path, default=Path("docs/images/peers.png"))
    parser.add_argument("--pkuseg-model", help="a folder; by default pkuseg downloads its own")
    arguments = parser.parse_args()
    jieba.setLogLevel(60)
    tests = [c for c in load_corpora([str(arguments.data / "corpora")], "test") if c.standard != "evahan"]
    cuts, lines = tools(arguments.pkuseg_model), paragraphs(arguments.data)
    speeds = {name: characters_a_second(cut, lines) for name, cut in cuts.items()}
    head("", *(f"{c.era} {c.standard}" for c in tests), "mean", "times jieba")
    points = {}
    for name, cut in cuts.items():
        scores = [f1(corpus, cut(corpus.texts)) for corpus in tests]
        points[name] = speed, mean = speeds[name] / speeds["jieba"], fmean(scores)
        row(name, *scores, mean, f"{speed:.3g}")
    draw(points, arguments.chart)


if __name__ == "__main__":
    main()
