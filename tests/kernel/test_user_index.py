import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosswise import Segmenter
from crosswise.dictionary.automaton import Automaton
from crosswise.kernel.binding import bind
from crosswise.kernel.user_index import add_entries, empty_index, find_entries
from crosswise.text.codes import to_codes


@pytest.fixture(scope="module")
def judge():
    segmenter = Segmenter()
    segmenter.add_word("词")
    return segmenter._words.preferences(*segmenter._open()).index.judge


@given(
    st.lists(st.text("abc", min_size=1, max_size=6), min_size=1, unique=True), st.text("abcd", max_size=80)
)
def test_words_added_one_by_one_are_found_as_by_pyahocorasick(judge, words, text):
    index = bind(empty_index(judge, sum(map(len, words)), max(map(len, words))))
    for value, word in enumerate(words, 1):
        add_entries(index, to_codes(word), np.array([len(word)]), np.array([value], np.uint32))
    found = sorted(
        (start, length, value - 1) for start, length, value, _ in find_entries(index, to_codes(text)).tolist()
    )
    assert found == sorted(zip(*(part.tolist() for part in Automaton(words).find(to_codes(text)))))


def test_each_added_word_counts_at_once_and_the_index_is_seldom_rebuilt():
    segmenter, rng, indexes = Segmenter(), np.random.default_rng(0), {}
    words = ["".join(map(chr, rng.integers(0x4E00, 0x9FA5, size))) for size in [4] * 1500 + [90]]
    for word in words:
        segmenter.add_word(word, force=True)
        assert word in segmenter.lcut(f"他说{word}很好")
        index = segmenter._words.preferences(*segmenter._opened).index
        indexes[id(index)] = index
    assert len(indexes) < 6
    assert all(word in cut for word, cut in zip(words, segmenter.cut_batch(words)))
