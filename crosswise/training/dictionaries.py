"""`crosswise build-dict`, from corpora and word lists to a folder."""

import re
from collections.abc import Sequence
from pathlib import Path

from crosswise.base.atomic import whole_file
from crosswise.base.eras import ERAS
from crosswise.base.errors import CrosswiseError
from crosswise.base.paths import BUNDLED_DICTS
from crosswise.corpus.sources import load_corpora, load_works
from crosswise.dictionary import variants
from crosswise.dictionary.build import build_dictionaries
from crosswise.dictionary.lexicons import mine_ngrams, read_lexicon
from crosswise.dictionary.table import Dictionaries, dictionary_file
from crosswise.evaluation.runs import name_corpora
from crosswise.model.folder import DICTS, is_model


def _check_output(folder: Path) -> None:
    """Earlier dictionaries may be replaced, but nothing else, and never a model's own."""
    real = folder.resolve()
    if real == BUNDLED_DICTS or any(own.name == DICTS and is_model(own.parent) for own in (folder, real)):
        owner = "the bundled model" if real == BUNDLED_DICTS else "the model beside it"
        raise CrosswiseError(f"{folder}: {owner} needs these dictionaries as they are; choose another -o")
    for path in [*(dictionary_file(folder, era) for era in ERAS), folder / variants.FILE]:
        if path.exists() and not re.match(rb"word(\t\S+:|\r?\n\Z)|variant\tusual\r?\n", path.read_bytes()):
            raise CrosswiseError(f"{path}: exists and is no era dictionary; choose another -o")


def build_dict(
    output: Path,
    *,
    corpus: Sequence[str],
    lexicon: Sequence[str],
    raw: Sequence[str],
    variant_lists: Sequence[Path],
    ngrams: int,
) -> Dictionaries:
    _check_output(output)
    corpora, works = name_corpora(load_corpora(corpus, "train")), load_works(raw)
    if variant_lists:
        texts = [*(own.texts for own in corpora), *(work.lines for work in works)]
        folding = variants.choose_variants(variant_lists, map("".join, texts))
    else:
        folding = variants.read_folding(BUNDLED_DICTS)
    lexicons = [own for spec in lexicon for own in read_lexicon(spec, folding)] + mine_ngrams(
        works, folding, ngrams
    )
    dictionaries = build_dictionaries(corpora, lexicons, folding)
    files = {dictionary_file(output, era): own.to_bytes() for era, own in dictionaries.items()}
    output.mkdir(parents=True, exist_ok=True)
    for path, data in (files | {output / variants.FILE: variants.variants_bytes(folding)}).items():
        with whole_file(path) as partial:
            partial.write_bytes(data)
    return dictionaries
