import pytest

PAGE = """# -*- mode: mandoku-view; -*-
#+TITLE: 山水記
<pb:KR0_001-1a>¶
　　山川門¶
其山在城北十里昔者天¶
<pb:KR0_001-1b>¶
子南巡至此(按舊志作東/巡今從別本)¶
<pb:KR0_001-2a>¶
(改/正)而還山下有泉冬夏不¶
竭居人引以灌田&KR0001;歲收¶
常倍¶
又西五里有石如人立焉¶
　　古跡門¶
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_lines_are_joined_and_notes_follow_their_paragraph(paragraphs, ending):
    assert paragraphs("a.txt", PAGE.replace("\n", ending)) == [
        "山川門",
        "其山在城北十里昔者天子南巡至此而還山下有泉冬夏不竭居人引以灌田&KR0001;歲收常倍",
        "按舊志作東巡今從別本改正",
        "又西五里有石如人立焉",
        "古跡門",
    ]


def test_each_token_has_the_page_that_it_starts_on(lines):
    _, text, note, *_ = ({t["word"]: t["place"][-2:] for t in line["tokens"]} for line in lines("a", PAGE))
    assert (text["天子"], text["至"], text["泉"]) == ("1a", "1b", "2a")
    assert [*dict.fromkeys(note.values())] == ["1b", "2a"]


def test_an_edited_file_whose_lines_are_not_the_prints(paragraphs):
    edited = "** 1 山川\n其山在城北，\n昔者天¶子至此(舊志/作¶<pb:2>東)。\n\n山下有泉。¶\n"
    expected = ["1 山川", "其山在城北，昔者天子至此。", "舊志作東", "山下有泉。"]
    assert paragraphs("a.txt", edited, form="kanripo") == expected


def test_input_text_reads_it_as_it_stands(paragraphs):
    assert paragraphs("a.txt", PAGE, form="text") == PAGE.splitlines()
