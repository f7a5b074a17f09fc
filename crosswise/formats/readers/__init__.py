"""A reader for each form of input. Any command may use them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from crosswise.base.errors import CrosswiseError
from crosswise.formats.pieces import Piece, Source
from crosswise.formats.readers import json_records, kanripo, lines, tables, xml
from crosswise.formats.readers.options import InputOptions
from crosswise.formats.readers.records import Collector
from crosswise.formats.readers.wrapping import unwrap_blocks
from crosswise.text.decoding import line_blocks

__all__ = ["InputOptions", "read_pieces"]

MAX_DOCUMENT = 100_000_000  # characters, for the forms that are read whole
_OPENING = 40  # characters that tell a form


def _whole(texts: Iterable[str], name: str) -> str:
    parts, size = [], 0
    for text in texts:
        parts.append(text)
        if (size := size + len(text)) > MAX_DOCUMENT:
            raise CrosswiseError(f"{name}: is over the limit of {MAX_DOCUMENT:,} characters; split it")
    return "".join(parts).replace("\r\n", "\n").replace("\r", "\n")


def _form_by_opening(texts: Iterator[str], options: InputOptions) -> tuple[str, Iterator[str]]:
    opening = ""
    while len(opening) < _OPENING and "\n" not in opening and (text := next(texts, None)) is not None:
        opening += text
    line = opening[:_OPENING].partition("\n")[0]
    if kanripo.FIRST_LINE.match(line):
        form = "kanripo"
    elif line.startswith(("<?xml ", "<TEI ", "<TEI>")):
        form = "xml"
    else:
        form = "jsonl" if options.field is not None and line.startswith("{") else "text"
    return form, chain([opening], texts)


def read_pieces(
    source: Source, texts: Iterator[str], options: InputOptions, added: Sequence[str] = ()
) -> Iterator[Piece]:
    """The pieces of one input, from its decoded text.

    `added` are the fields that the command will add to records, so none may have them yet.
    """
    if (form := options.form_of(source.name)) is None:
        form, texts = _form_by_opening(texts, options)
    collector = Collector(source, options, added)
    if form == "text":
        blocks = line_blocks(texts, source.name)
        return lines.read(source, unwrap_blocks(blocks, source.name) if options.unwrap else blocks)
    if form == "jsonl":
        return json_records.read_lines(line_blocks(texts, source.name), collector)
    if form == "json":
        return json_records.read_whole(_whole(texts, source.name), collector)
    if form in ("csv", "tsv"):
        return tables.read(texts, "," if form == "csv" else "\t", collector)
    return (xml if form == "xml" else kanripo).read(source, _whole(texts, source.name))
