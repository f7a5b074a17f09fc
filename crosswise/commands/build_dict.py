"""`crosswise build-dict`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from crosswise.commands.options import (
    Corpora,
    Quiet,
    Raw,
)


def build_dict(
    corpus: Corpora,
    lexicon: Annotated[list[str], Option(metavar="ERA[:NAME]=FILE", help="A word list. Repeatable.")] = [],
    short_names: Annotated[
        bool, Option("--short-names", help="Add the short forms of the lexicons named people and places.")
    ] = False,
    variants: Annotated[list[Path], Option(help="A list of old glyph forms to fold. Repeatable.")] = [],
    raw: Raw = [],
    ngrams: Annotated[int, Option(min=0, help="Bigrams and trigrams to mine from --raw.")] = 20_000,
    output: Annotated[Path, Option("-o", "--output", help="The folder to write.")] = Path("dicts"),
    quiet: Quiet = False,
) -> None:
    """Build the four era dictionaries from corpora, word lists and raw text."""
    from crosswise.training.dictionaries import build_dict

    dictionaries = build_dict(
        output,
        corpus=corpus,
        lexicon=lexicon,
        raw=raw,
        variant_lists=variants,
        ngrams=ngrams,
        shorten=short_names,
    )
    if not quiet and sys.stderr.isatty():
        sizes = ", ".join(f"{era} {len(found.words):,}" for era, found in dictionaries.items())
        print(f"wrote {output}: {sizes} words", file=sys.stderr)
