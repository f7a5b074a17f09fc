"""The output formats. Each turns whole lines, which end in line feeds, into UTF-8."""

import json
from collections.abc import Iterator
from itertools import pairwise, starmap
from typing import NamedTuple

import msgspec
import numpy as np

from crosswise.base.arrays import Offsets
from crosswise.base.eras import ERAS
from crosswise.base.errors import CrosswiseError
from crosswise.files.job import Job
from crosswise.formats import page
from crosswise.kernel.strings import word_lists
from crosswise.kernel.writing import write_text, write_tokens
from crosswise.pipeline.analysis import EraSpan, era_spans
from crosswise.pipeline.pipeline import Reading

_TERMINAL_COLOURS = dict(zip(ERAS, (31, 33, 32, 34), strict=True))


class Piece(NamedTuple):
    """Some lines of an input."""

    name: str
    first_line: int
    text: str


class _Span(msgspec.Struct, gc=False):
    era: str
    start: int
    end: int
    confidence: float


class _Record(msgspec.Struct, gc=False):
    text: str
    tokens: msgspec.Raw
    eras: list[_Span]


def _line_ends(reading: Reading) -> Offsets:
    return np.flatnonzero(reading.codes == 10).astype(np.int32)


def _text(job: Job, piece: Piece) -> bytes:
    reading, starts, ends = job.segmenter.read(piece.text, job.mode)
    delimiter = np.frombuffer(job.delimiter.encode("utf-8", "surrogateescape"), np.uint8)
    return write_text(reading.codes, reading.kinds, starts, ends, delimiter).tobytes()


def _jsonl(job: Job, piece: Piece) -> bytes:
    reading, starts, ends = job.segmenter.read(piece.text, job.mode)
    line_ends = _line_ends(reading)
    tokens, stops = write_tokens(reading.codes, reading.kinds, starts, ends, line_ends)
    spans, view = era_spans(reading, job.segmenter.model.config, line_ends), tokens.data
    lines = zip(piece.text.split("\n"), pairwise([0, *stops.tolist()]), spans, strict=False)
    records = [
        _Record(line, msgspec.Raw(view[start:stop]), list(starmap(_Span, eras)))
        for line, (start, stop), eras in lines
    ]
    return msgspec.json.Encoder().encode_lines(records)


def _runs(job: Job, text: str, mode: str) -> Iterator[list[tuple[EraSpan, list[str]]]]:
    """For each line, its era spans, each with the words and whitespace that start in it."""
    reading, starts, ends = job.segmenter.read(text, mode)
    line_ends = _line_ends(reading)
    lines = word_lists(text, reading.codes, starts, ends, line_ends)
    line_starts = np.append(0, line_ends[:-1] + 1).tolist()
    spans = era_spans(reading, job.segmenter.model.config, line_ends)
    for words, eras, line_start in zip(lines, spans, line_starts, strict=True):
        edges = np.searchsorted(
            starts, np.array([line_start + span.start for span in eras], np.int32)
        ).tolist()
        parts = pairwise([*(edge - edges[0] for edge in edges), len(words)])
        yield [(span, words[first:last]) for span, (first, last) in zip(eras, parts, strict=True)]


def _coloured(job: Job, piece: Piece) -> bytes:
    lines = [
        job.delimiter.join(
            f"\x1b[{_TERMINAL_COLOURS[span.era]}m{shown}\x1b[0m"
            for span, words in runs
            if (shown := job.delimiter.join(word for word in words if not word.isspace()))
        )
        for runs in _runs(job, piece.text, job.mode)
    ]
    return "\n".join([*lines, ""]).encode("utf-8", "surrogateescape")


def _html(job: Job, piece: Piece) -> bytes:
    return "".join(map(page.paragraph, _runs(job, piece.text, "default"))).encode()


def _conllu(job: Job, piece: Piece) -> bytes:
    rows = []
    for number, runs in enumerate(_runs(job, piece.text, "default"), piece.first_line):
        tokens = [(word, span.era) for span, words in runs for word in words]
        if not (text := " ".join("".join(word for word, _ in tokens).split())):
            continue  # CoNLL-U has no empty sentence
        rows.append(f"# sent_id = {number}\n# text = {text}\n")
        followed = zip(tokens, [*(word.isspace() for word, _ in tokens[1:]), True], strict=True)
        words_only = (entry for entry in followed if not entry[0][0].isspace())
        for at, ((word, era), spaced) in enumerate(words_only, 1):
            misc = f"Era={era}" if spaced else f"Era={era}|SpaceAfter=No"
            rows.append(f"{at}\t{' '.join(word.split())}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n")
        rows.append("\n")
    return "".join(rows).encode()


def _field_of(line: str, field: str, place: str) -> str:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        raise CrosswiseError(f"{place}: not JSON ({cause}); --field needs one object a line") from None
    if not isinstance(record, dict):
        raise CrosswiseError(f"{place}: not a JSON object; --field needs one object a line")
    if not isinstance(value := record.get(field), str):
        problem = "is not a string" if field in record else "is missing"
        raise CrosswiseError(f"{place}: the field {field!r} {problem}; check --field and the line")
    if "words" in record:
        raise CrosswiseError(f"{place}: the field 'words' exists, and would be lost; rename it")
    return value


def _with_words(job: Job, piece: Piece) -> bytes:
    """Each object is extended as text, so that its other fields stay exactly as they were."""
    lines = [line.strip() for line in piece.text.split("\n")[:-1]]
    numbered = [(number, line) for number, line in enumerate(lines, piece.first_line) if line]
    texts = [_field_of(line, str(job.field), f"{piece.name}: line {number}") for number, line in numbered]
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for (number, line), tokens in zip(numbered, job.segmenter.cut_batch(texts, job.mode), strict=True):
        words = encode([token for token in tokens if not token.isspace()])
        lines[number - piece.first_line] = f'{line[:-1]}, "words": {words}}}'
    return "\n".join([*lines, ""]).encode("utf-8", "backslashreplace")  # JSON's escape for a surrogate


def render(job: Job, piece: Piece) -> bytes:
    if job.field is not None:
        return _with_words(job, piece)
    plain = _coloured if job.colour else _text
    return {"text": plain, "jsonl": _jsonl, "conllu": _conllu, "html": _html}[job.format](job, piece)


def frame(job: Job) -> tuple[bytes, bytes]:
    """What comes before the first line of an output, and after the last."""
    return (page.HEAD.encode(), page.FOOT.encode()) if job.format == "html" else (b"", b"")
