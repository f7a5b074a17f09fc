"""What the tagger sees of each word. Training and tagging both get it here."""

from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import Array, Codes, Index, Offsets
from crosswise.kernel.jit import compiled, helper
from crosswise.model.tagger import PEOPLE, TaggerModel
from crosswise.tables import tagger as layout
from crosswise.text.codes import to_codes

EDGE, UNKNOWN = 0, -1  # word numbers
# A line's words, with REACH edges on each side of it, are rows with these columns.
TOKEN, NUMBER, KIND, ECHO = range(4)

_PROBES, _BITS_PER_ENTRY = 5, 8
_RARE = 8000  # words from this number on may be names
_MEMORY, _ECHO_BITS = 96, 10  # how many words back an echo carries, and the slots that hold them
_MIX = np.uint64(0x9E3779B97F4A7C15)
_32 = np.uint64(32)


class Speller(NamedTuple):
    """`WordKnowledge`, ready for looking up."""

    character_of: Array
    slots: Array  # an open hash table: the upper half of a word's key, over its number plus one
    listed: Array
    lexicons: int
    people: int  # the number of that lexicon, or -1
    ages: Array  # by cell
    first_habit_row: int
    first_word_row: int


@helper
def _extend(key: Index, number: Index) -> Index:
    key = (key ^ np.uint64(number)) * _MIX
    return key ^ key >> _32


@helper
def _key(codes: Codes, start: Index, end: Index, character_of: Array) -> tuple[Index, int]:
    """A hash of a word's folded characters, and its kind."""
    key, han, letters, digits = _MIX, False, False, False
    for i in range(start, end):
        character = character_of[codes[np.uint64(i)]]
        key = _extend(key, character)
        han |= character >= layout.UNKNOWN_HAN
        letters |= character == layout.LETTER
        digits |= character == layout.DIGIT
    if han:
        return key, layout.MIXED if letters | digits else layout.HAN
    return key, layout.LATIN if letters else layout.NUMBER if digits else layout.MARKS


@helper
def _slot(key: Index, slots: Array) -> Index:
    """Where a word is, or the empty place where it would be."""
    mask = np.uint64(len(slots) - 1)
    at = key & mask
    while slots[at] and slots[at] >> _32 != key >> _32:
        at = (at + np.uint64(1)) & mask
    return at


@helper
def _bit(key: Index, lexicon: int, probe: int, listed: Array) -> tuple[Index, Index]:
    bit = (_extend(key, 1 + lexicon * _PROBES + probe) >> _32) * np.uint64(8 * len(listed)) >> _32
    return bit >> np.uint64(3), np.uint8(1 << (bit & np.uint64(7)))


@helper
def _is_listed(key: Index, lexicon: int, listed: Array) -> bool:
    found = True
    for probe in range(_PROBES):  # without a branch, the fetches overlap
        byte, bit = _bit(key, lexicon, probe, listed)
        found &= listed[byte] & bit != 0
    return found


@compiled
def keys_and_kinds(codes: Codes, bounds: Offsets, character_of: Array) -> tuple[Array, Array]:
    keys, kinds = np.empty(len(bounds) - 1, np.uint64), np.empty(len(bounds) - 1, np.uint8)
    for word in range(len(keys)):
        keys[word], kinds[word] = _key(codes, bounds[word], bounds[word + 1], character_of)
    return keys, kinds


@compiled
def _fill_slots(keys: Array, slots: Array) -> None:
    for number in range(len(keys)):
        at = _slot(keys[number], slots)
        if not slots[at]:
            slots[at] = keys[number] >> _32 << _32 | np.uint64(number + 1)


@compiled
def _fill_filter(keys: Array, lexicon: int, listed: Array) -> None:
    for key in keys:
        for probe in range(_PROBES):
            byte, bit = _bit(key, lexicon, probe, listed)
            listed[byte] |= bit


def laid_out(words: list[str]) -> tuple[Codes, Offsets]:
    """Words end to end, and their boundaries."""
    bounds = np.zeros(len(words) + 1, np.int32)
    np.cumsum(np.fromiter(map(len, words), np.int32, len(words)), out=bounds[1:])
    return to_codes("".join(words)), bounds


