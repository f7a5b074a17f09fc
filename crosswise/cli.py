"""The command line: its commands, and how errors become messages and exit statuses."""

import signal
import sys
from collections.abc import Callable
from typing import Annotated, NoReturn

import typer

from crosswise.base.errors import CrosswiseError, FailedInputs, UsageError, describe
from crosswise.base.streams import abandon_output, prepare_standard_streams, report
from crosswise.commands.build_dict import build_dict
from crosswise.commands.count import count
from crosswise.commands.discover import discover
from crosswise.commands.evaluate import evaluate
from crosswise.commands.experiments import experiments
from crosswise.commands.groups import with_groups
from crosswise.commands.keywords import keywords
from crosswise.commands.options import VERSION_HELP, show_version
from crosswise.commands.parts import attach, build_idf, train_tagger
from crosswise.commands.punctuate import eval_punctuator, punctuate, train_punctuator
from crosswise.commands.review import review
from crosswise.commands.segment import segment
from crosswise.commands.train import pretrain, train

COMMANDS: dict[str, Callable[..., None]] = {
    "segment": segment,
    "punctuate": punctuate,
    "discover": discover,
    "review": review,
    "count": count,
    "keywords": keywords,
    "build-dict": build_dict,
    "train": train,
    "eval": evaluate,
    "train-tagger": train_tagger,
    "build-idf": build_idf,
    "attach": attach,
    "train-punctuator": train_punctuator,
    "eval-punctuator": eval_punctuator,
    "pretrain": pretrain,
    "experiments": experiments,
}

app = typer.Typer(
    help="Split Chinese text of any era into words.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for name, command in COMMANDS.items():
    app.command(name)(with_groups(command))


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("-V", "--version", callback=lambda wanted: show_version(wanted), help=VERSION_HELP)
    ] = False,
) -> None:
    pass


def _fail(status: int, *messages: str) -> NoReturn:
    for message in messages:
        report(message)
    sys.exit(status)


def main() -> None:
    prepare_standard_streams()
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
        abandon_output()
    except FailedInputs as failed:
        _fail(1, *failed.args)
    except (CrosswiseError, OSError) as error:
        abandon_output()
        _fail(2 if isinstance(error, UsageError) else 1, describe(error))
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer does not export its usage error
            raise
        _fail(2, f"{' '.join(error.format_message().split())} See crosswise --help.")
