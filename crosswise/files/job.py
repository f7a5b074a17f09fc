"""What a command does with each input."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path

from crosswise import __version__
from crosswise.base.cache import SOURCE_DIGEST
from crosswise.formats.pieces import Piece
from crosswise.formats.readers import InputOptions


class Job(ABC):
    """Turns pieces into bytes. It is shared by threads, and pickled for other processes."""

    input: InputOptions
    head = foot = b""  # around each output
    suffix = ".txt"  # of a folder's outputs; records keep their own
    single = False  # whether an output can hold only one input
    added: Sequence[str] = ()  # the fields that records gain, so none may have them yet
    protected: Sequence[Path] = ()  # files that it reads besides the inputs, which no output may replace
    threaded = True  # not with torch, which has threads of its own and does not survive a fork

    @abstractmethod
    def render(self, piece: Piece) -> bytes: ...

    @abstractmethod
    def settings(self) -> object:
        """All else that decides the output, such as options and the model, as data with a stable repr."""

    def prepare(self) -> None:  # noqa: B027
        """Load now what every worker will need."""

    def link(self, pieces: Iterable[Piece]) -> Iterable[Piece]:
        """See the pieces in order, before they are rendered in any order."""
        return pieces

    def fingerprint(self, input: InputOptions) -> str:
        described = __version__, SOURCE_DIGEST, type(self).__name__, input, self.settings()
        return hashlib.sha256(ascii(described).encode()).hexdigest()[:16]
