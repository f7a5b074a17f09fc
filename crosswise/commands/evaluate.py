"""`crosswise eval`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from crosswise.commands.options import (
    Corpora,
    Device,
    Engine,
    Model,
    utf8,
)


def evaluate(
    corpus: Corpora,
    split: Annotated[str, Option(metavar="train|dev|test", help="Which of a folder's files.")] = "test",
    model: Model = None,
    era: Annotated[
        str, Option(callback=utf8, metavar="gold|auto|ERA", help="The era given to the model.")
    ] = "gold",
    predicted: Annotated[Path | None, Option(help="Score this output instead of a model.")] = None,
    words: Annotated[Path | None, Option(help="The words that are not OOV.")] = None,
    show_errors: Annotated[int, Option(metavar="N", min=0, help="Show so many wrong sentences.")] = 0,
    group_errors: Annotated[int, Option(metavar="N", min=0, help="List the commonest wrong strings.")] = 0,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with scores as fractions.")] = False,
    no_context: Annotated[bool, Option("--no-context", help="Judge each sentence's era by itself.")] = False,
    device: Device = "cpu",
    engine: Engine = "auto",
) -> None:
    """Score a model, or any tool's output, against segmented corpora."""
    import json

    from crosswise.base.eras import AUTO, parse_era
    from crosswise.corpus.sources import load_corpora
    from crosswise.dictionary.wordlist import read_entries
    from crosswise.evaluation import runs as evaluation
    from crosswise.evaluation.tables import print_results

    era = parse_era(era, evaluation.GOLD, AUTO)
    known = {entry.word for entry in read_entries(words)} if words else None
    results = evaluation.evaluate(
        load_corpora(corpus, split),
        model=model,
        era=era,
        predicted=predicted,
        words=known,
        errors=show_errors,
        error_groups=group_errors,
        context=not no_context,
        engine=engine,
        device=device,
    )
    if as_json:
        print(json.dumps(results, indent=2, ensure_ascii=False))
    else:
        print_results(results)
