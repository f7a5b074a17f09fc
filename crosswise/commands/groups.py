"""Groups of options that a command takes as one parameter."""

import inspect
import logging
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from crosswise.commands.options import Device, Engine, Model, Quiet, utf8

if TYPE_CHECKING:
    from crosswise.files.inputs import Document
    from crosswise.files.job import Job
    from crosswise.formats.readers import InputOptions
    from crosswise.segmenter import Segmenter

_INPUTS = "Files or folders; none or - is standard input."
_FORM = "text, jsonl, json, csv, tsv, xml or kanripo. By default the suffix decides."
_OVERWRITE = "In a folder, also replace files that crosswise did not write, or that were edited since."


@dataclass(frozen=True)
class Inputs:
    """What to read, and how."""

    names: Annotated[list[str] | None, Argument(metavar="[INPUT]...", help=_INPUTS, show_default=False)] = (
        None
    )
    form: Annotated[str | None, Option("--input", metavar="FORM", help=_FORM)] = None
    field: Annotated[str | None, Option(callback=utf8, help="The field or column with the text.")] = None
    unwrap: Annotated[bool, Option("--unwrap", help="Join hard-wrapped lines into paragraphs.")] = False
    encoding: Annotated[str | None, Option(help="The input's, if it cannot be detected.")] = None
    errors: Annotated[str, Option(metavar="strict|replace", help="What to do with invalid bytes.")] = "strict"

    def options(self) -> InputOptions:
        from crosswise.formats.readers import InputOptions

        return InputOptions(
            self.form and self.form.lower(), self.field, self.unwrap, self.encoding, self.errors
        )

    def documents(self) -> list[Document]:
        from crosswise.files.inputs import list_documents

        return list_documents(self.names or (), self.options())


@dataclass(frozen=True)
class Cutting:
    """How to cut."""

    era: Annotated[str, Option(callback=utf8, help="auto, ancient, middle, near-ancient or modern.")] = "auto"
    standard: Annotated[str | None, Option(help="Another convention: msr, pku or evahan.")] = None
    user_dict: Annotated[
        list[Path] | None, Option("-u", "--user-dict", help="Words to prefer. Repeatable.")
    ] = None
    force_dict: Annotated[list[Path] | None, Option(help="Words that always win. Repeatable.")] = None
    no_context: Annotated[bool, Option("--no-context", help="Judge each line's era by itself.")] = False
    model: Model = None
    device: Device = "cpu"
    engine: Engine = "auto"

    @property
    def dictionaries(self) -> Sequence[Path]:
        return [*(self.user_dict or ()), *(self.force_dict or ())]

    def segmenter(self) -> Segmenter:
        from crosswise.segmenter import Segmenter

        return Segmenter(
            self.model,
            self.era,
            self.standard,
            self.user_dict,
            force_dict=self.force_dict,
            context=not self.no_context,
            engine=self.engine,
            device=self.device,
        )


@dataclass(frozen=True)
class Outputs:
    """Where a command that writes an output for each input puts them, and who does the work."""

    output: Annotated[
        str | None, Option("-o", "--output", help="A file, or a folder that mirrors the input.")
    ] = None
    overwrite: Annotated[bool, Option("--overwrite", help=_OVERWRITE)] = False
    workers: Annotated[int | None, Option("-j", "--workers", min=1, help="Cores to use.")] = None
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler.")] = None
    wait: Annotated[int, Option(metavar="SECONDS", min=0, help="For a cluster that has no workers.")] = 30
    quiet: Quiet = False

    def run(self, job: Job, inputs: Inputs) -> None:
        from crosswise.files.run import Destination, run_job

        if sys.stderr.isatty() and not self.quiet:
            logging.basicConfig(format="crosswise: %(message)s")
            logging.getLogger("crosswise").setLevel(logging.INFO)
        run_job(job, inputs.names or (), Destination(**vars(self)))


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer must see it: with each group's fields as parameters of its own."""
    groups: dict[str, Any] = {}
    parameters: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        if isinstance(group := parameter.annotation, type) and is_dataclass(group):
            groups[name] = group
            parameters += inspect.signature(group).parameters.values()
        else:
            parameters.append(parameter)

    @wraps(command)
    def expanded(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    by_keyword = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    expanded.__signature__ = inspect.Signature(by_keyword)  # type: ignore[attr-defined]
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return expanded
