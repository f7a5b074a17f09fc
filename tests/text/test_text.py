"""Any text: nothing is lost, and nothing is cut where it must not be."""

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from crosswise import CrosswiseError
from crosswise.text.reading import MAX_LINE

TRICKY = '天下之我们了，。“”"：ab1.@/%\r\n\t \x1e\x00\u200d\u0301\ufe0f\u20e3\u0600'
TRICKY += "👨🏽🇸🇬𠀤\ud800Ａ１각\u1100\u1161"
texts = st.text(st.characters(exclude_categories=()), max_size=30) | st.lists(st.sampled_from(TRICKY)).map(
    "".join
)


@given(texts)
def test_words_join_back_and_keep_clusters_whole(segmenter, text):
    tokens = list(segmenter.tokenize(text))
    assert "".join(word for word, _, _ in tokens) == text
    assert all(word and word == text[start:end] for word, start, end in tokens)
    assert {end for _, _, end in tokens} <= {match.end() for match in regex.finditer(r"\X", text)}


@given(texts, st.sampled_from(["search", "all"]))
def test_other_modes_give_ordered_slices_that_cover_the_text(segmenter, text, mode):
    tokens = list(segmenter.tokenize(text, mode))
    assert all(word and word == text[start:end] for word, start, end in tokens)
    assert [token[1:] for token in tokens] == sorted({token[1:] for token in tokens})
    assert {at for _, start, end in tokens for at in range(start, end)} == set(range(len(text)))


@given(st.lists(texts, max_size=6), st.sampled_from(["default", "search"]))
def test_a_line_does_not_depend_on_its_batch(segmenter, lines, mode):
    alone = [[word for word, _, _ in segmenter.tokenize(line, mode)] for line in lines]
    assert list(segmenter.cut_batch(["开头" * 9, "", *lines], mode))[2:] == alone


@given(texts)
def test_analysis_keeps_all_but_whitespace_and_its_spans_tile(segmenter, text):
    found = segmenter.analyze(text)
    assert "".join("".join(token.word for token in found.tokens).split()) == "".join(text.split())
    assert "".join(text[span.start : span.end] for span in found.eras) == text
    assert all(0 <= span.confidence <= 1 for span in found.eras)


@pytest.mark.parametrize(
    "token",
    [
        *["👨‍👩‍👧", "👍🏽", "🇸🇬", "1️⃣", "❤️", "Zürich", "cafe\u0301", "lǜsè", "Москва", "λόγος", "हिन्दी"],
        *["https://example.org/a_b/c?id=42", "www.example.com/x#y", "example.co.uk", "http://[::1]:80/a"],
        *[
            "li.lei+tag@example.org",
            "batch_size",
            "__init__",
            "os.path",
            "don't",
            "C++",
            "v1.2.3",
            "COVID-19",
        ],
        *["ＵＳＢ", "ｗｗｗ．ｅｘａｍｐｌｅ．ｃｏｍ", "ｂａｔｃｈ＿ｓｉｚｅ", "CFO"],
    ],
)
@pytest.mark.parametrize("frame", ["请看{}，然后回复", "{}", "公司{}周明远说", "见（{}）。", "子曰{}也"])
def test_one_token(segmenter, token, frame):
    assert token in segmenter.lcut(frame.format(token))


@pytest.mark.parametrize(
    "number", ["1,024", "3.5%", "1,234,567.89", "３０７５", "３．５％", "１，０２４", "12:30", "1e-5"]
)
@pytest.mark.parametrize("frame", ["共{}个", "{}", "凡{}人也"])
def test_no_cut_inside_a_number(segmenter, number, frame):
    assert any(number in word for word in segmenter.lcut(frame.format(number)))


def test_what_stays_apart(segmenter):
    assert segmenter.lcut("7 2.5") == ["7", " ", "2.5"]
    assert segmenter.lcut("🇸🇬🇨🇳😀😀") == ["🇸🇬", "🇨🇳", "😀", "😀"]
    assert segmenter.lcut("Hello, world.") == ["Hello", ",", " ", "world", "."]
    assert segmenter.lcut("见https://example.org/a.")[1:] == ["https://example.org/a", "."]
    assert segmenter.lcut("") == []


def test_a_long_unpunctuated_line_is_cut_to_its_end(segmenter):
    words = segmenter.lcut("山高水长路远人稀" * 2500)
    assert "".join(words) == "山高水长路远人稀" * 2500
    assert max(map(len, words)) <= 4


def test_a_line_over_the_limit_is_refused(segmenter):
    with pytest.raises(CrosswiseError, match="over the limit"):
        segmenter.lcut("a" * (MAX_LINE + 1))
