"""A reader for each form of input, and the options that choose one. Any command may use them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from crosswise.base.errors import check_choice
from crosswise.formats.pieces import Piece, Source
from crosswise.formats.readers import jsonl, lines
from crosswise.text.decoding import line_blocks
from crosswise.text.encodings import check_encoding


@dataclass(frozen=True)
class InputOptions:
    field: str | None = None
    encoding: str | None = None
    errors: str = "strict"

    def __post_init__(self) -> None:
        check_choice("--errors", self.errors, ("strict", "replace"))
        if self.encoding is not None:
            check_encoding(self.encoding)


def read_pieces(
    source: Source, texts: Iterable[str], options: InputOptions, added: Sequence[str] = ()
) -> Iterator[Piece]:
    """The pieces of one input, from its decoded blocks of whole lines.

    `added` is a field that the command will add to records, so none may have it yet.
    """
    blocks = line_blocks(texts, source.name)
    if options.field is not None:
        return jsonl.read(source, blocks, options.field, added[0] if added else None)
    return lines.read(source, blocks)
