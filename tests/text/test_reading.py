"""Files are read rightly, or refused with the cause."""

import pytest

from crosswise import CrosswiseError
from crosswise.text.decoding import decode, line_blocks
from crosswise.text.reading import decode_bytes, file_text, text_files

TRADITIONAL = "我們明天早上在學校開會，討論今年的工作計畫。\n" * 20
SIMPLIFIED = "我们明天早上在学校开会，讨论今年的工作计划。\n" * 20


@pytest.fixture
def read(tmp_path):
    def saved_and_read(data, **options):
        (tmp_path / "a.txt").write_bytes(data)
        return "".join(file_text(tmp_path / "a.txt", **options))

    return saved_and_read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TRADITIONAL + "約翰‧史密斯，三～五天，￥20", "cp950"),
        (TRADITIONAL + "①佢哋喺度食緊嘢", "big5hkscs"),
        (TRADITIONAL, "gb18030"),
        ("id,name\n" * 5000 + SIMPLIFIED, "gbk"),
        ("id,name\n" * 50000 + SIMPLIFIED, "gbk"),
        ("听雨楼 50 ns\n", "gbk"),
        ("only ASCII\n", "ascii"),
        ("\x1b[0m\n", "ascii"),
    ],
    ids=range(8),
)
def test_encodings_are_detected(read, text, encoding):
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize("errors", ["strict", "replace"])
@pytest.mark.parametrize(
    "data",
    [
        (TRADITIONAL + "€" + TRADITIONAL).encode("cp950"),
        SIMPLIFIED.encode("gbk") + b"\xff\n",
        "門票五€".encode("cp950"),
    ],
    ids=["euro", "bad byte", "short"],
)
def test_an_unclear_encoding_is_refused(read, data, errors):
    with pytest.raises(CrosswiseError, match=r"encoding is unclear.*--encoding"):
        read(data, errors=errors)
    with pytest.raises(CrosswiseError, match="encoding is unclear"):
        decode_bytes(data, "the text")


def test_utf8_that_lost_a_byte_is_not_taken_for_gb18030(read):
    with pytest.raises(CrosswiseError, match="line 2: invalid bytes for utf-8"):
        read("我爱\n北京".encode()[:-1] + "大\n".encode())


def test_replacing_mends_a_few_bytes_but_never_garbles(read):
    data = SIMPLIFIED.encode("gbk") + b"\xff\n"
    assert read(data, encoding="gbk", errors="replace") == SIMPLIFIED + "\ufffd\n"
    assert read(b"a caf\xe9 here", encoding="utf-8", errors="replace") == "a caf\ufffd here"
    with pytest.raises(CrosswiseError, match="would replace most"):
        read(data, encoding="utf-8", errors="replace")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_bytes_may_arrive_one_by_one(encoding):
    data = ("head\r\n" + SIMPLIFIED + "末\r").encode(encoding)
    chunks = (data[at : at + 1] for at in range(len(data)))
    assert "".join(line_blocks(decode(chunks, "a", None, "strict"), "a")) == f"head\n{SIMPLIFIED}末\n"


def test_folders_that_link_to_each_other_are_listed_once(tmp_path):
    for name in "abc":
        (tmp_path / name).mkdir()
        (tmp_path / name / "1.txt").touch()
        for other in {*"abc"} - {name}:
            (tmp_path / name / other).symlink_to(tmp_path / other)
    assert text_files(tmp_path) == [tmp_path / name / "1.txt" for name in "abc"]
    assert len(text_files(tmp_path / "a")) == 3
