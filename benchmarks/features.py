"""What each feature costs beside plain cutting, and how that grows: `make features DATA=...`."""

import argparse
import csv
import gzip
import io
import json
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from html import escape
from pathlib import Path
from typing import NamedTuple

import crosswise
from benchmarks.speed import Work, peak_megabytes
from benchmarks.tables import head, row
from benchmarks.texts import paragraphs, pieces, take
from crosswise import analyse, posseg

BOOK, CHAPTER = 300_000, 30_000  # characters


def _table(lines: list[str], delimiter: str) -> str:
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([("id", "text"), *enumerate(lines)])
    return text.getvalue()


def _records(lines: list[str]) -> list[str]:
    return [json.dumps({"id": at, "text": line}, ensure_ascii=False) for at, line in enumerate(lines)]


def _printed(line: str) -> list[str]:
    return [line[at : at + 20] for at in range(0, len(line), 20)]


def _xml(lines: list[str]) -> str:
    body = (
        "".join(f'<lb n="{at}"/>{escape(part)}\n' for at, part in enumerate(_printed(own))) for own in lines
    )
    return f"<TEI><text><body><p>{'</p><p>'.join(body)}</p></body></text></TEI>"


def _kanripo(lines: list[str]) -> str:
    pages = (f"<pb:{at}a>¶\n　" + "¶\n".join(_printed(line)) + "¶\n" for at, line in enumerate(lines))
    return "# -*- mode: mandoku-view; -*-\n" + "".join(pages)


def _bare(lines: list[str]) -> str:
    return "\n".join(pieces(["".join(filter(str.isalpha, line)) for line in lines], 300))


FILES: dict[str, Callable[[list[str]], str | bytes]] = {
    "plain.txt": "\n".join,
    "bare.txt": _bare,
    "wrapped.txt": lambda lines: "\n\n".join("\n".join(_printed(line)) for line in lines),
    "gb18030.txt": lambda lines: "\r\n".join(lines).encode("gb18030"),
    "plain.txt.gz": lambda lines: gzip.compress("\n".join(lines).encode(), 1),
    "records.jsonl": lambda lines: "\n".join(_records(lines)),
    "records.json": lambda lines: f"[{','.join(_records(lines))}]",
    "records.csv": partial(_table, delimiter=","),
    "records.tsv": partial(_table, delimiter="\t"),
    "edition.xml": _xml,
    "kanripo.txt": _kanripo,
}


class Command(NamedTuple):
    arguments: str
    file: str = "plain.txt"
    size: int = BOOK


COMMANDS = {
    "`segment`": Command("segment"),
    "`--tags`": Command("segment --tags"),
    "`--confidence`": Command("segment --confidence"),
    "`--format jsonl`": Command("segment --format jsonl"),
    "`--format jsonl --tags --confidence`": Command("segment --format jsonl --tags --confidence"),
    "`--format conllu`": Command("segment --format conllu"),
    "`--format html`": Command("segment --format html"),
    "`--format tei`": Command("segment --format tei", "edition.xml"),
    "GB18030": Command("segment", "gb18030.txt"),
    "gzip": Command("segment", "plain.txt.gz"),
    "`--unwrap`": Command("segment --unwrap", "wrapped.txt"),
    "JSON Lines": Command("segment --field text", "records.jsonl"),
    "JSON": Command("segment --field text", "records.json"),
    "CSV": Command("segment --field text", "records.csv"),
    "TSV": Command("segment --field text", "records.tsv"),
    "XML": Command("segment", "edition.xml"),
    "Kanripo": Command("segment", "kanripo.txt"),
    "`count`": Command("count"),
    "`count --tag nr`": Command("count --tag nr"),
    "`keywords`": Command("keywords"),
    "`keywords`, for each record": Command("keywords --field text", "records.jsonl", CHAPTER),
    "`discover`": Command("discover"),
    "`review`": Command("review"),
    "`punctuate`": Command("punctuate", "bare.txt", CHAPTER),
}
CALLS: dict[str, tuple[Callable[[str], object], Callable[[list[str]], str]]] = {
    "`posseg.lcut`": (posseg.lcut, "\n".join),
    "`analyze`": (crosswise.analyze, "\n".join),
    "`analyze`, tags": (partial(crosswise.analyze, tags=True), "\n".join),
    "`analyze`, confidence": (partial(crosswise.analyze, confidence=True), "\n".join),
    "`keywords`": (crosswise.keywords, "\n".join),
    "`analyse.extract_tags`": (analyse.extract_tags, "\n".join),
    "`analyse.textrank`": (analyse.textrank, "\n".join),
    "`punctuate`": (crosswise.punctuate, _bare),
}


def processor_time(work: Work, rounds: int = 1) -> float:
    """The least, with that of child processes. Unlike the clock, it hardly depends on cores or load."""

    def spent() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    times = []
    for _ in range(rounds):
        began = spent()
        work()
        times.append(spent() - began)
    return min(times)


def _row(name: str, size: int, times: list[float], plain: list[float], *more: str) -> None:
    ratios = (f"{own / other:.1f}x" for own, other in zip(times, plain, strict=True))
    row(name, f"{size:,}", *ratios, f"{times[1] / times[0]:.1f}x", f"{times[1]:.2f}", *more)


_HEADINGS = "characters", "time beside plain cutting", "on ten times as many", "growth", "seconds"


def time_commands(lines: list[str], folder: Path, only: str) -> None:
    @cache
    def run(arguments: str, name: str, size: int) -> tuple[float, float]:
        """Its time and peak memory."""
        if not (path := folder / f"{size}-{name}").exists():
            content = FILES[name](take(lines, size))
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        command = sys.executable, "-m", "crosswise", *arguments.split(), path, "-o", folder / "out"
        peaks: list[float] = []
        # The first run of a feature may compile it.
        return processor_time(lambda: peaks.append(peak_megabytes(*command)), 1 if size > BOOK else 2), peaks[
            -1
        ]

    head("command", *_HEADINGS, "MB")
    for name, (arguments, file, size) in COMMANDS.items():
        if only in name:
            own, plain = (
                [run(*given, times * size) for times in (1, 10)]
                for given in ((arguments, file), ("segment", "plain.txt"))
            )
            _row(name, size, [cost[0] for cost in own], [cost[0] for cost in plain], f"{own[1][1]:.0f}")


def time_calls(lines: list[str], only: str) -> None:
    head("one call", *_HEADINGS)
    for name, (call, join) in CALLS.items():
        if only in name:
            texts = [join(take(lines, size)) for size in (CHAPTER, 10 * CHAPTER)]
            own, plain = (
                [processor_time(partial(timed, text), 2) for text in texts]
                for timed in (call, crosswise.lcut)
            )
            _row(name, CHAPTER, own, plain)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a data folder, or any text file")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the rows whose names hold this")
    arguments = parser.parse_args()
    lines = paragraphs(arguments.data, characters=10 * BOOK)
    with tempfile.TemporaryDirectory() as folder:
        time_commands(lines, Path(folder), arguments.only)
    time_calls(lines, arguments.only)


if __name__ == "__main__":
    main()
