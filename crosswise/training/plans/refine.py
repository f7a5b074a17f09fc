"""A teacher's second round, on the words of a lexicon that its corpora lack.

A standard's word list holds several times the words of its corpora. The teacher finds them in raw text
by its dictionary, and then learns to find them without it.
"""

import re
from collections.abc import Sequence

import numpy as np

from crosswise.base.arrays import CUT, Array, Flags
from crosswise.corpus.corpus import Corpus
from crosswise.dictionary.facts import Evidence
from crosswise.model.cells import named_cells
from crosswise.model.model import Model, cell_evidence
from crosswise.network.network import Network
from crosswise.text.codes import to_codes
from crosswise.training.material import Material
from crosswise.training.plans.plan import Plan, reopened
from crosswise.training.settings import Settings
from crosswise.training.sources import Source, gold_sources, taught_sources

_CLAUSE = re.compile(r".{11,}?(?:[，。！？；：][”」』]?|$)|.+")


def clauses_with_new_words(model: Model, taught: Sequence[Corpus], settings: Settings) -> list[Corpus]:
    """For each listed word that the corpora lack, one clause that holds it, as a word or not."""
    rng, chosen = np.random.default_rng(settings.seed), []
    for (era, standard), cell in named_cells(model.config).items():
        dictionary = model.dictionaries[era]
        listed = sum(dictionary.column(f"list:{name}") for name in settings.refine.get(standard, []))
        new = (listed > 0) & (dictionary.lengths > 1) & ~cell_evidence(model, cell).as_word.any(axis=0)
        sentences = (s for corpus in taught if corpus.cell == (era, standard) for s in corpus.sentences)
        clauses = [s.between(*match.span()) for s in sentences for match in _CLAUSE.finditer(s.text)]
        clauses = [clauses[at] for at in rng.permutation(len(clauses))]
        clauses = [clause for clause in clauses if clause.gaps[0] == clause.gaps[-1] == CUT]
        codes = model.folding.table[to_codes("\n".join(clause.text for clause in clauses))]
        start, _, entry = dictionary.automaton.find(codes)
        _, first = np.unique(entry[new[entry]], return_index=True)
        rows = np.unique(np.cumsum(codes == ord("\n"))[start[new[entry]][first]])
        chosen.append(Corpus(standard, era, standard, [clauses[row] for row in rows]))
    return chosen


class Refine(Plan):
    def __init__(self, settings: Settings, material: Material) -> None:
        super().__init__(settings, material)
        lexicons = [name for names in settings.refine.values() for name in names]
        self._model = reopened(settings, material, standards=settings.refine, lexicons=lexicons)

    @staticmethod
    def rarity(known: Evidence, drawn_from: Flags, count: Array) -> Array:
        """1 for a word that only its own fold and lexicon vouch for, and fast less for others."""
        lexicons, folds = (known.listed[~drawn_from] > 0).sum(axis=0), known.as_word.sum(axis=0)
        return np.asarray(1 / ((1 + lexicons) ** 1.5 * (1.0 + folds) ** 2 * np.maximum(count, 1) ** 0.5))

    def start(self) -> Model:
        return self._model

    def sources(self, model: Model) -> list[Source]:
        clauses = clauses_with_new_words(model, self.material.taught, self.settings)
        taught = [own._replace(counted=False) for own in taught_sources(model.config, clauses, self.settings)]
        return gold_sources(model.config, self.material.gold, self.settings) + taught

    def finish(self, model: Model, network: Network) -> None:
        """The mean of the weights before and after is more accurate than either."""
        after = network.export()
        model.weights |= {
            name: (own + after[name]) / 2 for name, own in model.weights.items() if own.dtype.kind == "f"
        }
