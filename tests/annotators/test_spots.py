import pytest

from crosswise.annotators.spots import choose_spots


@pytest.fixture
def spots(scripted):
    return lambda *scripts, top=10: choose_spots([*map(scripted, scripts)].copy, scripted.model, top)


def strings(spots):
    return [spot.text[spot.start : spot.end] for spot in spots]


def test_frequent_doubts_come_first_and_each_is_asked_once(spots):
    scripts = "及|青/田|。\n", "命|阳/明|往|。\n" * 3, "问|陽~明|。\n" + "我们|买|车|。\n" * 50
    chosen = spots(*scripts)
    assert strings(chosen) == ["阳明", "青田"] and [spot.alike for spot in chosen] == [4, 1]
    assert strings(spots(*scripts, top=1)) == ["阳明"]


def test_a_doubt_that_an_earlier_answer_settles_is_not_asked(spots):
    assert strings(spots("命|阳/明|往|。\n" * 9 + "阳|明/曰|。\n" * 3 + "青/田|。\n")) == ["阳明", "青田"]


def test_a_spot_has_whole_words_and_its_own_line_for_context(spots):
    (spot,) = spots("上|一|行\n命|王/阳~明/子|往|。\n下|一|行\n")
    assert spot.text == "命王阳明子往。" and (spot.start, spot.end, spot.offset) == (1, 5, 4)
    assert spot.cuts == [0, 1, 2, 4, 5, 6, 7]

    (spot,) = spots("计算机|" * 99 + "青/田" + "|计算机" * 99)
    assert spot.text == "计算机" * 13 + "青田" + "计算机" * 13


def test_a_word_too_long_for_the_page_is_not_asked_about(spots):
    assert spots("买/" + "a" * 500 + "\n") == []


def test_what_the_rules_decide_is_never_in_doubt(spots):
    assert spots("a/b~c/1/2 /买|车\n") == []
