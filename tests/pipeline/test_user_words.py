import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosswise import CrosswiseError, Segmenter
from crosswise.dictionary.wordlist import Entry, parse_entries


def with_words(entries, force=False):
    segmenter = Segmenter()
    segmenter.load_userdict(io.StringIO(entries), force=force)
    return segmenter


@pytest.mark.parametrize(
    ("line", "entry"),
    [
        ("云手", Entry("云手")),
        ("云手 300 nz", Entry("云手", 300, "nz")),
        ("云手 nz 300", Entry("云手", 300, "nz")),
        ("云手\tnz", Entry("云手", None, "nz")),
        ("星河乐队 100 ORG", Entry("星河乐队", 100, "ORG")),
        ("Blue Harbor 9 Ng", Entry("Blue Harbor", 9, "Ng")),
        ("维生素 C", Entry("维生素 C")),
        ("维生素 C 30", Entry("维生素 C", 30)),
        ("  云手\u30000  ", Entry("云手", 0)),
        ("Blue Harbor乐队 500", Entry("Blue Harbor乐队", 500)),
        ("iPhone 15\t", Entry("iPhone 15")),
        ("iPhone 15\t9\tn", Entry("iPhone 15", 9, "n")),
    ],
)
def test_line_forms(line, entry):
    assert parse_entries(["", line], "words") == [entry]


@pytest.mark.parametrize("line", ["云手 -3", "云手 1.5 n", "云手,300,nz", "云手\t3.0"])
def test_a_doubtful_line_is_named(line):
    with pytest.raises(CrosswiseError, match="words: line 2"):
        parse_entries(["好", line], "words")


@pytest.mark.parametrize(
    ("entries", "text", "has"),
    [
        ("Blue Harbor乐队 500", "周六有Blue Harbor乐队的专场", ["Blue Harbor乐队"]),
        ("Blue\xa0Harbor乐队", "周六有Blue Harbor乐队的专场", ["Blue Harbor乐队"]),
        ("[鼓掌]\n[比心]", "太棒了[鼓掌][比心]下次见", ["[鼓掌]", "[比心]"]),
        ("A/B测试 99999", "先做一轮A/B测试再说", ["A/B测试"]),
        ("art", "重启start脚本之后看art目录", ["start", "art"]),
        ("灯\n灯挂在门口", "她把灯挂在墙上", ["灯"]),
        ("听雨楼", "他們住在聽雨樓東邊", ["聽雨樓"]),
        ("聽雨樓", "他们住在听雨楼东边", ["听雨楼"]),
        ("和服", "我们提供产品和服务", ["和", "服务"]),
        ("人民", "中华人民共和国成立了\n人民币升值", ["人民币"]),
        ("深度学习", "他研究深度学习多年", ["深度学习"]),
        ("A1区", "他住在B2区", ["住"]),
    ],
)
def test_preferred_words(entries, text, has):
    assert set(has) <= set(with_words(entries).lcut(text))


def test_digits_and_letters_match_only_themselves(segmenter):
    assert with_words("在A1区").lcut("他住在B2区") == segmenter.lcut("他住在B2区")


def test_forced_words_win_longest_first():
    assert with_words("和服", force=True).lcut("产品和服务") == ["产品", "和服", "务"]
    assert "品和服务" in with_words("产品\n品和服务", force=True).lcut("产品和服务")


def test_forbidden_words_are_in_no_mode():
    segmenter = with_words("科学 0")
    for mode in ("default", "search", "all"):
        assert "科学" not in [word for word, _, _ in segmenter.tokenize("科学是自然科学家的事业", mode)]


def test_cuts_far_from_a_match_stay(segmenter):
    rest = "，她正在追第28集，明天还要去图书馆还书。"
    expected = segmenter.lcut("青霜剑出鞘" + rest)
    assert with_words("落雁峰").lcut("青霜剑出鞘" + rest) == expected
    assert with_words("霜剑出", force=True).lcut("青霜剑出鞘" + rest)[-10:] == expected[-10:]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030", "cp950"])
def test_files_as_people_save_them(tmp_path, encoding):
    (path := tmp_path / "words.txt").write_bytes("聽雨樓東 50\r\n\r\n望江亭西邊 n\r\n".encode(encoding))
    assert {"听雨楼东", "望江亭西边"} <= set(Segmenter(force_dict=path).lcut("听雨楼东和望江亭西边"))


entry = st.tuples(
    st.text("天下之人a1 ", min_size=1, max_size=4).filter(str.strip), st.sampled_from([0, 1]), st.booleans()
)


@given(st.lists(entry, max_size=5), st.text("天下之人a1 \n", max_size=25))
def test_no_dictionary_loses_text(segmenter, entries, text):
    own = Segmenter(segmenter.model)
    for word, frequency, force in entries:
        own.add_word(word, frequency, force=force)
    assert "".join(own.lcut(text)) == text
    assert all(word == text[start:end] for word, start, end in own.tokenize(text, "all"))
    assert list(own.cut_batch([text] * 3)) == [own.lcut(text)] * 3
