"""What a user dictionary harms and what it gains: `python -m benchmarks.user_words DATA`."""

import argparse
from collections.abc import Iterable
from itertools import accumulate, pairwise
from pathlib import Path

from benchmarks.tables import head, row
from crosswise import Segmenter
from crosswise.base.arrays import JOIN
from crosswise.text.reading import read_lines

GENERAL_LIST = "lexicons/msr-training-words.txt"
CORPORA = [
    "corpora/modern/general.dev.txt",
    "corpora/modern/msr.dev.txt",
    *(f"out-of-domain/{name}.txt" for name in ("web-novel", "dermatology", "ud-gsd", "ud-hk", "ud-pud")),
]
Span = tuple[int, int]


def words_of(segmenter: Segmenter, text: str) -> set[Span]:
    return set(pairwise(segmenter.read(text)[0].bounds.tolist()))


def crossing(words: Iterable[Span], gold: set[int]) -> int:
    """Words that overlap a gold word, without either holding the other."""
    return sum(
        not {start, end} <= gold and any(gap in gold for gap in range(start + 1, end)) for start, end in words
    )


def measure(path: Path, model: str | None, listed: Segmenter) -> list[int]:
    """Crossing words without and with the list; missed words' mentions, those unbarred, and those whole."""
    words = [word for line in read_lines(path) for word in [*line.split(), "\n"]]
    text, bounds = "".join(words), list(accumulate(map(len, words), initial=0))
    segmenter, gold = Segmenter(model, "modern"), set(pairwise(bounds))
    plain, gaps = words_of(segmenter, text), segmenter.read(text)[0].gaps
    missed = {text[start:end] for start, end in gold - plain if end - start >= 3}
    for word in sorted(missed):
        segmenter.add_word(word)
    mentions = {(start, end) for start, end in gold if text[start:end] in missed}
    # No entry may end inside a number or a Latin word, wherever a corpus cuts those.
    unbarred = sum(JOIN not in (gaps[start], gaps[end]) for start, end in mentions)
    before, after = (crossing(found, set(bounds)) for found in (plain, words_of(listed, text)))
    return [before, after, len(mentions), unbarred, len(mentions & words_of(segmenter, text))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("-m", "--model")
    arguments = parser.parse_args()
    listed = Segmenter(arguments.model, "modern", user_dict=arguments.data / GENERAL_LIST)
    rows = {Path(name).stem: measure(arguments.data / name, arguments.model, listed) for name in CORPORA}
    rows["all"] = [sum(column) for column in zip(*rows.values(), strict=True)]
    head(
        "",
        "crossing words",
        "with a general list",
        "missed mentions",
        "whole as entries",
        "of those unbarred",
    )
    for name, (before, after, mentions, unbarred, whole) in rows.items():
        harm = f"{after} ({after / max(before, 1) - 1:+.0%})"
        gains = (f"{whole / max(count, 1):.1%}" for count in (mentions, unbarred))
        row(name, str(before), harm, str(mentions), *gains)


if __name__ == "__main__":
    main()
