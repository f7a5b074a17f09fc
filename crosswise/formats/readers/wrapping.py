"""Hard-wrapped lines, joined into paragraphs."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from crosswise.formats.pieces import PIECE_SIZE
from crosswise.text.decoding import MAX_LINE, line_too_long

_SAMPLE = 2000  # lines that tell the width
_WIDEST = 200  # characters; longer lines were not wrapped
_FINISHED = re.compile(r"""[。！？!?…：.][”’」』）)"']*$""")


def needs_space(left: str, right: str) -> bool:
    """Whether a line break between these characters stood for a space, as it does in Latin text."""
    return max(left, right) < "\u2000"


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def _columns(line: str) -> int:
    return 2 * len(line) - len(line.encode("ascii", "ignore"))


def usual_width(widths: Iterable[int]) -> tuple[int, int]:
    """The width of the lines that hold the most text, and how many have it."""
    return max(Counter(widths).items(), key=lambda seen: (seen[0] * seen[1], seen[0]), default=(0, 0))


def is_short(width: int, usual: float) -> bool:
    """A line may stop a little early, to keep a word or a mark with its neighbour."""
    return width < min(0.85 * usual, usual - 2)


def _ending_rule(sample: Sequence[str]) -> Callable[[str], bool]:
    """Which lines end a paragraph. Text is wrapped by characters or by columns; the tidier count wins."""
    lines = [line for line in sample if 0 < len(line) <= _WIDEST]
    measures: list[Callable[[str], int]] = [len, _columns]
    measure = max(measures, key=lambda measure: usual_width(map(measure, lines))[1])
    usual, times = usual_width(map(measure, lines))
    slack = int(measure is _columns)  # a wide character does not fit in the last column

    def ends(line: str) -> bool:
        width = measure(line)
        if len(line) > _WIDEST or is_short(width, usual):
            return True
        return (times == 1 or abs(width - usual) > slack) and bool(_FINISHED.search(line[-6:]))

    return ends


def _paragraphs(written: Iterable[str], name: str) -> Iterator[str]:
    lines = map(str.rstrip, written)
    sample = list(islice(lines, _SAMPLE))
    ends, margin = _ending_rule(sample), min(map(indent_of, filter(None, sample)), default=0)
    parts, size = list[str](), 0
    for line in chain(sample, lines):
        if parts and (not line or indent_of(line) > margin):
            yield "".join(parts)
            parts, size = [], 0
        text = line.lstrip() if parts else line
        parts.append(f" {text}" if parts and needs_space(parts[-1][-1], text[0]) else text)
        if (size := size + len(parts[-1])) > MAX_LINE:
            raise line_too_long(f"{name}: an unwrapped paragraph")
        if not line or ends(line):
            yield "".join(parts)
            parts, size = [], 0
    if parts:
        yield "".join(parts)


def unwrap_text(text: str) -> str:
    return "\n".join(_paragraphs(text.split("\n"), "a record")) if "\n" in text else text


def unwrap_blocks(blocks: Iterable[str], name: str) -> Iterator[str]:
    """Blocks with a line for each paragraph. Empty lines stay."""
    block, size = [], 0
    for paragraph in _paragraphs((line for lines in blocks for line in lines.split("\n")[:-1]), name):
        block.append(paragraph + "\n")
        if (size := size + len(paragraph) + 1) >= PIECE_SIZE:
            yield "".join(block)
            block, size = [], 0
    yield "".join(block)
