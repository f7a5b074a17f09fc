"""jieba's `analyse`: keywords by TF-IDF and by TextRank, and an analyzer for Whoosh."""

from typing import Any

from crosswise.analyse.extractor import KeywordExtractor
from crosswise.analyse.textrank import TextRank
from crosswise.analyse.tfidf import TFIDF
from crosswise.pipeline.user_words import FileName

__all__ = [
    "TFIDF", "KeywordExtractor", "TextRank", "default_textrank", "default_tfidf", "extract_tags",
    "set_idf_path", "set_stop_words", "textrank", "tfidf",
]  # fmt: skip

default_tfidf, default_textrank = TFIDF(), TextRank()
extract_tags = tfidf = default_tfidf.extract_tags
textrank = default_textrank.extract_tags
set_idf_path = default_tfidf.set_idf_path


def set_stop_words(stop_words_path: FileName) -> None:
    default_tfidf.set_stop_words(stop_words_path)
    default_textrank.set_stop_words(stop_words_path)


def __getattr__(name: str) -> Any:
    """Whoosh is needed only by those who ask for its analyzer."""
    if name != "ChineseAnalyzer":
        raise AttributeError(f"module 'crosswise.analyse' has no attribute {name!r}")
    from crosswise.analyse.analyzer import ChineseAnalyzer

    return ChineseAnalyzer
