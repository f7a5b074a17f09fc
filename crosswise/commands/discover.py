"""`crosswise discover`."""

from typing import Annotated

from typer import Option

from crosswise.commands.groups import Cutting, Inputs
from crosswise.commands.options import OutputFile


def discover(
    inputs: Inputs,
    cutting: Cutting,
    output: OutputFile = None,
    top: Annotated[int | None, Option(metavar="N", min=1, help="Only the best so many.")] = None,
) -> None:
    """List a corpus's own names and terms, as a dictionary for -u."""
    from crosswise.annotators.new_words import find_new_words
    from crosswise.files.outputs import open_output, refuse_overwriting
    from crosswise.files.rereading import kept_text

    segmenter, documents = cutting.segmenter(), inputs.documents()
    refuse_overwriting([*(document.file for document in documents), *cutting.dictionaries], [output or 1])
    fold = segmenter.model.vocabulary.folding.fold_words
    given = set(fold([word for word, _ in segmenter.wishes]))
    with open_output(output) as file, kept_text(documents, segmenter) as text:
        found = find_new_words(text.readings, segmenter.model, segmenter.standard)
        forms = fold([own.word for own in found])
        new = [own for own, form in zip(found, forms, strict=True) if form not in given]
        file.write("".join(f"{word} {mentions}\n" for word, mentions in new[:top]).encode())
