"""A teacher's second round, on the words of a lexicon that its corpora lack.

A standard's word list holds several times the words of its corpora. The teacher finds them in raw text
by its dictionary, and then learns to find them without it.
"""

import re
from collections.abc import Sequence

import numpy as np

from crosswise.base.errors import CrosswiseError
from crosswise.corpus.reading import Corpus
from crosswise.model.cells import named_cells
from crosswise.model.model import Model, Weights, cell_evidence
from crosswise.text.codes import to_codes
from crosswise.training.settings import Settings

_CLAUSE = re.compile(r".{18,}?(?:[，。！？；：](?: [”」』])? |$)|.+")


def check_refinable(model: Model, gold: Sequence[Corpus], settings: Settings) -> None:
    cells = named_cells(model.config)
    unknown = [f"{c.era}:{c.standard}" for c in gold if c.cell not in cells]
    unknown += settings.refine.keys() - {standard for _, standard in cells}
    unknown += [
        name for names in settings.refine.values() for name in names if name not in model.config.lexicons
    ]
    if unknown:
        raise CrosswiseError(f"{settings.init}: was not trained with {unknown[0]}; refine it on its own data")


def clauses_with_new_words(model: Model, taught: Sequence[Corpus], settings: Settings) -> list[Corpus]:
    """For each listed word that the corpora lack, one clause that holds it, as a word or not."""
    rng, chosen = np.random.default_rng(settings.seed), []
    for (era, standard), cell in named_cells(model.config).items():
        dictionary = model.dictionaries[era]
        listed = sum(dictionary.column(f"list:{name}") for name in settings.refine.get(standard, []))
        new = (listed > 0) & (dictionary.lengths > 1) & ~cell_evidence(model, cell).as_word.any(axis=0)
        sentences = (s for corpus in taught if corpus.cell == (era, standard) for s in corpus.sentences)
        clauses = [clause.strip() for sentence in sentences for clause in _CLAUSE.findall(sentence)]
        rng.shuffle(clauses)
        codes = model.folding.table[to_codes("\n".join(clauses).replace(" ", ""))]
        start, _, entry = dictionary.automaton.find(codes)
        _, first = np.unique(entry[new[entry]], return_index=True)
        rows = np.unique(np.cumsum(codes == ord("\n"))[start[new[entry]][first]])
        chosen.append(Corpus(standard, era, standard, [clauses[row] for row in rows]))
    return chosen


def halfway(before: Weights, after: Weights) -> Weights:
    """The mean of two sets of weights, which is more accurate than either."""
    return {name: (own + after[name]) / 2 if own.dtype.kind == "f" else own for name, own in before.items()}
