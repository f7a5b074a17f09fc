import json

import pytest

from crosswise import CrosswiseError
from crosswise.corpus.reading import read_corpus

WORDS = [["諸侯", "來", "朝"], ["天下", "大", "定"]]
TAGS = [["n", "v", "v"], ["n", "d", "v"]]
REST = "\t_" * 8


def written(word, between):
    """The sentences, with each word as `word` formats it."""
    sentences = [
        between.join(word.format(at=at, word=own, tag=tag) for at, (own, tag) in enumerate(zip(*pair), 1))
        for pair in zip(WORDS, TAGS)
    ]
    return ("\n\n" if between == "\n" else "\n").join(sentences) + "\n"


def record(words, tags):
    ends = [2, 3, 4]
    tokens = [{"start": end - len(word), "end": end, "tag": tag} for word, end, tag in zip(words, ends, tags)]
    return json.dumps({"text": "".join(words), "tokens": tokens}, ensure_ascii=False)


UNTAGGED = {
    "words": "諸侯  來\u3000朝\n\n天下 大 定\n",
    "bmes": "諸 B\n侯 E\n來 S\n朝 S\n\n天\tB\n下\tE\n大\tS\n定\tS\n",
    "bi": "諸 B\n侯 I\n來 B\n朝 B\n\n天 B\n下 I\n大 B\n定 B\n",
    "conllu": f"# text = 諸侯來朝\n1\t諸侯{REST}\n2-3\t來朝{REST}\n2\t來{REST}\n3\t朝{REST}\n\n"
    f"1\t天下{REST}\n2\t大{REST}\n3\t定{REST}\n",
}
TAGGED = {
    "slashes": written("{word}/{tag}", " "),
    "underscores": written("{word}_{tag}", " "),
    "brackets": written("{word}({tag})", "\u3000"),
    "brackets and features": written("{word}({tag})[+spo]", "\u3000"),
    "two columns": written("{word}\t{tag}", "\n"),
    "three columns": written("{at}\t{word}\t{tag}", "\n"),
    "characters in three columns": "諸 n B\n侯 n E\n來 v S\n朝 v S\n\n天 n B\n下 n E\n大 d S\n定 v S\n",
    "full conllu": written("{at}\t{word}\t{word}\tX\t{tag}\tA=B\t0\troot\t0:root\tSpaceAfter=No", "\n"),
    "json lines": "\n".join(map(record, WORDS, TAGS)),
}


@pytest.fixture
def read(tmp_path):
    def run(text, encoding="utf-8"):
        (tmp_path / "my.txt").write_bytes(text.replace("\n", "\r\n").encode(encoding))
        return read_corpus(tmp_path / "my.txt").sentences

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "cp950", "utf-16"])
@pytest.mark.parametrize("format", ["words", "slashes", "bmes", "conllu"])
def test_the_usual_formats_in_every_encoding(read, format, encoding):
    assert [sentence.words for sentence in read((UNTAGGED | TAGGED)[format], encoding)] == WORDS


@pytest.mark.parametrize("format", UNTAGGED | TAGGED)
def test_tags_are_kept_apart_from_the_text(read, format):
    sentences = read((UNTAGGED | TAGGED)[format])
    assert [sentence.words for sentence in sentences] == WORDS
    assert [[own.tag for own in s.tags] for s in sentences] == (TAGS if format in TAGGED else [[], []])


@pytest.mark.parametrize("format", ["two columns", "bmes"])
@pytest.mark.parametrize(
    "row",
    [
        "# 第一章",
        "# newdoc",
        "#title 春秋",
        "# id = 1",
        "-DOCSTART- O",
        '<doc id="1">',
        "word\tpos",
        "词 词性",
    ],
)
def test_rows_about_a_column_corpus_are_not_its_words(read, format, row):
    text = f"{row}\n" + (UNTAGGED | TAGGED)[format].replace("\n\n", f"\n\n{row}\n")
    assert [sentence.words for sentence in read(text)] == WORDS


@pytest.mark.parametrize("title", ["Annals export", "春秋 语料"])
def test_a_title_above_columns_is_no_sentence(read, title):
    assert [sentence.words for sentence in read(f"{title}\n\n{TAGGED['two columns']}")] == WORDS


def test_a_vertical_files_elements_divide_its_sentences(read):
    text = "<s>\n" + TAGGED["two columns"].replace("\n\n", "\n</s>\n<s>\n") + "</s>\n"
    assert [sentence.words for sentence in read(text)] == WORDS


def test_words_that_look_like_such_rows_stay(read):
    sentences = read("# w\n话题 n\n# sym\n来 v\n。 w\n\n词 n\n来 v\n")
    assert [sentence.words for sentence in sentences] == [["#", "话题", "#", "来", "。"], ["词", "来"]]


def test_words_that_only_look_tagged_stay_whole(read):
    line = "他 用 TCP/IP 和 my_file 算 f(x) 的 值"
    assert read(line)[0].words == line.split()


def test_names_leave_the_rest_of_a_sentence_unknown(read):
    (sentence,) = read('{"text": "命赵尔巽署成都将军。", "names": [[1, 4, "person"], [5, 9, "office"]]}')
    assert sentence.pieces == ["命", "赵尔巽", "署", "成都将军", "。"]
    assert "成都将军" not in sentence.words and "赵尔巽" in sentence.words and not sentence.is_complete


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n \n", "line 1: the corpus is empty"),
        ("诸侯来朝，天下大定。\n", "line 1: this is unsegmented"),
        ("诸侯 来 朝\n天下 大 定\n诸侯来朝，天下大定。\n", "line 3: this is unsegmented"),
        ("诸 B\n侯 E\n来 E\n", "line 3: broken tag sequence"),
        ("诸 S\n侯 B\n\n来 S\n", "line 2: broken tag sequence"),
        ("诸侯/n 来/v\n朝/v 天下\n", "line 2: '天下' has no tag"),
        ("<w>诸侯</w> <w>来</w>\n", "line 1: most words hold markup"),
        ("诸侯|n 来|v 朝|v\n", "line 1: most words hold markup"),
        ("诸侯 n 来 v 朝 v\n天下 n 定 v\n", "line 1: most words hold markup"),
        ('{"text": "诸侯来朝"}', "line 1: .*neither `tokens` nor `names`"),
        ('{"text": "诸侯", "names": [[0, 6, "person"]]}', "line 1: .*count in characters"),
        ('{"text": "诸侯来", "names": [[0, 2, "person"], [1, 3, "place"]]}', "line 1: .*overlaps"),
    ],
)
def test_a_bad_corpus_is_refused_with_its_line(read, text, message):
    with pytest.raises(CrosswiseError, match=f"my.txt: {message}"):
        read(text)
