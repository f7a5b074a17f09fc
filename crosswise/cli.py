"""The command line. It only parses and presents; each command imports what it needs."""

import logging
import os
import signal
import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from typer import Argument, Option

from crosswise import __version__
from crosswise.base.errors import CrosswiseError, UsageError, describe, require_extra

app = typer.Typer(
    help="Split Chinese text of any era into words.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool, model: str | None = None) -> None:
    if wanted:
        from crosswise.model.folder import ModelFolder

        folder = ModelFolder(model)
        print(f"crosswise {__version__}, model {folder.fingerprint} (format {folder.config.format_version})")
        raise typer.Exit


def _utf8(argument: str | None) -> str | None:
    """Under the C locale, Python leaves Chinese arguments undecoded."""
    if argument is None or sys.getfilesystemencoding() != "ascii":
        return argument
    return os.fsencode(argument).decode("utf-8", "surrogateescape")


_CORPUS = "A folder of era folders, ERA[:STANDARD]=FILE, or a bare file. Repeatable."
Corpora = Annotated[list[str], Option("--corpus", metavar="CORPUS", help=_CORPUS)]
Raw = Annotated[list[str], Option("--raw", metavar="DIR|ERA=FILE", help="Unsegmented text. Repeatable.")]
Model = Annotated[str | None, Option("-m", "--model", metavar="DIR", help="A folder that train wrote.")]
Device = Annotated[str, Option(metavar="cpu|cuda", help="Where torch runs.")]
Engine = Annotated[str, Option(metavar="auto|kernel|torch", help="What scores the text.")]
Quiet = Annotated[bool, Option("-q", "--quiet", help="Show no progress.")]
Config = Annotated[Path | None, Option(metavar="FILE.toml", help="Training settings; options win.")]
Dicts = Annotated[str | None, Option(metavar="DIR", help="From build-dict; else built from the corpus.")]
Encoder = Annotated[str | None, Option(metavar="conv|bilstm|transformer|bert", help="Default: conv.")]
Pretrained = Annotated[str | None, Option(metavar="NAME|DIR", help="Default: google-bert/bert-base-chinese.")]
Epochs = Annotated[int | None, Option(help="Default: 6, or 12 for a small corpus.")]
_VERSION = "Show the version of the program and of the model."


@app.callback()
def options(
    version: Annotated[
        bool, Option("-V", "--version", callback=lambda wanted: _show_version(wanted), help=_VERSION)
    ] = False,
) -> None:
    pass


@app.command()
def segment(
    inputs: Annotated[
        list[str],
        Argument(
            metavar="[INPUT]...", help="Files or folders; none or - is standard input.", show_default=False
        ),
    ] = [],
    era: Annotated[
        str, Option(callback=_utf8, help="auto, ancient, middle, near-ancient or modern.")
    ] = "auto",
    standard: Annotated[str | None, Option(help="Another convention: msr, pku or evahan.")] = None,
    output: Annotated[
        str | None, Option("-o", "--output", help="A file, or a folder that mirrors the input.")
    ] = None,
    delimiter: Annotated[
        str, Option("-d", "--delimiter", callback=_utf8, help="Between words.", show_default="space")
    ] = " ",
    format: Annotated[str, Option(metavar="text|jsonl|conllu|html", help="The output's format.")] = "text",
    mode: Annotated[
        str,
        Option(
            metavar="default|search|all",
            help="search adds the words inside long words; all gives every word.",
        ),
    ] = "default",
    all_words: Annotated[bool, Option("-a", help="The same as --mode all.")] = False,
    user_dict: Annotated[list[Path], Option("-u", "--user-dict", help="Words to prefer. Repeatable.")] = [],
    force_dict: Annotated[list[Path], Option(help="Words that always win. Repeatable.")] = [],
    field: Annotated[
        str | None, Option(callback=_utf8, help="The input is JSON Lines: segment this field.")
    ] = None,
    encoding: Annotated[str | None, Option(help="Needed only if not UTF-8, GB18030, Big5 or UTF-16.")] = None,
    errors: Annotated[
        str, Option(metavar="strict|replace", help="What to do with invalid bytes.")
    ] = "strict",
    model: Model = None,
    device: Device = "cpu",
    engine: Engine = "auto",
    workers: Annotated[int | None, Option("-j", "--workers", min=1, help="Cores to use.")] = None,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler.")] = None,
    quiet: Quiet = False,
    version: Annotated[bool, Option("-V", "--version", help=_VERSION)] = False,
) -> None:
    """Segment files, folders or standard input."""
    _show_version(version, model)
    from crosswise.files import run
    from crosswise.files.job import Job
    from crosswise.segmenter import Segmenter

    if sys.stderr.isatty() and not quiet:
        logging.basicConfig(format="crosswise: %(message)s")
        logging.getLogger("crosswise").setLevel(logging.INFO)
    segmenter = Segmenter(
        model, era, standard, user_dict, force_dict=force_dict, engine=engine, device=device
    )
    colour = output is None and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    job = Job(
        segmenter,
        format.lower(),
        "all" if all_words else mode.lower(),
        delimiter,
        field,
        encoding,
        errors,
        colour,
    )
    failures = run.segment(
        job,
        inputs,
        output,
        dictionaries=user_dict + force_dict,
        workers=workers,
        cluster=cluster,
        quiet=quiet,
    )
    if failures:
        _fail(1, *failures)


@app.command("build-dict")
def build_dict(
    corpus: Corpora,
    lexicon: Annotated[list[str], Option(metavar="ERA[:NAME]=FILE", help="A word list. Repeatable.")] = [],
    variants: Annotated[list[Path], Option(help="A list of old glyph forms to fold. Repeatable.")] = [],
    raw: Raw = [],
    ngrams: Annotated[int, Option(min=0, help="Bigrams and trigrams to mine from --raw.")] = 20_000,
    output: Annotated[Path, Option("-o", "--output", help="The folder to write.")] = Path("dicts"),
    quiet: Quiet = False,
) -> None:
    """Build the four era dictionaries from corpora, word lists and raw text."""
    from crosswise.training.dictionaries import build_dict

    dictionaries = build_dict(
        output, corpus=corpus, lexicon=lexicon, raw=raw, variant_lists=variants, ngrams=ngrams
    )
    if not quiet and sys.stderr.isatty():
        sizes = ", ".join(f"{era} {len(found.words):,}" for era, found in dictionaries.items())
        print(f"wrote {output}: {sizes} words", file=sys.stderr)


@app.command()
def train(
    corpus: Corpora = [],
    output: Annotated[str | None, Option("-o", "--output", help="Default: crosswise-model.")] = None,
    dicts: Dicts = None,
    raw: Raw = [],
    config: Config = None,
    encoder: Encoder = None,
    pretrained: Pretrained = None,
    switch: Annotated[str | None, Option(metavar="hard|soft|mean", help="Default: hard.")] = None,
    fusion: Annotated[str | None, Option(metavar="concat|sum", help="Default: sum.")] = None,
    memory: Annotated[bool | None, Option("--memory/--no-memory", help="Use the dictionaries.")] = None,
    alpha: Annotated[float | None, Option(help="The segmentation loss's share. Default: 0.7.")] = None,
    era: Annotated[str | None, Option(callback=_utf8, help="Train on this era alone.")] = None,
    init: Annotated[str | None, Option(metavar="default|MODEL", help="Adapt this model.")] = None,
    teacher: Annotated[list[str], Option(metavar="MODEL", help="Distil it over --raw. Repeatable.")] = [],
    labels: Annotated[
        str | None, Option(metavar="DIR", help="Keep the teacher's labels here, or reuse them.")
    ] = None,
    epochs: Epochs = None,
    seed: Annotated[int | None, Option(help="Default: 0.")] = None,
    device: Annotated[str | None, Option(metavar="cpu|cuda", help="Default: cpu.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with a run that was stopped.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a finished model.")] = False,
    quiet: Quiet = False,
) -> None:
    """Train a model, or adapt one to your own standard."""
    given = {name: value for name, value in locals().items() if name not in ("resume", "overwrite", "quiet")}
    require_extra("train", "train")
    from crosswise.training.settings import load_settings

    settings = load_settings(**given)
    from crosswise.training.run import train

    train(settings, resume=resume, overwrite=overwrite, quiet=quiet)


@app.command("eval")
def evaluate(
    corpus: Corpora,
    split: Annotated[str, Option(metavar="train|dev|test", help="Which of a folder's files.")] = "test",
    model: Model = None,
    era: Annotated[
        str, Option(callback=_utf8, metavar="gold|auto|ERA", help="The era given to the model.")
    ] = "gold",
    predicted: Annotated[Path | None, Option(help="Score this output instead of a model.")] = None,
    words: Annotated[Path | None, Option(help="The words that are not OOV.")] = None,
    show_errors: Annotated[int, Option(metavar="N", min=0, help="Show so many wrong sentences.")] = 0,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with scores as fractions.")] = False,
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
        engine=engine,
        device=device,
    )
    if as_json:
        print(json.dumps(results, indent=2, ensure_ascii=False))
    else:
        print_results(results)


@app.command()
def pretrain(
    raw: Raw,
    output: Annotated[Path, Option("-o", "--output", help="A new folder, for train --pretrained.")],
    corpus: Corpora = [],
    pretrained: Pretrained = None,
    steps: Annotated[int, Option(min=1, help="Steps of masked-character training.")] = 3400,
    batch_characters: Annotated[int, Option(min=1, help="Characters a step.")] = 32768,
    device: Device = "cpu",
    quiet: Quiet = False,
) -> None:
    """Accustom a BERT to your raw text, before it is trained as a teacher."""
    require_extra("train", "pretrain")
    from crosswise.training.pretraining import pretrain

    pretrain(
        raw,
        corpus,
        output,
        pretrained=pretrained,
        steps=steps,
        batch_characters=batch_characters,
        device=device,
        quiet=quiet,
    )


@app.command()
def experiments(
    corpus: Corpora,
    output: Annotated[Path, Option("-o", "--output", help="For the results; a rerun resumes.")] = Path(
        "experiments"
    ),
    dicts: Dicts = None,
    raw: Raw = [],
    config: Config = None,
    encoder: Encoder = None,
    pretrained: Pretrained = None,
    only: Annotated[list[str], Option(metavar="RUN", help="Do only this run. Repeatable.")] = [],
    epochs: Epochs = None,
    device: Annotated[str | None, Option(metavar="cpu|cuda", help="Default: cpu.")] = None,
    quiet: Quiet = False,
) -> None:
    """Rerun the paper's comparisons for one encoder, and write tables and a plot."""
    given = {name: value for name, value in locals().items() if name not in ("output", "only", "quiet")}
    require_extra("train", "experiments")
    from crosswise.experiments.runs import run_all
    from crosswise.experiments.summary import summarise
    from crosswise.training.settings import load_settings

    settings = load_settings(**given)
    run_all(settings, output, only, quiet=quiet)
    print(summarise(output, settings.encoder), end="")


def _fail(status: int, *messages: str) -> NoReturn:
    for message in messages:
        print(f"crosswise: {message}", file=sys.stderr)
    sys.exit(status)


def _silence_output() -> None:
    """Python flushes standard output as it exits, which would fail again, loudly."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # As an exception, so that unfinished files are removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        command = typer.main.get_command(app)
        with command.make_context("crosswise", sys.argv[1:] or ["--help"]) as context:
            command.invoke(context)
        sys.stdout.flush()
    except typer.Exit as done:
        sys.exit(done.exit_code)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        _silence_output()
    except (CrosswiseError, OSError) as error:
        _silence_output()
        _fail(2 if isinstance(error, UsageError) else 1, describe(error))
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer does not export its usage error
            raise
        _fail(2, f"{' '.join(error.format_message().split())} See crosswise --help.")
