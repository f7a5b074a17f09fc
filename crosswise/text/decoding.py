"""Bytes, as they arrive, into text and then into blocks of whole lines."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from crosswise.base.errors import CrosswiseError
from crosswise.text.encodings import SAMPLE_BYTES, as_meant, count_damage, detect_encoding, is_utf8

MAX_LINE = 10_000_000
_REMEDY = "save it as plain UTF-8 text, or name its encoding with --encoding, such as gb18030 or cp950"
_PLAIN = re.compile(rb"[\x01-\x7f]*")
_HEAD = 1024  # bytes that may hold a signature or a declared charset
_FEW = 8  # invalid bytes that text with no Chinese may hold


def line_too_long(place: str) -> CrosswiseError:
    return CrosswiseError(f"{place} is over the limit of {MAX_LINE:,} characters; add line breaks")


def _sample(first: bytes, rest: Iterator[bytes]) -> bytes:
    """Enough to tell the encoding. For UTF-8 a line will do, so that a pipe is answered at once."""
    sample = first
    while len(sample) < SAMPLE_BYTES and not (sample.endswith(b"\n") and is_utf8(sample)):
        if not (chunk := next(rest, b"")):
            break
        sample += chunk
    return sample


def _decoded(chunks: Iterator[bytes], name: str, given: str | None, errors: str) -> Iterator[str]:
    """Plain ASCII reads alike in every encoding that is detected, so the choice waits for other bytes."""
    detected = None
    for chunk in () if given else chunks:
        plain = _PLAIN.match(chunk).end()  # type: ignore[union-attr]
        if plain > _HEAD or plain == len(chunk):
            yield chunk[:plain].decode()
            chunk = chunk[plain:]
        if chunk:
            sample = _sample(chunk, chunks)
            detected, chunks = detect_encoding(sample, name, _REMEDY), chain([sample], chunks)
            break
    if not (encoding := given or detected):
        return
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    try:
        for chunk in chain(chunks, [b""]):
            yield as_meant(decoder.decode(chunk, final=not chunk), detected)
    except UnicodeDecodeError as error:
        error.encoding = encoding if error.encoding == "charmap" else error.encoding
        raise


def _unless_garbled(texts: Iterable[str], name: str) -> Iterator[str]:
    """Hold text back while most of it is replaced, and refuse it unless what follows is better."""
    held, replaced, intact, length = "", 0, 0, 0
    for text in texts:
        invalid, valid = count_damage(text)
        held, replaced, intact, length = held + text, replaced + invalid, intact + valid, length + len(text)
        if replaced <= intact or replaced <= min(_FEW, length // 4):
            yield held
            held = ""
        elif len(held) > SAMPLE_BYTES:
            break
    if held:
        raise CrosswiseError(
            f"{name}: --errors replace would replace most of the text, so it is in another encoding; "
            "name the right one with --encoding, such as gb18030, cp950 or utf-8"
        )


def decode(chunks: Iterator[bytes], name: str, encoding: str | None, errors: str) -> Iterator[str]:
    """Stretches of text, with their line ends as they are. With no `encoding`, it is detected."""
    texts = _decoded(chunks, name, encoding, errors)
    if errors == "replace":
        texts = _unless_garbled(texts, name)
    line, mark = 1, "\ufeff"
    try:
        for text in filter(None, texts):
            yield text.removeprefix(mark)
            line, mark = line + (text.count("\n") or text[:-1].count("\r")), ""
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            encoding = error.encoding
            before = error.object[: error.start].decode(encoding, "replace")
            line += before.count("\n") or before.count("\r")
        raise CrosswiseError(
            f"{name}: line {line}: invalid bytes for {encoding}; repair the file, "
            "name its encoding with --encoding, or pass --errors replace"
        ) from None


def line_blocks(texts: Iterable[str], name: str) -> Iterator[str]:
    """Blocks of whole lines, each ending in a line feed, as soon as they have arrived."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line, unfinished, waiting = 1, list[str](), 0
    for text in texts:
        if "\r" in text or newlines.getstate()[1]:  # looking is five times as quick as translating
            text = newlines.decode(text)
        end = text.rfind("\n") + 1
        if waiting + (text.find("\n") if end else len(text)) > MAX_LINE:
            raise line_too_long(f"{name}: line {line}")
        if end:
            yield "".join([*unfinished, text[:end]])
            line, unfinished, waiting = line + text.count("\n"), [], 0
        unfinished.append(text[end:])
        waiting += len(text) - end
    if newlines.decode("", final=True) or waiting:
        yield "".join([*unfinished, "\n"])
