import io

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosswise import CrosswiseError, Segmenter
from crosswise.dictionary.wordlist import Entry, parse_entries
from crosswise.model.folder import ModelFolder, save_model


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
        ("星澜科技 100 ORG", "星澜科技发布了新品", ["星澜科技"]),
        ("vr头盔", "新款VR头盔到货了", ["VR头盔"]),
        ("ZÜRICH大学", "他在Ｚürich大学读书", ["Ｚürich大学"]),
        ("克洛普", "泽维尔与克洛普通话", ["克洛普", "通话"]),
        ("沈知秋", "沈知秋天天去钓鱼", ["沈知秋", "天天"]),
        ("2004", "他生于2004年", ["2004", "年"]),
        ("孝¶", "年二十舉孝¶廉", ["孝¶"]),
    ],
)
def test_preferred_words(entries, text, has):
    assert set(has) <= set(with_words(entries).lcut(text))


@pytest.mark.parametrize("force", [False, True])
def test_digits_and_letters_match_only_themselves(segmenter, force):
    own = with_words("在A1区", force)
    assert "在A1区" in own.lcut("他住在A1区")
    for text in ("他住在B1区", "他住在A2区"):
        assert own.lcut(text) == segmenter.lcut(text)
        assert text[2:] not in own.lcut(text)


@pytest.mark.parametrize(
    ("entries", "text"),
    [
        ("学生会 300 n\n学生 17000 n\n会员 2000 n", "这家店的学生会员价很划算"),
        ("研究生", "他们研究生命起源"),
        ("保", "健保卡遗失怎么补办"),
        ("大学生", "他很怀念大学生活"),
        ("美国\n国家", "我们要发展中国家用电器的出口"),
        ("书馆", "我去图书馆"),
        ("天真", "今天真热"),
    ],
)
def test_an_entry_spares_the_words_that_it_would_break(segmenter, entries, text):
    assert with_words(entries).lcut(text) == segmenter.lcut(text)
    assert with_words(entries, force=True).lcut(text) != segmenter.lcut(text)


@pytest.mark.parametrize("text", ["Nova15手机壳", "NOVA-15手机壳", "15nova手机壳"])
def test_search_finds_an_entry_inside_a_model_number(text):
    segmenter = with_words("Nova\nova")
    assert text[:-3] in segmenter.lcut(text)
    found = [word.lower() for word in segmenter.lcut_for_search(text)]
    assert {"nova", text[:-3].lower()} <= set(found) and "ova" not in found


def test_entries_keep_their_tags():
    segmenter = Segmenter()
    segmenter.load_userdict(("云栖盒子 10 NZ", "", "聽雨樓 ns\n", "望江亭"))
    segmenter.add_word("")
    segmenter.add_word("聽雨樓", 5)
    text = "云栖盒子在听雨楼和望江亭"
    reading, starts, ends = segmenter.read(text)
    tags = segmenter.user_tags(reading, starts, ends)
    assert {text[starts[at] : ends[at]]: tag for at, tag in tags.items()} == {
        "云栖盒子": "NZ",
        "听雨楼": "ns",
    }


def test_entries_match_the_models_old_glyph_forms(toy_model, tmp_path):
    model = ModelFolder(toy_model).load()
    folding = msgspec.structs.replace(model.folding, variants=("徳", "德"))
    model.vocabulary = msgspec.structs.replace(model.vocabulary, folding=folding)
    save_model(model, tmp_path)
    for entry, written in (("伐德郑", "伐徳郑"), ("伐徳郑", "伐德郑")):
        segmenter = Segmenter(tmp_path)
        segmenter.add_word(entry, force=True)
        assert written in segmenter.lcut(f"诸侯{written}也")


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
