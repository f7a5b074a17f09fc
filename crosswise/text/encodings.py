"""Which encoding some bytes are in. Where that is not clear, the user is asked."""

import codecs

from crosswise.base.errors import CrosswiseError, UsageError
from crosswise.base.forking import STARTING

SAMPLE_BYTES = 1 << 18
REPLACEMENT = "\ufffd"
BIG5 = "big5hkscs"
_CLEAR = 0.02  # chardet's confidence in the wrong one of GB18030 and Big5 is about 0.01
_ENOUGH = 64  # bytes of Chinese; on fewer, chardet is unsure even of the right encoding
_BIG5_EURO = b"\xa3\xe1"  # which its Big5 lacks, leaving only the wrong one
# Marks that Python's Big5-HKSCS reads otherwise than Windows and browsers do.
_BIG5_MARKS = tuple(zip("•､‾∼♁☉¥¢£", "‧﹑¯～⊕⊙￥￠￡", strict=True))


def check_encoding(name: str) -> str:
    try:
        b" ".decode(name, "ignore")
    except LookupError:
        raise UsageError(f"unknown encoding {name!r}; try utf-8, gb18030 or cp950") from None
    return name


def count_damage(text: str) -> tuple[int, int]:
    """How many characters were replaced, and how many others are not ASCII."""
    replaced = text.count(REPLACEMENT)
    return replaced, len(text) - len(text.encode("ascii", "ignore")) - replaced


def is_utf8(sample: bytes) -> bool:
    """True despite a few invalid bytes. Read as UTF-8, other encodings are mostly invalid."""
    replaced, intact = count_damage(codecs.utf_8_decode(sample, "replace", False)[0])
    return 2 * replaced <= intact


def _least_confidence(sample: bytes) -> float:
    wide = len(sample) - len(sample.decode("ascii", "ignore"))
    return _CLEAR * wide / _ENOUGH if 0 < wide < _ENOUGH and _BIG5_EURO not in sample else _CLEAR


def detect_encoding(sample: bytes, name: str, remedy: str) -> str:
    if (utf8 := is_utf8(sample)) and b"\0" not in sample:  # chardet would take longer than the cutting
        return "utf-8"
    with STARTING:  # it loads its models on first use
        import chardet

        found = chardet.detect(
            sample,
            max_bytes=SAMPLE_BYTES,
            include_encodings=["utf-8", "utf-8-sig", "utf-16", "gb18030", BIG5],
            no_match_encoding=None,
            compat_names=False,
        )
    encoding, confidence = found["encoding"], found["confidence"]
    if encoding is None and confidence:
        raise CrosswiseError(f"{name}: this is a binary file, not text; {remedy}")
    if utf8:  # the decoder will name the line of any invalid byte
        return "utf-8"
    if encoding and confidence >= _least_confidence(sample):
        return encoding
    raise CrosswiseError(
        f"{name}: the encoding is unclear: the text is too short to tell, has invalid bytes, "
        f"or is not UTF-8, GB18030, Big5 or UTF-16; {remedy}"
    )


def as_meant(text: str, detected: str | None) -> str:
    if detected == BIG5:
        for read, meant in _BIG5_MARKS:
            text = text.replace(read, meant)
    return text
