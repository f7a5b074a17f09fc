"""What a tagger's training is told, and how each corpus's tags are read as ours."""

from fnmatch import fnmatchcase
from pathlib import Path, PurePath
from typing import Annotated

import msgspec

from crosswise.base.errors import CrosswiseError
from crosswise.model.config import Positive
from crosswise.model.tagger import NAME_TAGS, NAME_TYPES
from crosswise.text.reading import read_lines
from crosswise.training.settings import Fraction, Rate


class TagSource(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """How to read the corpora whose paths end in one of these patterns."""

    files: list[str] = []
    standard: str | None = None  # pools them with another standard
    weight: Rate = 1.0  # how often an epoch takes each sentence
    second_weight: Rate | None = None  # the same in the second round, if it differs
    tags: dict[str, str] = {}  # a pattern for their tags, and those of ours that it allows; none is unknown
    complete: list[str] = []  # a word that they leave unlabelled has none of these tags
    ignored: str = ""  # words whose labels are not to be trusted

    def allowed(self, tag: str) -> list[str]:
        patterns = (theirs for theirs in self.tags if fnmatchcase(tag, theirs))
        usual = NAME_TAGS.get(tag, "") if tag in NAME_TYPES else tag
        return self.tags.get(tag if tag in self.tags else next(patterns, ""), usual).split()


class TaughtText(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """Raw text of an era, for teachers to tag in a standard."""

    era: str
    standard: str
    characters: Positive = 3_000_000
    weight: Rate = 0.5  # how often an epoch takes each line
    teachers: Positive = 3
    teacher_epochs: Positive = 7


class TaggerSettings(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    sources: list[TagSource] = []
    taught: list[TaughtText] = []
    taught_epochs: Positive = 3
    taught_words: Positive = 10_000  # how many more words get an embedding
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] = 0
    epochs: Positive | None = None  # by default, more for a small corpus
    batch_words: Positive = 2048
    learning_rate: Rate = 3e-3
    embedding_learning_rate: Rate = 0.05
    dropout: Annotated[float, msgspec.Meta(ge=0, le=0.6)] = 0.2
    word_dropout: Annotated[float, msgspec.Meta(ge=0)] = 1.0  # a word seen this often is hidden half the time
    name_swaps: Fraction = 0.25  # the share of people who are renamed from the lexicon `people`
    margin: Rate = 1.0

    def source_of(self, corpus: str) -> TagSource:
        matching = (own for own in self.sources if any(map(PurePath(corpus).match, own.files)))
        return next(matching, TagSource())


def read_tagger_settings(path: Path) -> TaggerSettings:
    try:
        return msgspec.toml.decode("\n".join(read_lines(path)), type=TaggerSettings)
    except msgspec.DecodeError as problem:
        raise CrosswiseError(f"{path}: {problem}; docs/tags.md lists a tagger's settings") from None
