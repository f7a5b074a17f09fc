"""Speed through every interface, as ratios to peers in the same run: `make bench DATA=...`."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from pathlib import Path

import jieba
import rjieba

import crosswise
from benchmarks.texts import other_kinds, paragraphs, pieces, take

Work = Callable[[], object]
SEGMENT = [sys.executable, "-m", "crosswise", "segment"]
RJIEBA_SCRIPT = """
import pathlib, sys, rjieba
source, target = map(pathlib.Path, sys.argv[1:])
pairs = [(source, target)]
if source.is_dir():
    target.mkdir()
    pairs = [(file, target / file.name) for file in source.iterdir()]
for source, target in pairs:
    with open(source, encoding="utf-8") as lines, open(target, "w", encoding="utf-8") as out:
        for line in lines:
            out.write(" ".join(rjieba.cut(line.rstrip("\\n"))) + "\\n")
"""
# From a small parent, because a child starts with the peak memory of the process that forked it.
PEAK_SCRIPT = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 977))
"""


def best_times(*works: Work, rounds: int = 5, between: Work = lambda: None) -> list[float]:
    """Each work's shortest time. They take turns, so that a busy moment hits them alike."""
    times = [float("inf")] * len(works)
    for _ in range(rounds):
        for at, work in enumerate(works):
            between()
            began = time.perf_counter()
            work()
            times[at] = min(times[at], time.perf_counter() - began)
    return times


def each(call: Callable[[str], object], lines: Iterable[str]) -> Work:
    return lambda: deque(map(call, lines), 0)


def batch(segmenter: crosswise.Segmenter, lines: list[str]) -> Work:
    return lambda: deque(segmenter.cut_batch(lines), 0)


def row(name: str, figure: str) -> None:
    print(f"| {name} | {figure} |", flush=True)


def time_library(source: Path, lines: list[str]) -> None:
    segmenter, size, few = crosswise.Segmenter(), sum(map(len, lines)), take(lines, 100_000)
    ours, rust = best_times(batch(segmenter, lines), each(rjieba.cut, lines))
    row("`cut_batch`, paragraphs", f"{rust / ours:.2f}x rjieba ({1e9 * ours / size:.0f} ns a character)")
    unseen = (
        [("books that training never saw", paragraphs(source, "era-test", 200_000))]
        if source.is_dir()
        else []
    )
    for kind, text in [*unseen, *other_kinds(lines)]:
        ours, rust = best_times(batch(segmenter, text), each(rjieba.cut, text))
        row(f"`cut_batch`, {kind}", f"{rust / ours:.2f}x rjieba")
    for length in (20, 100):
        text = pieces(take(lines, 1_000_000), length)
        ours, rust = best_times(each(segmenter.lcut, text), each(rjieba.cut, text))
        row(f"`lcut`, {length} characters", f"{rust / ours:.2f}x rjieba")
    calls: dict[str, tuple[Callable[[str], object], Callable[[str], object]]] = {
        "tokenize": (lambda s: list(segmenter.tokenize(s)), lambda s: list(jieba.tokenize(s))),
        "lcut_for_search": (segmenter.lcut_for_search, jieba.lcut_for_search),
        "analyze": (segmenter.analyze, lambda s: list(jieba.tokenize(s))),
    }
    for name, pair in calls.items():
        timed = (
            best_times(*(each(call, text) for call in pair), rounds=3) for text in (pieces(few, 20), few)
        )
        short, long = (python / ours for ours, python in timed)
        row(f"`{name}`", f"{short:.1f}x jieba on 20 characters, {long:.1f}x on paragraphs")


def time_new_words(lines: list[str]) -> None:
    def loop(segmenter: crosswise.Segmenter | jieba.Tokenizer) -> Work:
        segmenter.initialize()
        unused = iter(pieces(lines, 20))

        def work() -> None:
            for text in islice(unused, 1000):
                segmenter.add_word(text[5:8])
                segmenter.lcut(text)

        return work

    ours, python = best_times(loop(crosswise.Segmenter()), loop(jieba.Tokenizer()))
    row("`add_word` then `lcut`, 1,000 times", f"{ours / python:.2f}x jieba's time")


