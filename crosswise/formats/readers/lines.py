"""Plain text, a paragraph a line."""

from collections.abc import Iterable, Iterator

from crosswise.formats.pieces import PIECE_SIZE, Passage, Source


def read(source: Source, blocks: Iterable[str]) -> Iterator[Passage]:
    line = 1
    for block in blocks:
        start = 0
        while start < len(block):
            end = block.find("\n", start + PIECE_SIZE) + 1 or len(block)
            yield Passage(source, line, text := block[start:end])
            line, start = line + text.count("\n"), end
