"""A corpus's own names and terms, found without labels.

The model judges each mention alone. A string that it would join now and then, and that the corpus keeps
repeating, is a word in all of them. The first pass nominates strings; the second weighs every mention.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from crosswise.annotators.confidence import confidences
from crosswise.annotators.tallies import Readings, keep_bounded
from crosswise.base.arrays import Array, Codes, Flags, Offsets
from crosswise.base.eras import ERAS
from crosswise.dictionary.automaton import Automaton
from crosswise.dictionary.facts import read_evidence, tally_names
from crosswise.kernel.strings import word_lists
from crosswise.model.cells import route
from crosswise.model.folder import ModelFolder
from crosswise.pipeline.decoding import Reading
from crosswise.text.codes import CODE_POINTS, from_codes, to_codes

_LONGEST, _MOST_PARTS = 8, 4
_LEAST_CHANCE = 0.001  # of a mention that nominates its string
# Repetition is evidence only within a stretch of this many characters, so that a larger corpus does not
# turn every phrase into a word; and it counts up to so many mentions.
_STRETCH, _MOST_MENTIONS = 100_000, 30
_ENOUGH = 0.55  # expected whole mentions in such a stretch
# A frequent string that has nearly every use of one of its characters is a word, whatever the model thinks.
_OFTEN, _INSEPARABLE, _INSEPARABLE_MERIT = 20, 0.8, 0.3
_ATTACHED = 0.95  # unless this share of its mentions has the same neighbour
_WELL_KNOWN = 10  # sightings in training, past which the model's own judgement of each mention is better
_FRAGMENT = 0.8  # the share of a string's mentions inside a longer word that makes it a part of that
_NUMBER = re.compile(
    "第?[〇零一二两三四五六七八九十廿卅百千万亿几数多余馀]{2,}.?|第?[一二两三四五六七八九十]."
)


class NewWord(NamedTuple):
    word: str  # as the corpus first spells it
    mentions: int


def _runs_of_words(reading: Reading) -> tuple[Offsets, Offsets]:
    """The words of the best cut, alone and with their next few, where all is Han."""
    bounds, others = reading.bounds, np.append(0, np.cumsum(reading.kinds != 0))
    sizes = range(1, _MOST_PARTS + 1)
    starts, ends = np.concatenate([bounds[:-n] for n in sizes]), np.concatenate([bounds[n:] for n in sizes])
    kept = (ends - starts >= 2) & (ends - starts <= _LONGEST) & (others[starts] == others[ends])
    return starts[kept], ends[kept]


def _nominate(readings: Readings, script_of: Codes, temperature: float) -> tuple[list[str], Array]:
    """Folded strings that could be a word in two mentions, and how often each character occurs."""
    nominations, characters = Counter[str](), np.zeros(CODE_POINTS, np.int64)
    for reading in readings():
        codes, (starts, ends) = script_of[reading.codes], _runs_of_words(reading)
        np.add.at(characters, codes, 1)
        likely = confidences(reading, starts, ends, temperature) > _LEAST_CHANCE
        nominations.update(word_lists(from_codes(codes), codes, starts[likely], ends[likely])[0])
        keep_bounded(nominations)
    repeated = (string for string, count in nominations.items() if count > 1)
    return sorted(own for own in repeated if own.isalpha() and not _NUMBER.fullmatch(own)), characters


class _Mentions:
    """For each string, sums over its mentions. Those inside a longer word do not count."""

    def __init__(self, strings: Sequence[str]) -> None:
        self._automaton, self._read, size = Automaton(strings), 0, len(strings)
        self.spellings, self._met = list(strings), np.zeros(size, bool)
        self.by_era = np.zeros((size, len(ERAS)), np.int64)
        self.chance, self.whole = np.zeros(size), np.zeros(size, np.int64)
        # On each side: the character beside the first mention, and how often it is there and is Han.
        self._neighbours, self.attached = np.zeros((2, size), np.uint32), np.zeros((2, size), np.int64)
        self.burst = np.zeros(size, np.int64)  # the most in one stretch that start and end at cuts
        self._stretch, self._in_stretch = np.zeros(size, np.int64), np.zeros(size, np.int64)

    def _add_bursts(self, entries: Array, stretches: Array) -> None:
        for stretch in np.unique(stretches).tolist():
            own, counts = np.unique(entries[stretches == stretch], return_counts=True)
            self._in_stretch[own] = counts + self._in_stretch[own] * (self._stretch[own] == stretch)
            self._stretch[own], self.burst[own] = stretch, np.maximum(self.burst[own], self._in_stretch[own])

    def add(self, reading: Reading, folded: Codes, temperature: float) -> None:
        firsts, lengths, entries = self._automaton.find(folded)
        starts, ends = firsts.astype(np.int32), (firsts + lengths).astype(np.int32)
        is_cut = np.zeros(len(folded) + 1, bool)
        is_cut[reading.bounds] = True
        word_at = np.cumsum(is_cut)
        between_cuts, unbroken = is_cut[starts] & is_cut[ends], word_at[starts] == word_at[ends - 1]
        free = between_cuts | ~unbroken
        np.add.at(self.by_era, (entries[free], reading.eras[starts[free]]), 1)
        np.add.at(self.chance, entries, confidences(reading, starts, ends, temperature).astype(float))
        np.add.at(self.whole, entries[between_cuts & unbroken], 1)
        self._add_bursts(entries[between_cuts], (firsts[between_cuts] + self._read) // _STRETCH)
        self._read += len(folded)
        neighbours = np.pad(folded * (reading.kinds == 0), 1)[np.stack([starts, ends + 1])]
        for at in np.flatnonzero(~self._met[entries])[::-1].tolist():
            self.spellings[entries[at]] = reading.text[starts[at] : ends[at]]
            self._neighbours[:, entries[at]] = neighbours[:, at]
        self._met[entries] = True
        for attached, first, own in zip(self.attached, self._neighbours, neighbours, strict=True):
            np.add.at(attached, entries[(own == first[entries]) & (own != 0)], 1)


def _ordinary(
    strings: Sequence[str], mentions: _Mentions, asked: Flags, model: ModelFolder, standard: str | None
) -> Iterator[int]:
    """Those of the `asked` strings that the model knows better than this corpus can tell it."""
    eras, counts = mentions.by_era.argmax(axis=1), mentions.by_era.sum(axis=1)
    for era, cell in enumerate(route(model.config, standard)):
        if places := {strings[at]: at for at in np.flatnonzero(asked & (eras == era)).tolist()}:
            known, own = model.entries(cell.era, places), model.config.standards[cell.standard]
            tallies = tally_names(own.base or own.name, own.name if own.base else None)
            evidence = read_evidence(known, tallies, [])
            as_word, seen = evidence.as_word.sum(axis=0), evidence.seen.sum(axis=0)
            at = np.array([places[word] for word in known.words], np.int64)
            is_keyword = mentions.burst[at] > np.maximum(seen, 4)
            judged = (seen >= _WELL_KNOWN) & (~is_keyword | (3 * as_word < seen))
            yield from at[judged | (~is_keyword & (mentions.whole[at] == counts[at]))].tolist()


def _without_fragments(counts: dict[str, int]) -> list[str]:
    inside = Counter[str]()
    for string, count in counts.items():
        for length in range(2, len(string)):
            for start in range(len(string) - length + 1):
                part = string[start : start + length]
                inside[part] = max(inside[part], count)
    return [string for string, count in counts.items() if inside[string] < _FRAGMENT * count]


def find_new_words(readings: Readings, model: ModelFolder, standard: str | None = None) -> list[NewWord]:
    """Best first."""
    script_of, temperature = model.vocabulary.folding.script_table, model.config.temperature
    strings, characters = _nominate(readings, script_of, temperature)
    if not strings:
        return []
    mentions = _Mentions(strings)
    for reading in readings():
        mentions.add(reading, script_of[reading.codes], temperature)

    counts = np.maximum(mentions.by_era.sum(axis=1), 1)
    firsts = np.cumsum([0, *map(len, strings[:-1])])
    rarest = np.minimum.reduceat(characters[to_codes("".join(strings))], firsts)
    # A name's characters are seldom met outside it.
    cohesion = np.minimum(counts / rarest, 1)
    merit = mentions.chance / counts * cohesion**0.25
    stands_alone = mentions.attached.max(axis=0) < _ATTACHED * counts
    merit += _INSEPARABLE_MERIT * (stands_alone & (cohesion >= _INSEPARABLE) & (mentions.burst >= _OFTEN))
    kept = (merit * np.minimum(mentions.burst, _MOST_MENTIONS) >= _ENOUGH) & (counts > 1)
    kept[list(_ordinary(strings, mentions, kept, model, standard))] = False
    best_first = np.flatnonzero(kept)[np.argsort(-(merit * counts)[kept], kind="stable")].tolist()
    found = {strings[at]: NewWord(mentions.spellings[at], int(counts[at])) for at in best_first}
    return [found[own] for own in _without_fragments({key: own.mentions for key, own in found.items()})]
