"""Bringing an older `config.json` up to the current format. The saved files are never changed."""

from collections.abc import Callable
from typing import Any

Config = dict[str, Any]


def _from_1(config: Config) -> Config:
    """Format 1 left its tuned numbers in the code. These are the values of release 0.2.0."""
    return config | {
        "format_version": 2,
        "key_scale": min(1.0, 32 / config["architecture"]["width"]),
        "pauses_apart": False,
        "era_prices": {
            "clause": 16,
            "comma": 2.2,
            "stop": 1.1,
            "colon": 0.2,
            "quotation": 0.1,
            "among_historical": 1.39,
            "younger_quotation": 2.31,
            "line": [0.35, 0.3, 0.1, 0],
            "favoured": 5.8,
            "lone_line": 0,
            "leave_modern": 0,
            "context": 0,
        },
        "search": {"as_word": 2, "one_in": 20, "listed_one_in": 50, "listed_unseen": 20, "common": 0},
        "word_prices": {  # 0.2.0 had no such weighing, so these are the first that there were
            "new_over_string": [8, 16, 24, 32],
            "new_over_word": [3, 5, 9, 24],
            "known_over_string": [1, 14, 16, 24],
            "known_over_word": [0.5, 1.5, 3, 8],
        },
        "facts": {
            "count_edges": [1, 2, 3, 6, 16, 64, 512],
            "share_edges": [0.02, 0.1, 0.3, 0.55, 0.8, 0.93, 0.99],
            "lexicon_edges": [1, 4, 10, 50, 500],
            "well_attested": 32,
            "abroad_as_word": 3,
            "abroad_listed": 100,
            "abroad_lexicons": 3,
        },
    }


_MIGRATIONS: dict[int, Callable[[Config], Config]] = {1: _from_1}


def migrate(config: Config) -> Config:
    while step := _MIGRATIONS.get(config["format_version"]):
        config = step(config)
    return config
