"""The command line: its commands, and how errors become messages and exit statuses."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from crosswise.base.errors import CrosswiseError, FailedInputs, UsageError, describe
from crosswise.base.streams import abandon_output, prepare_standard_streams, report
from crosswise.commands.groups import with_groups
from crosswise.commands.options import VERSION_HELP, show_version

# Each command's module and function, in `commands`.
_READING = {
    name: f"{name}:{name}" for name in ("segment", "punctuate", "discover", "review", "count", "keywords")
}
COMMANDS = _READING | {
    "build-dict": "build_dict:build_dict",
    "train": "train:train",
    "eval": "evaluate:evaluate",
    "train-tagger": "parts:train_tagger",
    "build-idf": "parts:build_idf",
    "attach": "parts:attach",
    "train-punctuator": "punctuate:train_punctuator",
    "eval-punctuator": "punctuate:eval_punctuator",
    "pretrain": "train:pretrain",
    "experiments": "experiments:experiments",
}


def _options(
    version: Annotated[
        bool, typer.Option("-V", "--version", callback=lambda wanted: show_version(wanted), help=VERSION_HELP)
    ] = False,
) -> None:
    pass


def build_app(names: Iterable[str] = COMMANDS) -> typer.Typer:
    """Typer is slow to prepare a command's options, so a run asks only for its own."""
    app = typer.Typer(
        help="Split Chinese text of any era into words.",
        callback=_options,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in names:
        module, function = COMMANDS[name].split(":")
        app.command(name)(with_groups(getattr(import_module(f"crosswise.commands.{module}"), function)))
    return app


def _tune_for_reading() -> None:
    """Settings for the whole process, which the library must leave to its caller."""
    gc.set_threshold(500_000)  # imports and readers make many objects, and few cycles
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our workers have the cores
    bytes(30 << 20)  # once glibc has freed such a block, it keeps each piece's memory for the next


def _fail(status: int, *messages: str) -> NoReturn:
    for message in messages:
        report(message)
    sys.exit(status)


def main() -> None:
    prepare_standard_streams()
    # As an exception, so that unfinished files are removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    arguments = sys.argv[1:] or ["--help"]
    if arguments[0] in _READING:
        _tune_for_reading()
    try:
        command = typer.main.get_command(build_app(arguments[:1] if arguments[0] in COMMANDS else COMMANDS))
        with command.make_context("crosswise", arguments) as context:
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
