"""The People's Daily tags as those of Universal Dependencies."""

_GROUPS = {
    "ADJ": "a ag b bg z",
    "ADP": "p",
    "ADV": "d dg ad vd",
    "CCONJ": "c",
    "INTJ": "e o",
    "NOUN": "n ng an vn f s t tg q",
    "NUM": "m mg",
    "PART": "u y yg h k",
    "PRON": "r rg",
    "PROPN": "nr ns nt nz j",
    "PUNCT": "w",
    "VERB": "v vg i l",
    "X": "nx x eng",
}
_UNIVERSAL = {tag: upos for upos, tags in _GROUPS.items() for tag in (upos, *tags.split())}
_UNIVERSAL |= {upos: upos for upos in ("AUX", "DET", "SCONJ", "SYM")}


def universal_tag(tag: str) -> str:
    """UPOS for one of our tags, or for one that refines it as jieba's `nrt` and `uj` do. Any other is X."""
    return _UNIVERSAL.get(tag) or _UNIVERSAL.get(tag[:2]) or _UNIVERSAL.get(tag[:1]) or "X"
