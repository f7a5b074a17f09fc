"""The texts that are timed."""

import random
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import opencc

from crosswise.base.eras import ERAS
from crosswise.corpus.sources import load_works
from crosswise.text.reading import read_lines

_CHAT = ["😂", "👍🏽", "❤️", "[捂脸]", "@小王 ", " https://example.org/t/8f3k?s=2 ", "666", "~~", "OK"]
_TECHNICAL = [
    " batch_size ",
    " torch.nn.Linear ",
    " the request times out after 2.5 s ",
    " HTTP/2 ",
    " v1.12 ",
]


def take(lines: list[str], characters: int) -> list[str]:
    """The first lines that make so many characters, repeated if there are too few."""
    taken = []
    for line in cycle(lines):
        if characters <= 0:
            break
        taken.append(line)
        characters -= len(line)
    return taken


def paragraphs(source: Path, part: str = "raw", characters: int = 2_000_000) -> list[str]:
    """A text file's lines, or from a data folder shuffled paragraphs, as much of each era."""
    if source.is_file():
        return take([line for line in read_lines(source) if line.strip()], characters)
    rng, works, mixed = random.Random(0), load_works([str(source / part)]), []
    for era in ERAS:
        lines = [line for work in works if work.era == era for line in work.lines if len(line) >= 30]
        mixed += take(rng.sample(lines, len(lines)), characters // len(ERAS))
    return rng.sample(mixed, len(mixed))


def pieces(lines: list[str], size: int) -> list[str]:
    text = "".join(lines)
    return [text[at : at + size] for at in range(0, len(text) - size, size)]


def other_kinds(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    rng, sample = random.Random(0), take(lines, 400_000)
    yield "traditional script", list(map(opencc.OpenCC("s2t").convert, sample))
    yield "lines of 5 characters", pieces(sample, 5)
    yield "chat with emoji and URLs", [piece + rng.choice(_CHAT) for piece in pieces(sample, 16)]
    mixed = [piece + rng.choice(_TECHNICAL) for piece in pieces(sample, 14)]
    yield "half-English technical prose", pieces(mixed, 200)
