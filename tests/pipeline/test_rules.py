import pytest
import regex

from crosswise.base.arrays import CUT

FRAMES = ["{}", "其字作{}也", "见（{}）。", "他说{}，很好"]


@pytest.mark.parametrize("symbol", '()（）[]【】《》〈〉〔〕「」“”"{}<>¶§†※★◎△→+=|/*#@&_℃，。、：—…')
def test_no_symbol_can_join_han(segmenter, symbol):
    assert segmenter.read(f"舉孝{symbol}公乃")[0].gaps[2:4].tolist() == [CUT, CUT]


def test_a_bracket_reaches_no_han_through_a_number(segmenter):
    assert segmenter.read("(1月)")[0].gaps[[1, 3]].tolist() == [CUT, CUT]


@pytest.mark.parametrize("text", ["二○○一年", "卡尔·马克思", "张□之", "５℃"])
def test_what_stands_for_han_is_left_to_the_model(segmenter, text):
    assert CUT not in segmenter.read(text)[0].gaps[1:-1]


@pytest.mark.parametrize(
    "token",
    [
        *["⿰口爾", "⿱艹⿰氵⿱日一", "⿲彳山亍", "⿰&CDP-8B7C;頁", "⿰氵？"],
        *["[口*爾]", "[王*(巩/木)]", "[言*我-戈+弋]", "[(口*?)/心]"],
        *["&KR0001;", "&CB00178;", "&#x2A6A5;"],
        *["https://example.com/?a[]=1&b[x-y]=(1/2)", "www.example.com#top", "example.com?f[0]=a"],
        *["https://example.org/A_(b_(c))", "https://example.org/#!/a?q={x:1}"],
    ],
)
@pytest.mark.parametrize("frame", FRAMES)
def test_one_token(segmenter, token, frame):
    assert token in segmenter.lcut(frame.format(token))


@pytest.mark.parametrize(
    ("text", "apart"),
    [
        ("[北京-上海]", "["),
        ("[捂脸]", "]"),
        ("[口*]", "口"),
        ("⿰口，好", "⿰"),
        ("R&D;", "R&D"),
        ("(见https://a.org/b)", ")"),
    ],
)
def test_what_only_looks_like_one_token(segmenter, text, apart):
    assert apart in segmenter.lcut(text)


@pytest.mark.parametrize("text", ["🇸🇬" * 50, "好" + "🇸🇬" * 50 + "🇸", "🇸\u0301🇸🇬🇨🇳\u0301"])
def test_flags_are_matched_one_at_a_time(segmenter, text):
    assert segmenter.lcut(text) == regex.findall(r"\X", text)