def bloom_filter(lexicons: list[list[str]], character_of: Array) -> Array:
    keys = [np.unique(keys_and_kinds(*laid_out(words), character_of)[0]) for words in lexicons]
    listed = np.zeros(1 + sum(map(len, keys)) * _BITS_PER_ENTRY // 8, np.uint8)
    for lexicon, own in enumerate(keys):
        _fill_filter(own, lexicon, listed)
    return listed


def make_speller(model: TaggerModel) -> Speller:
    (character_of, words, listed), lexicons = model.knowledge, model.config.lexicons
    slots = np.zeros(1 << (3 * len(words) // 2).bit_length(), np.uint64)
    _fill_slots(keys_and_kinds(*laid_out(words), character_of)[0], slots)
    people = lexicons.index(PEOPLE) if PEOPLE in lexicons else -1
    rows = layout.first_habit_row(model), layout.first_word_row(model)
    return Speller(character_of, slots, listed, len(lexicons), people, layout.cell_ages(model.config), *rows)


@compiled
def read_words(codes: Codes, bounds: Offsets, speller: Speller) -> Array:
    """A row for each word, and for the edges around each line. Whitespace is left out."""
    character_of, slots = speller.character_of, speller.slots
    breaks = 2
    for token in range(1, len(bounds)):
        breaks += character_of[codes[bounds[token] - 1]] == layout.BREAK
    words = np.zeros((len(bounds) + layout.REACH * breaks, 4), np.int32)
    keys = np.empty(len(words), np.uint64)
    size = layout.REACH
    for token in range(len(bounds) - 1):
        start, end = bounds[token], bounds[token + 1]
        if character_of[codes[end - 1]] == layout.BREAK:
            size += layout.REACH
        elif character_of[codes[start]] != layout.SPACE or end - start > 1:
            keys[size], words[size, KIND] = _key(codes, start, end, character_of)
            words[size, TOKEN], words[size, NUMBER] = token, UNKNOWN
            size += 1
    for at in range(size):
        if words[at, NUMBER] != EDGE:
            words[at, NUMBER] = np.int32(slots[_slot(keys[at], slots)] & np.uint64(0xFFFFFFFF)) - 1
    _hear_echoes(codes, bounds, words[:size], keys, speller)
    return words[: size + layout.REACH]


@helper
def _hear_echoes(codes: Codes, bounds: Offsets, words: Array, keys: Array, speller: Speller) -> None:
    """Histories name a person once in full, and from then on by the given name alone."""
    shift, slots = np.uint64(64 - _ECHO_BITS), 1 << _ECHO_BITS
    latest, tails = np.zeros(slots, np.int32), np.zeros(slots, np.int32)
    tail_keys = np.empty(len(words), np.uint64)
    line = 0
    for at in range(len(words)):
        number, key = words[at, NUMBER], keys[at]
        if number == EDGE:
            line = at
        if words[at, KIND] != layout.HAN:
            continue
        horizon = max(line, at - _MEMORY)
        before = latest[key >> shift]
        latest[key >> shift] = at
        if before > horizon and keys[before] == key:
            words[at, ECHO] |= layout.RECURS
            words[before, ECHO] |= layout.RECURS
        whole = tails[key >> shift]
        if whole > horizon and tail_keys[whole] == key:
            is_person = speller.people >= 0 and _is_listed(keys[whole], speller.people, speller.listed)
            words[at, ECHO] |= layout.ENDS_PERSON if is_person else layout.ENDS_RARE_WORD
        if number == UNKNOWN or number >= _RARE:
            start, end = bounds[words[at, TOKEN]], bounds[words[at, TOKEN] + 1]
            if 2 <= end - start <= 4:
                tail_keys[at] = _key(codes, max(start + 1, end - 2), end, speller.character_of)[0]
                tails[tail_keys[at] >> shift] = at


@helper
def spell(
    codes: Codes, start: Index, end: Index, number: int, cell: int, speller: Speller, rows: Array
) -> None:
    """Write the rows of a word's features."""
    if number == EDGE:
        rows[:] = layout.CHARACTER_ROWS + layout.BREAK
        return
    character_of, length = speller.character_of, end - start
    key, kind = _key(codes, start, end, character_of)
    first, last = character_of[codes[start]], character_of[codes[end - 1]]
    second = character_of[codes[start + 1]] if length > 1 else layout.NOTHING
    inner = character_of[codes[end - 2]] if length > 1 else layout.NOTHING
    repeats = (first == second) + 2 * (inner == last) if kind == layout.HAN else 0
    shape = (kind * layout.LENGTHS + min(length, layout.LENGTHS) - 1) * layout.REPEATS + repeats
    lists = 0
    for lexicon in range(speller.lexicons if length > 1 else 0):
        lists |= _is_listed(key, lexicon, speller.listed) << lexicon
    rows[layout.WORD] = 0 if number == UNKNOWN else speller.first_word_row + number
    rows[layout.FIRST], rows[layout.LAST] = layout.CHARACTER_ROWS + first, layout.CHARACTER_ROWS + last
    rows[layout.INNER] = layout.CHARACTER_ROWS + inner if length > 2 else 0
    if 0 <= number < layout.COMMON:
        rows[layout.INNER] = speller.first_habit_row + cell * layout.COMMON + number
    rows[layout.SHAPE] = layout.SHAPE_ROWS + speller.ages[cell] * layout.SHAPES + shape
    rows[layout.LISTS] = layout.LIST_ROWS + lists


@compiled
def feature_rows(codes: Codes, bounds: Offsets, words: Array, cells: Array, speller: Speller) -> Array:
    """The features of what `read_words` gave. `cells` has an item for each token."""
    rows = np.empty((len(words), layout.FEATURES), np.int32)
    for at in range(len(words)):
        token = words[at, TOKEN]
        spell(codes, bounds[token], bounds[token + 1], words[at, NUMBER], cells[token], speller, rows[at])
    return rows
