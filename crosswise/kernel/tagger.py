"""The tagger's forward pass, in integers. Its twin is `network/tagger.py`."""

from typing import Any, NamedTuple

import numpy as np

from crosswise.base.arrays import Array, Codes, Index, Offsets
from crosswise.kernel.binding import bind
from crosswise.kernel.integers import accumulate, activated, as_bytes, in_order, leader, positive
from crosswise.kernel.jit import compiled, helper
from crosswise.kernel.vectors import as_int16, load, prefetch, store
from crosswise.kernel.word_features import (
    ECHO,
    EDGE,
    KIND,
    NUMBER,
    TOKEN,
    UNKNOWN,
    Speller,
    make_speller,
    read_words,
    spell,
)
from crosswise.model.tagger import SPACE_TAG, TaggerModel
from crosswise.tables.tagger import (
    COMMON,
    DEEP_WIDTH,
    ECHOES,
    EMBEDDING_WIDTH,
    FEATURES,
    REACH,
    WIDTH,
    WINDOW,
    WORD_WIDTH,
    Layer,
    TaggerTables,
    derive_tagger_tables,
)

_RING, _AHEAD = 8, 6
_INPUTS = FEATURES * EMBEDDING_WIDTH
_STATE, _EMBEDDING = (0,) * (WIDTH // 4), (0,) * (EMBEDDING_WIDTH // 4)


class RoutedTagger(NamedTuple):
    speller: Speller
    tables: TaggerTables
    kept: Array  # int8 [places, WINDOW, WIDTH]: what a known word says of each word in its window
    is_kept: Array
    route: Array  # each era's cell


class _Scratch(NamedTuple):
    rows: Array
    inputs: Array
    meaning: Array
    said: Array
    sums: Array  # a ring: the states that are still being added up
    states: Array  # a ring: those that are finished
    deep: Array


@helper
def _scratch() -> _Scratch:
    return _Scratch(
        np.empty(FEATURES, np.int32),
        np.empty(_INPUTS, np.int16),
        np.empty(WORD_WIDTH, np.int16),
        np.empty(WINDOW * WIDTH, np.int8),
        np.zeros(_RING * WIDTH, np.int16),
        np.zeros(_RING * WIDTH, np.int16),
        np.empty(DEEP_WIDTH, np.int16),
    )


@helper
def _encode(tables: TaggerTables, scratch: _Scratch) -> None:
    """From the features in `scratch.rows`, write what a word says of each word in its window."""
    for feature in range(FEATURES):
        store(scratch.inputs, feature, as_int16(load(tables.embeddings, scratch.rows[feature], _EMBEDDING)))
    for block in range(WORD_WIDTH // WIDTH):
        sums = load(tables.word.biases, block, _STATE)
        sums = accumulate(sums, scratch.inputs, 0, _INPUTS, tables.word.weights, block * _INPUTS)
        store(scratch.meaning, block, activated(sums))
    for block in range(WINDOW):
        sums = load(tables.spread.biases, block, _STATE)
        sums = accumulate(sums, scratch.meaning, 0, WORD_WIDTH, tables.spread.weights, block * WORD_WIDTH)
        store(scratch.said, block, as_bytes(sums))


@helper
def _tell(said: Array, place: Index, at: Index, sums: Array) -> None:
    for part in range(WINDOW):
        slot = (at + part - REACH) & (_RING - 1)
        told = as_int16(load(said, place * WINDOW + part, _STATE))
        store(sums, slot, told if part == WINDOW - 1 else told + load(sums, slot, _STATE))


@helper
def _decide(at: Index, cell: Index, tables: TaggerTables, scratch: _Scratch) -> int:
    scores = load(tables.quick.biases, cell, tables.lanes)
    scores = accumulate(scores, scratch.states, (at & (_RING - 1)) * WIDTH, WIDTH, tables.quick.weights, 0)
    tag, lead = leader(scores)
    if lead >= tables.margin:
        return tag
    for block in range(DEEP_WIDTH // WIDTH):
        sums = load(tables.deep.biases, block, _STATE)
        for part in range(WINDOW):
            start = ((at + part - REACH) & (_RING - 1)) * WIDTH
            sums = accumulate(
                sums, scratch.states, start, WIDTH, tables.deep.weights, (block * WINDOW + part) * WIDTH
            )
        store(scratch.deep, block, activated(sums))
    return leader(accumulate(scores, scratch.deep, 0, DEEP_WIDTH, tables.correction, 0))[0]


@helper
def _place(number: Index, cell: Index, tagger: RoutedTagger) -> Index:
    """Where a known word's encoding is kept: by cell if the word is common, and else by age."""
    if number < COMMON:
        return cell * COMMON + number
    return len(tagger.speller.ages) * COMMON + 2 * number + tagger.speller.ages[cell]


@compiled
def tag_words(tagger: RoutedTagger, codes: Codes, bounds: Offsets, eras: Array) -> Offsets:
    """Each token's place in `KernelTagger.names`. `eras` has an item for each character.

    It is one sweep: a word's state is finished `REACH` words later, and its tag as many after that.
    """
    tags = np.zeros(len(bounds) - 1, np.int32)
    if not len(tags):
        return tags
    speller, tables, kept, is_kept = tagger.speller, tagger.tables, tagger.kept, tagger.is_kept
    words, scratch = read_words(codes, bounds, speller), _scratch()
    cells = np.empty(len(words), np.int32)
    for at in range(len(words)):
        cells[at] = tagger.route[eras[bounds[words[at, TOKEN]]]]
    for at in range(len(words) + REACH):
        coming, ready, due = min(at + _AHEAD, len(words) - 1), at - REACH, at - 2 * REACH
        prefetch(kept, _place(words[coming, NUMBER], cells[coming], tagger) * WINDOW, _STATE, WINDOW)
        if at < len(words):
            token, number = words[at, TOKEN], words[at, NUMBER]
            place = _place(number, cells[at], tagger)
            if number != UNKNOWN and is_kept[place]:
                in_order()
                _tell(kept, place, at, scratch.sums)
            else:
                spell(codes, bounds[token], bounds[token + 1], number, cells[at], speller, scratch.rows)
                _encode(tables, scratch)
                _tell(scratch.said, 0, at, scratch.sums)
                if number != UNKNOWN:  # threads that race here write the same bytes
                    for part in range(WINDOW):
                        store(kept, place * WINDOW + part, load(scratch.said, part, _STATE))
                    in_order()
                    is_kept[place] = True
        if ready >= 0:
            context = load(tables.contexts, cells[ready] * ECHOES + words[ready, ECHO], _STATE)
            state = positive(load(scratch.sums, ready & (_RING - 1), _STATE) + context)
            store(scratch.states, ready & (_RING - 1), state * (words[ready, NUMBER] != EDGE))
        if due >= 0 and words[due, NUMBER] != EDGE:
            tag: Index = tables.fixed[words[due, KIND]]
            if not tag and 0 <= words[due, NUMBER] < COMMON:
                tag = tables.sure[cells[due], words[due, NUMBER]]
            tags[words[due, TOKEN]] = tag if tag else 1 + _decide(due, cells[due], tables, scratch)
    return tags


class KernelTagger:
    def __init__(self, model: TaggerModel) -> None:
        self.config, self.names = model.config, [SPACE_TAG, *model.config.tags]
        tables = derive_tagger_tables(model)
        layers: dict[str, Any] = {
            name: bind(own) for name, own in tables._asdict().items() if type(own) is Layer
        }
        # Each known word is encoded when it is first met. Until then its memory is untouched.
        places = len(model.config.cells) * COMMON + 2 * len(model.knowledge.words)
        kept, is_kept = np.zeros(places * WINDOW * WIDTH, np.int8), np.zeros(places, np.bool_)
        self._shared = bind(make_speller(model)), bind(tables._replace(**layers)), kept, is_kept

    def routed(self, cells: list[int]) -> RoutedTagger:
        """What `tag_words` takes, given each era's cell."""
        return bind(RoutedTagger(*self._shared, np.array(cells, np.int32)))
