"""The input's own records, with their words added."""

import json
from collections.abc import Iterable

from crosswise.formats.pieces import Records

WORDS_FIELD = "words"


def write(records: Records, tokens: Iterable[list[str]]) -> bytes:
    """Each object is extended as text, so that its other fields stay exactly as they were."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    lines = [
        line and f'{line[:-1]}, "{WORDS_FIELD}": {encode([word for word in words if not word.isspace()])}}}'
        for line, words in zip(records.written, tokens, strict=True)
    ]
    return "\n".join([*lines, ""]).encode("utf-8", "backslashreplace")  # JSON's escape for a surrogate
