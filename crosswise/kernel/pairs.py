"""Words with their tags as Python objects, made without running Python."""

from typing import Any

import numpy as np

from crosswise.base.arrays import Offsets
from crosswise.kernel.jit import compiled_with_gil
from crosswise.kernel.objects import (
    Address,
    address_of,
    as_result,
    get_item,
    incref,
    new_instance,
    set_item,
    untrack,
    words_at,
)
from crosswise.kernel.short import Setup, read_codes, short_codes
from crosswise.kernel.strings import word_keys, word_list
from crosswise.kernel.tagger import RoutedTagger, tag_words

_HEADER = object.__basicsize__


@compiled_with_gil
def _pair_up(kind: Address, words: Address, names: Address, numbers: Offsets) -> None:
    for at in range(len(numbers)):
        pair = new_instance(kind, 0)
        if not pair:
            raise MemoryError
        untrack(pair)  # two strings make no cycle, so the collector need not visit them
        slots = words_at(pair + _HEADER)
        slots[0], slots[1] = get_item(names, numbers[np.uint64(at)]), get_item(words, at)
        incref(slots[0])
        incref(slots[1])
        set_item(words, at, pair)


def pair_up(kind: type, words: list[Any], names: list[str], numbers: Offsets) -> list[Any]:
    """Turn each word into a `kind`, whose two slots, sorted by name, must be the tag's and the word's."""
    _pair_up(id(kind), id(words), id(names), numbers)
    return words


@compiled_with_gil
def pair_short(
    setup: Setup, tagger: RoutedTagger, kind: Address, names: Address, text: Any, kept: Address
) -> Any:
    """The same from a short text, in one call, or None."""
    codes = short_codes(setup, address_of(text))
    if not len(codes):
        return as_result(0)
    _, _, _, _, eras, _, bounds = read_codes(setup, codes)
    numbers, starts, ends = tag_words(tagger, codes, bounds, eras), bounds[:-1], bounds[1:]
    words = word_list(
        address_of(text), word_keys(codes, starts, ends, kept), starts, ends, 0, len(starts), kept
    )
    _pair_up(kind, words, names, numbers)
    return as_result(words)
