"""Deriving the kernel's tables from a model. They are no part of the model's format."""

import numpy as np

from crosswise.base.arrays import Array
from crosswise.base.cache import Arrays
from crosswise.model.model import Model
from crosswise.tables.entries import build_entries
from crosswise.tables.layout import TextTables
from crosswise.tables.network import network_tables
from crosswise.text.codes import CODE_POINTS, to_codes
from crosswise.text.kinds import kind_table

_CASED = 0x20000  # no letter from here on has a case


def _script_table(model: Model) -> Array:
    """Each code point as a user's words are matched: one script, glyph form, letter case and space."""
    table = np.arange(CODE_POINTS, dtype=np.uint32)
    capitals = [c for c in map(chr, range(_CASED)) if c.lower() != c]
    table[to_codes("".join(capitals))] = to_codes("".join(c.lower()[0] for c in capitals))
    table[ord("ς")] = ord("σ")
    table[to_codes("\xa0\u2009\u202f\u3000")] = ord(" ")
    return table[model.folding.script_table]


def derive_tables(model: Model, *, network: bool) -> Arrays:
    """By name, the fields of `TextTables`, and if asked those of `NetworkTables`."""
    entries = build_entries(model)
    text = TextTables(
        id_of=model.vocabulary.character_ids,
        kind_of=kind_table(model.config.pauses_apart),
        script_of=_script_table(model),
        nodes=entries.nodes,
        levels=entries.levels,
        standing=np.ascontiguousarray(entries.standing),
    )
    return text._asdict() | (network_tables(model, entries)._asdict() if network else {})
