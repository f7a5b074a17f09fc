"""A writer for each form of output. Each turns a passage's words into UTF-8."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from crosswise.base.errors import check_choice
from crosswise.formats.words import Words
from crosswise.formats.writers import conllu, html, jsonl, text


class Writer(NamedTuple):
    write: Callable[[Words], bytes]
    overlaps: bool = False  # whether it can hold words that overlap
    head: bytes = b""
    foot: bytes = b""
    suffix: str = ""  # for a folder's outputs, in place of the inputs' own


def choose_writer(format: str, *, delimiter: str = " ", colour: bool = False) -> Writer:
    plain = partial(text.write_coloured if colour else text.write, delimiter=delimiter)
    writers = {
        "text": Writer(plain, overlaps=True),
        "jsonl": Writer(jsonl.write, overlaps=True),
        "conllu": Writer(conllu.write),
        "html": Writer(html.write, head=html.HEAD.encode(), foot=html.FOOT.encode(), suffix=".html"),
    }
    check_choice("--format", format, writers)
    return writers[format]
