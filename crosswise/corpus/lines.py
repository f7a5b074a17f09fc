"""What the corpus parsers share: numbered lines, and the error that names one."""

from collections.abc import Iterable

from crosswise.corpus.sentence import Sentence

HAN = "\u3400-\u9fff\U00020000-\U0003ffff"
Line = tuple[int, str]  # its number in the file, and its text
Parsed = list[tuple[int, Sentence]]  # each with the line where it starts


class BadLine(Exception):
    def __init__(self, number: int, problem: str) -> None:
        super().__init__(f"line {number}: {problem}")


def mostly(verdicts: Iterable[object]) -> bool:
    truths = list(map(bool, verdicts))
    return 2 * sum(truths) > len(truths)


def paragraphs(lines: Iterable[Line]) -> list[list[Line]]:
    """Runs of lines with consecutive numbers: what stood between empty lines."""
    found: list[list[Line]] = []
    for number, line in lines:
        if not found or found[-1][-1][0] != number - 1:
            found.append([])
        found[-1].append((number, line))
    return found
