"""The error that bad input raises."""

from collections.abc import Collection
from importlib.util import find_spec

EXTRAS = {
    "train": ("torch", "torchcrf", "transformers", "matplotlib"),
    "cluster": ("distributed",),
}


class CrosswiseError(ValueError):
    """Bad input. The message is one line with the cause and the remedy."""


class UsageError(CrosswiseError):
    """A wrong call, such as an unknown era, rather than a bad file."""


class FailedInputs(CrosswiseError):
    """Some inputs were bad, and the rest were done. The arguments are a message for each."""


def check_choice(option: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise UsageError(f"unknown {option} {value!r}; choose one of {', '.join(choices)}")


def require_extra(extra: str, purpose: str) -> None:
    """Say how to install an optional extra if `purpose` needs it and it is missing."""
    for module in EXTRAS[extra]:
        if find_spec(module) is None:
            raise CrosswiseError(
                f"{purpose} needs {module}, which is not installed; "
                f"in a checkout of crosswise, run: pip install '.[{extra}]'"
            )


def describe(error: BaseException) -> str:
    """One line for an error, naming the file where the system refused one."""
    if isinstance(error, FileNotFoundError):
        return f"{error.filename}: no such file or folder; check the path"
    if isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror.lower()}"
    return " ".join(str(error).splitlines())
