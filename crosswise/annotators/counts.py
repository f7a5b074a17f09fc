"""Word frequencies, with a word's spellings in both scripts counted as one."""

from collections import Counter
from collections.abc import Callable


class Spellings:
    """Merges counts. A word keeps the spelling that was commonest where it was first counted."""

    def __init__(self, plain: Callable[[str], str]) -> None:
        self._plain, self._shown = plain, dict[str, str]()

    def learn(self, counts: Counter[str]) -> None:
        for word, _ in counts.most_common():
            self._shown.setdefault(self._plain(word), word)

    def merged(self, counts: Counter[str]) -> Counter[str]:
        merged = Counter[str]()
        for word, count in counts.items():
            merged[self._shown[self._plain(word)]] += count
        return merged
