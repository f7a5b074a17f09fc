"""Made-up names for people. A corpus's own people are in its dictionary, and a novel's are not."""

import random
import re
from collections import Counter
from collections.abc import Iterable

from crosswise.corpus.lines import HAN

SHORT_NAME = re.compile(f"[{HAN}]{{2,3}}")
PRONOUNS = ("他", "她")  # a name can stand wherever these do, and stories have more of them than of names
_FLATTENING = 0.6  # the rarer characters are the ones to learn


def _drawn(characters: Iterable[str], count: int, rng: random.Random) -> list[str]:
    counts = Counter(characters)
    return rng.choices(list(counts), [own**_FLATTENING for own in counts.values()], k=count)


def made_up_names(pools: Iterable[Iterable[str]], count: int, rng: random.Random) -> list[str]:
    """Each has the first character of one name, and one or two later ones of others in the same pool."""
    filled = [own for pool in pools if (own := sorted(set(filter(SHORT_NAME.fullmatch, pool))))]
    made = []
    for names in filled:
        size = -(-count // len(filled))
        parts = (_drawn((name[at] for name in names), size, rng) for at in (0, 1, -1))
        made += [first + rng.choice(("", middle)) + last for first, middle, last in zip(*parts, strict=True)]
    rng.shuffle(made)
    return made[:count]
