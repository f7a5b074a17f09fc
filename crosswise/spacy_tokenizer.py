"""A tokenizer for spaCy, registered as `crosswise.Tokenizer.v1`."""

from collections.abc import Callable
from itertools import groupby

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from crosswise.annotators.universal import universal_tag
from crosswise.kernel.strings import word_lists
from crosswise.pipeline.batches import as_text
from crosswise.segmenter import Segmenter

_SPACE_TAG = "_SP"


class SpacyTokenizer(DummyTokenizer):
    """It has no state of its own to save: a pipeline's config holds its settings."""

    def __init__(self, vocab: Vocab, segmenter: Segmenter, *, tags: bool = True) -> None:
        self.vocab, self.segmenter, self.tags = vocab, segmenter, tags

    def __call__(self, text: str) -> Doc:
        """As in spaCy's own tokenizer, a word owns one space after it, and other whitespace is a token."""
        reading, starts, ends = self.segmenter.read(as_text(text))
        cut = word_lists(reading.text, reading.codes, starts, ends)[0]
        found = self.segmenter.tags(reading, starts, ends).tolist() if self.tags else [""] * len(cut)
        words, tags, spaces = list[str](), list[str](), list[bool]()
        for is_blank, run in groupby(zip(cut, found, strict=True), lambda token: token[0].isspace()):
            tokens = list(run)
            if is_blank:
                blank = "".join(word for word, _ in tokens)
                if words and blank[0] == " ":
                    spaces[-1], blank = True, blank[1:]
                tokens = [(blank, _SPACE_TAG)] if blank else []
            words += [word for word, _ in tokens]
            tags += [tag for _, tag in tokens]
            spaces += [False] * len(tokens)
        if not self.tags:
            return Doc(self.vocab, words, spaces)
        universal = {tag: universal_tag(tag) for tag in set(tags)} | {_SPACE_TAG: "SPACE"}
        return Doc(self.vocab, words, spaces, tags=tags, pos=[universal[tag] for tag in tags])


@spacy.registry.tokenizers("crosswise.Tokenizer.v1")
def create_tokenizer(
    model: str | None = None,
    era: str = "auto",
    standard: str | None = None,
    user_dict: str | list[str] | None = None,
    force_dict: str | list[str] | None = None,
    tags: bool = True,
) -> Callable[[Language], SpacyTokenizer]:
    def make(nlp: Language) -> SpacyTokenizer:
        return SpacyTokenizer(
            nlp.vocab, Segmenter(model, era, standard, user_dict, force_dict=force_dict), tags=tags
        )

    return make
