import numpy as np
import pytest

from crosswise.annotators.punctuation.gaps import find_gaps


def shown(text, joins=None):
    """With a bar wherever a mark may go."""
    gaps = find_gaps(text + "\n", joins)
    for offset in gaps.offsets[gaps.open][::-1]:
        text = text[:offset] + "|" + text[offset:]
    return text


@pytest.mark.parametrize(
    "expected",
    [
        "",
        "山|水|\n\n风|\r\n雨|",
        "山，水|长|",
        "山,水|长|",
        "山|水|长．",
        "山……水|",
        "曰|「善|」遂|行|",
        "曰：「善。」遂|行|",
        "读|《山海经》|而|叹|",
        "山|（小|注）|水|",
        "山|　水| ",
        "葛\U000e0100|天|氏|",
        "𠀀|\ue000|□|人|",
        "得|钱|1,250.5文|而|归|其|家|中|去|也|",
        "凡|十|二|卷|见|vol.3之|末|尾|处|也|",
        "口|&KR0001;|耳|⿰口爾|目|[口*爾]|鼻|",
        "山/水|风😀雨|",
        "The quick brown fox 跳 jumps",
        "2024 12 31",
        "。山|",
    ],
)
def test_where_a_mark_may_go(expected):
    assert shown(expected.replace("|", "")) == expected


def test_an_editors_clauses_stay_whole_but_what_they_left_undone_is_open():
    assert shown("客至，主人出迎于门。") == "客至，主人出迎于门。"
    assert shown("客至，主人出迎于门。乃坐") == "客至，主人出迎于门。乃|坐|"
    assert shown("客至主人出迎。") == "客|至|主|人|出|迎。"


def test_an_editions_own_notation_is_one_character():
    assert shown("山CB1水", np.array([2, 3])) == "山|CB1|水|"
