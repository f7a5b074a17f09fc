import json
import textwrap

import pytest
import toy

NOVEL = ["".join(toy.lines(1 + number % 9, number)) for number in range(300)]


def wrapped(paragraph, width=35):
    return "".join(paragraph[at : at + width] + "\n" for at in range(0, len(paragraph), width)) or "\n"


@pytest.mark.parametrize(
    "original",
    [["\u3000\u3000" + paragraph for paragraph in NOVEL], [line for text in NOVEL for line in (text, "")]],
    ids=["indents", "empty lines"],
)
def test_a_wrapped_novel_gets_the_words_of_the_unwrapped_one(segment, original):
    expected = segment("a.txt", "\n".join(original) + "\n")
    assert segment("a.txt", "".join(map(wrapped, original)), unwrap=True) == expected


def test_a_short_line_ends_a_paragraph(paragraphs):
    original = ["第一回", *(paragraph for paragraph in NOVEL if 0 < len(paragraph) % 35 < 29)]
    assert paragraphs("a.txt", "".join(map(wrapped, original)), unwrap=True) == original


def test_latin_words_keep_their_spaces(paragraphs):
    text = "the cat sat on the mat and the dog lay by the door " * 9 + "too."
    assert paragraphs("a.txt", textwrap.fill(text, 60), unwrap=True) == [text]


def test_a_cell_is_unwrapped_too(segment):
    written = segment("a.jsonl", json.dumps({"t": "我们都住在北\n京"}), field="t", unwrap=True)
    assert json.loads(written)["words"][-1] == "北京"
