"""A file of sentences, and a file of raw text."""

from dataclasses import dataclass, field

from crosswise.corpus.sentence import Sentence

CUSTOM = "custom"  # the standard of a file that names none


@dataclass
class Corpus:
    """Sentences in one standard."""

    name: str
    era: str | None  # None for a bare file, until its era is detected
    standard: str | None
    sentences: list[Sentence]
    line_numbers: list[int] = field(default_factory=list)

    @property
    def cell(self) -> tuple[str | None, str | None]:
        return self.era, self.standard

    @property
    def texts(self) -> list[str]:
        return [sentence.text for sentence in self.sentences]


@dataclass
class Work:
    """Unsegmented text of one era."""

    name: str
    era: str
    lines: list[str]
    folder: str = ""
