"""The spots of a corpus that are most worth a person's time: doubtful, frequent, and unlike each other.

A doubt is named by the words on both sides of its gap, so 守 仁 and 守仁 are one. The first pass adds up
each string's doubt; the second gathers mentions of the leading strings.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from crosswise.annotators.confidence import tempered
from crosswise.annotators.tallies import Readings, keep_bounded
from crosswise.base.arrays import FREE, Array, Codes, Scores
from crosswise.base.eras import ERAS
from crosswise.kernel.strings import word_lists
from crosswise.model.folder import ModelFolder
from crosswise.pipeline.decoding import Reading, cut_chances
from crosswise.text.codes import from_codes
from crosswise.text.kinds import BREAK

_LEAST_DOUBT = 0.01
_DOUBTFUL_EDGE = 0.1  # a spot takes in the next word if its edge is this doubtful,
_LONGEST = 8  # unless that makes it longer than this
_CONTEXT = 40  # characters on each side
_SHORTLIST, _SAMPLE = 4, 15  # strings for each spot asked for; mentions for each of those


class Spot(NamedTuple):
    """Whole words to be checked, in their context. Offsets are into `text`."""

    text: str
    start: int
    end: int
    cuts: list[int]  # the model's, from 0 to the text's length
    fixed: list[int]  # the gaps that rules have decided
    era: str
    reading: int  # which of the corpus's readings it is from,
    offset: int  # and where `text` starts in that
    alike: int = 1  # how many doubtful mentions it stands for


class _Mention(NamedTuple):
    string: str
    spot: Spot
    folded: str  # its text
    gap: int
    cut_chance: float


def spot_at(reading: Reading, doubts: Scores, gap: int, number: int) -> Spot:
    """The words on both sides of a gap, and those that doubt ties to them."""
    bounds = reading.bounds
    first, last = np.searchsorted(bounds, np.array([gap, gap + 1], bounds.dtype)) - [1, 0]
    while doubts[bounds[first]] > _DOUBTFUL_EDGE and bounds[last] - bounds[first - 1] <= _LONGEST:
        first -= 1
    while doubts[bounds[last]] > _DOUBTFUL_EDGE and bounds[last + 1] - bounds[first] <= _LONGEST:
        last += 1
    start, end = int(bounds[first]), int(bounds[last])
    near = bounds[max(first - _CONTEXT, 0) : last + _CONTEXT + 1]
    near = near[(near >= start - _CONTEXT) & (near <= end + _CONTEXT)]
    breaks = near[0] + np.flatnonzero(reading.kinds[near[0] : near[-1]] & BREAK)
    low = int(breaks[breaks < start].max(initial=near[0] - 1)) + 1
    high = int(breaks[breaks >= end].min(initial=near[-1]))
    cuts = sorted({low, *near[(near > low) & (near < high)].tolist(), high})
    fixed = np.flatnonzero(reading.gaps[low : high + 1] != FREE).tolist()
    text, era = reading.text[low:high], ERAS[reading.eras[gap]]
    return Spot(text, start - low, end - low, [at - low for at in cuts], fixed, era, number, low)


def gap_doubts(reading: Reading, temperature: float) -> tuple[Scores, Scores]:
    """For each gap, the chance of a cut, and that of the less likely answer."""
    chances = cut_chances(tempered(reading, temperature))
    return chances, np.minimum(chances, 1 - chances) * (reading.constraints == FREE)


def _doubtful(reading: Reading, doubts: Scores, folded: Codes) -> tuple[Array, list[str]]:
    """The doubtful gaps, with the string that names each. One mention gives only its most doubtful gap."""
    gaps, bounds = np.flatnonzero(doubts > _LEAST_DOUBT), reading.bounds
    gaps = gaps[np.argsort(-doubts[gaps], kind="stable")]
    starts, ends = bounds[np.searchsorted(bounds, gaps) - 1], bounds[np.searchsorted(bounds, gaps + 1)]
    _, kept = np.unique(starts.astype(np.int64) << 32 | ends, return_index=True)
    kept = kept[(ends - starts)[kept] <= _CONTEXT]  # a long address would not fit the page
    return gaps[kept], word_lists(from_codes(folded), folded, starts[kept], ends[kept])[0]


def _is_settled(mention: _Mention, chosen: set[str]) -> bool:
    """Whether its gap lies in, or at the edge of, a string that another spot asks about."""
    text, gap = mention.folded, mention.gap
    starts = range(max(gap - _LONGEST, 0), gap + 1)
    return any(text[a:b] in chosen for a in starts for b in range(max(gap, a + 2), a + _LONGEST + 1))


def _unlike_each_other(worth: dict[str, float], samples: dict[str, list[_Mention]]) -> Iterator[_Mention]:
    """Greedily: a string is worth only the share of its mentions that the earlier ones leave open."""
    queue, chosen, taken = sorted((-own, string) for string, own in worth.items()), set[str](), set[str]()
    while queue:
        promised, string = heapq.heappop(queue)
        still_open = [own for own in samples[string] if not _is_settled(own, chosen)]
        left = worth[string] * (len(still_open) / len(samples[string]))
        if left and left < -promised:
            heapq.heappush(queue, (-left, string))
        elif left:
            # The answer will be applied to all mentions, so it is asked of a typical one.
            typical = sorted(still_open, key=lambda own: own.cut_chance)[len(still_open) // 2]
            chosen.add(string)
            if (shown := typical.folded[typical.spot.start : typical.spot.end]) not in taken:
                taken.add(shown)
                yield typical


def choose_spots(readings: Readings, model: ModelFolder, top: int) -> Sequence[Spot]:
    """At most `top` spots, best first."""
    script_of, temperature = model.vocabulary.folding.script_table, model.config.temperature
    totals = Counter[str]()  # in thousandths, which add up the same however the text is divided
    for reading in readings():
        _, doubts = gap_doubts(reading, temperature)
        gaps, strings = _doubtful(reading, doubts, script_of[reading.codes])
        # The root, since on unfamiliar text a slight doubt is an error more often than it says.
        weights = (1000 * np.sqrt(doubts[gaps])).astype(int)
        for string, weight in zip(strings, weights.tolist(), strict=True):
            totals[string] = totals.get(string, 0) + weight
        keep_bounded(totals)

    worth: dict[str, float] = dict(totals.most_common(_SHORTLIST * top))
    samples, counts = defaultdict[str, list[_Mention]](list), Counter[str]()
    for number, reading in enumerate(readings()):
        (chances, doubts), folded = gap_doubts(reading, temperature), script_of[reading.codes]
        gaps, strings = _doubtful(reading, doubts, folded)
        for gap, string in zip(gaps.tolist(), strings, strict=True):
            if string in worth:
                counts[string] += 1
                if counts[string] <= _SAMPLE:
                    spot = spot_at(reading, doubts, gap, number)
                    text = from_codes(folded[spot.offset : spot.offset + len(spot.text)])
                    samples[string].append(_Mention(string, spot, text, gap - spot.offset, chances[gap]))
    chosen = islice(_unlike_each_other(worth, samples), top)
    return [own.spot._replace(alike=counts[own.string]) for own in chosen]
