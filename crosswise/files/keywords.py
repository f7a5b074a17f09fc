"""`crosswise keywords`: the key phrases of each file, or of each record."""

from collections.abc import Iterator, Sequence

from crosswise.annotators.keywords import key_phrases
from crosswise.annotators.terms import Terms
from crosswise.base.errors import CrosswiseError, describe
from crosswise.files.inputs import Document
from crosswise.formats.cutting import Cutter
from crosswise.formats.pieces import Records
from crosswise.segmenter import Segmenter


def _texts(document: Document, segmenter: Segmenter) -> Iterator[Terms]:
    passages = []
    for piece in Cutter(segmenter).link(document.pieces()):
        if isinstance(piece, Records):
            yield from (
                segmenter.terms(own if isinstance(own, str) else "\n".join(own)) for own in piece.values
            )
        else:
            passages.append(segmenter.terms(piece.text, piece.history))
    if document.options.field is None:
        yield Terms.joined(passages or [segmenter.terms("")])


def keyword_rows(
    documents: Sequence[Document], segmenter: Segmenter, top: int, failures: list[str]
) -> Iterator[tuple[str, ...]]:
    """Each starts with its file's name, if there are several. A bad file is noted in `failures`."""
    for document in documents:
        name = [document.source.name] if len(documents) > 1 else []
        try:
            for terms in _texts(document, segmenter):
                yield *name, *(phrase for phrase, _ in key_phrases(terms, segmenter.model, top))
        except (CrosswiseError, OSError) as error:
            failures.append(describe(error))
