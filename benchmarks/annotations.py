"""Tags, keywords and search, beside jieba's: `make annotations DATA=...`."""

import argparse
import logging
from pathlib import Path

import jieba

from benchmarks.keywords import report_keywords
from benchmarks.search import report_search
from benchmarks.tags import report_accuracy, report_speed
from crosswise.model.folder import ModelFolder

REPORTS = {
    "tags": report_accuracy,
    "speed": report_speed,
    "keywords": report_keywords,
    "search": report_search,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--only", action="append", choices=REPORTS)
    options = parser.parse_args()
    jieba.setLogLevel(logging.WARNING)
    for name in options.only or REPORTS:
        REPORTS[name](options.data, ModelFolder(options.model))


if __name__ == "__main__":
    main()