def command(*arguments: object, env: dict[str, str] | None = None) -> Work:
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return partial(subprocess.check_call, list(map(str, arguments)), env=os.environ | (env or {}), **quiet)  # type: ignore[arg-type]


def peak_megabytes(*arguments: object) -> float:
    return float(subprocess.check_output([sys.executable, "-c", PEAK_SCRIPT, *map(str, arguments)]))


def time_command(lines: list[str], folder: Path) -> None:
    def write(name: str, text: Iterable[str]) -> Path:
        (folder / name).write_text("\n".join(text) + "\n", "utf-8")
        return folder / name

    def clear() -> None:
        shutil.rmtree(out) if out.is_dir() else out.unlink(missing_ok=True)

    out, one = folder / "out", write("one.txt", lines[:1])
    timed, ours = partial(best_times, rounds=3, between=clear), [*SEGMENT, "-o", out]
    script = [sys.executable, "-c", RJIEBA_SCRIPT]
    warm, python = best_times(command(*SEGMENT, one), command(sys.executable, "-m", "jieba", one))
    (first,) = best_times(command(*SEGMENT, one, env={"CROSSWISE_CACHE": str(folder / "cache")}), rounds=1)
    row(
        "the command on one line",
        f"{warm / python:.2f}x the time of `python -m jieba`; the first run {first / python:.0f}x",
    )

    large = write("large.txt", take(lines, 50_000_000))
    both, single, rust = timed(
        command(*ours, large), command(*ours, large, "-j", 1), command(*script, large, out)
    )
    row(
        "`segment`, 50M characters",
        f"{rust / both:.2f}x a script around rjieba; on one core {rust / single:.2f}x",
    )
    jieba.initialize()
    words = write("words.txt", [word for word, count in jieba.dt.FREQ.items() if count][::3][:100_000])
    options = {
        "`--format jsonl`": ["--format", "jsonl"],
        "`--mode search`": ["--mode", "search"],
        "a user dictionary of 100,000 words": ["-u", str(words)],
    }
    for name, option in options.items():
        (slower,) = timed(command(*ours, large, *option), rounds=2)
        row(name, f"{slower / both:.2f}x the time of plain text")

    (folder / "many").mkdir()
    for at, text in enumerate(pieces(take(lines, 10_002_000), 1000)[:10_000]):
        write(f"many/{at}.txt", pieces([text], 111))
    many, rust = timed(command(*ours, folder / "many"), command(*script, folder / "many", out))
    row("10,000 files of 1,000 characters", f"{many / rust:.2f}x the time of that script")

    clear()
    small, big = (peak_megabytes(*ours, file) for file in (write("small.txt", take(lines, 5_000_000)), large))
    row("peak memory", f"{small:.0f} MB for 5M characters, {big:.0f} MB for 50M")
    bare = "".join(filter(str.isalpha, "".join(take(lines, 5_000_000))))
    tenth, whole = write("tenth.txt", [bare[:300_000]]), write("whole.txt", [bare[:3_000_000]])
    short, long = timed(command(*ours, tenth), command(*ours, whole))
    memory = peak_megabytes(*ours, whole)
    row(
        "one unpunctuated line", f"{short:.2f} s for 0.3M characters; {long:.2f} s and {memory:.0f} MB for 3M"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a data folder, or any text file")
    parser.add_argument("--only", choices=["library", "command"])
    arguments = parser.parse_args()
    jieba.setLogLevel(60)
    lines = paragraphs(arguments.data)
    print("| interface | speed |\n|---|---|")
    if arguments.only != "command":
        time_library(arguments.data, lines)
        time_new_words(lines)
    if arguments.only != "library":
        with tempfile.TemporaryDirectory() as folder:
            time_command(lines, Path(folder))


if __name__ == "__main__":
    main()
