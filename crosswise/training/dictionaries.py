"""`crosswise build-dict`, from corpora and word lists to a folder."""

from collections.abc import Sequence
from pathlib import Path

from crosswise.base.atomic import whole_folder
from crosswise.base.errors import CrosswiseError
from crosswise.base.paths import BUNDLED_DICTS
from crosswise.corpus.sources import load_corpora, load_works
from crosswise.dictionary import variants
from crosswise.dictionary.build import build_dictionaries
from crosswise.dictionary.lexicons import mine_ngrams, read_lexicon, short_names
from crosswise.dictionary.table import Dictionaries, dictionary_file
from crosswise.evaluation.runs import name_corpora
from crosswise.model.folder import DICTS, is_model
from crosswise.training.output import check_dictionaries_only


def _check_output(folder: Path) -> None:
    """Earlier dictionaries may be replaced, but nothing else, and never a model's own."""
    real = folder.resolve()
    if real == BUNDLED_DICTS or any(own.name == DICTS and is_model(own.parent) for own in (folder, real)):
        owner = "the bundled model" if real == BUNDLED_DICTS else "the model beside it"
        raise CrosswiseError(f"{folder}: {owner} needs these dictionaries as they are; choose another -o")
    check_dictionaries_only(folder)


def build_dict(
    output: Path,
    *,
    corpus: Sequence[str],
    lexicon: Sequence[str],
    raw: Sequence[str],
    variant_lists: Sequence[Path],
    ngrams: int,
    shorten: bool,
) -> Dictionaries:
    _check_output(output)
    corpora, works = name_corpora(load_corpora(corpus, "train")), load_works(raw)
    if variant_lists:
        texts = [*(own.texts for own in corpora), *(work.lines for work in works)]
        folding = variants.choose_variants(variant_lists, map("".join, texts))
    else:
        folding = variants.read_folding(BUNDLED_DICTS)
    lexicons = [own for spec in lexicon for own in read_lexicon(spec, folding)]
    lexicons += short_names(lexicons if shorten else []) + mine_ngrams(works, folding, ngrams)
    dictionaries = build_dictionaries(corpora, lexicons, folding)
    files = {dictionary_file(Path(), era): own.to_bytes() for era, own in dictionaries.items()}
    with whole_folder(output) as partial:
        for name, data in (files | {Path(variants.FILE): variants.variants_bytes(folding)}).items():
            (partial / name).write_bytes(data)
    return dictionaries
