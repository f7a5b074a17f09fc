"""A tagger as it is saved: its tags, the cells that it serves, and what it knows of words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from crosswise.base.arrays import Array
from crosswise.base.eras import ERAS
from crosswise.model.model import Part, Weights

MAX_TAGS, MAX_LEXICONS = 240, 8
PEOPLE = "people"  # the name of the lexicon that lists people
SPACE_TAG = "x"
NAME_TAGS = {"person": "nr", "place": "ns", "organisation": "nt"}
NAME_TYPES = {*NAME_TAGS, "office", "book", "goods", "brand"}


def matching_tags(counts: Mapping[str, int], tags: Sequence[str]) -> dict[str, str] | None:
    """If a corpus with these counts of tags mostly uses `tags`, what each of its own is among them.

    A name of a type that has no tag gives "".
    """
    folded = {tag.lower(): tag for tag in tags}
    names = {kind: NAME_TAGS.get(kind, "") for kind in NAME_TYPES} if {*NAME_TAGS.values()} <= {*tags} else {}
    if sum(count for tag, count in counts.items() if tag in tags or tag in names) < 0.8 * sum(
        counts.values()
    ):
        return None
    return {tag: tag if tag in tags else names.get(tag, folded.get(tag.lower(), tag)) for tag in counts}


class TagCell(msgspec.Struct):
    """An era and a standard, with the tags that their corpora use."""

    era: str
    standard: str
    tags: list[str]


class TaggerConfig(msgspec.Struct, kw_only=True):
    tags: list[str]
    cells: list[TagCell]
    adapted: bool = False  # unless so, an era's first cell also serves the era's other standards
    lexicons: list[str]
    fixed: dict[str, str]  # the tag of every word of a kind, such as marks
    margin: float  # a word whose two best tags are nearer than this gets a second look

    def serves(self, era: str, standard: str) -> bool:
        return any(cell.era == era and (cell.standard == standard or not self.adapted) for cell in self.cells)

    def nearest_cell(self, era: str, standard: str) -> int:
        distances = [
            (abs(ERAS.index(cell.era) - ERAS.index(era)), cell.standard != standard) for cell in self.cells
        ]
        return distances.index(min(distances))


class WordKnowledge(NamedTuple):
    """All that turns words into features. It owes nothing to a segmenter's vocabulary."""

    character_of: Array  # each code point's id, after folding
    words: list[str]  # commonest first, after a line feed that stands for a line's edge
    listed: Array  # a Bloom filter of the lexicons' words


class TaggerModel(NamedTuple):
    config: TaggerConfig
    knowledge: WordKnowledge
    weights: Weights

    @classmethod
    def from_part(cls, part: Part) -> TaggerModel:
        weights = dict(part.weights)
        words = weights.pop("words").tobytes().decode("utf-8", "surrogatepass").split(" ")
        knowledge = WordKnowledge(weights.pop("character_of"), words, weights.pop("listed"))
        return cls(msgspec.convert(part.settings, TaggerConfig), knowledge, weights)

    def to_part(self) -> Part:
        words = np.frombuffer(" ".join(self.knowledge.words).encode("utf-8", "surrogatepass"), np.uint8)
        arrays = self.weights | self.knowledge._asdict() | {"words": words}
        return Part(msgspec.to_builtins(self.config), arrays)
