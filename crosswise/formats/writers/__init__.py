"""A writer for each form of output. Each turns a passage's words into UTF-8."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from crosswise.base.errors import check_choice
from crosswise.formats.words import Words
from crosswise.formats.writers import conllu, html, jsonl, tei, text


class Writer(NamedTuple):
    write: Callable[[Words], bytes]
    suffix: str
    overlaps: bool = False  # whether it can hold words that overlap
    head: bytes = b""
    foot: bytes = b""
    single: bool = False  # whether an output can hold only one input


def choose_writer(format: str, *, delimiter: str = " ", colour: bool = False) -> Writer:
    plain = partial(text.write_coloured if colour else text.write, delimiter=delimiter)
    writers = {
        "text": Writer(plain, ".txt", overlaps=True),
        "jsonl": Writer(jsonl.write, ".jsonl", overlaps=True),
        "conllu": Writer(conllu.write, ".conllu"),
        "html": Writer(html.write, ".html", head=html.HEAD.encode(), foot=html.FOOT.encode()),
        "tei": Writer(tei.write, ".xml", single=True),
    }
    check_choice("--format", format, writers)
    return writers[format]
