import pytest

from crosswise import CrosswiseError
from crosswise.base.paths import BUNDLED_DICTS
from crosswise.corpus.reading import read_corpus
from crosswise.corpus.sources import load_corpora, load_works
from crosswise.dictionary.build import build_dictionaries, mine_ngrams, read_lexicon, write_dictionaries
from crosswise.dictionary.table import read_dictionaries
from crosswise.text.folding import standard_folding

REST = "\t_" * 8
FORMATS = {
    "words": "諸侯  來\u3000朝\n\n天下 大 定\n",
    "tagged": "諸侯/n 來/v 朝/v\n天下/n 大/d 定/v\n",
    "bmes": "諸 B\n侯 E\n來 S\n朝 S\n\n天\tB\n下\tE\n大\tS\n定\tS\n",
    "conllu": f"# text = 諸侯來朝\n1\t諸侯{REST}\n2-3\t來朝{REST}\n2\t來{REST}\n3\t朝{REST}\n\n"
    f"1\t天下{REST}\n2\t大{REST}\n3\t定{REST}\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "cp950", "utf-16"])
@pytest.mark.parametrize("format", FORMATS)
def test_every_format_in_every_encoding(tmp_path, format, encoding):
    (path := tmp_path / "my.txt").write_bytes(FORMATS[format].replace("\n", "\r\n").encode(encoding))
    assert read_corpus(path).sentences == ["諸侯 來 朝", "天下 大 定"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n \n", "line 1: the corpus is empty"),
        ("诸侯来朝，天下大定。\n", "line 1: this is unsegmented"),
        ("诸侯 来 朝\n天下 大 定\n诸侯来朝，天下大定。\n", "line 3: this is unsegmented"),
        ("诸 B\n侯 E\n来 E\n", "line 3: broken tag sequence"),
        ("诸 S\n侯 B\n\n来 S\n", "line 2: broken tag sequence"),
        ("诸侯/n 来/v\n朝/v 天下\n", "line 2: '天下' has no tag"),
    ],
)
def test_a_bad_corpus_is_refused_with_its_line(tmp_path, text, message):
    (path := tmp_path / "my.txt").write_text(text, "utf-8")
    with pytest.raises(CrosswiseError, match=f"my.txt: {message}"):
        read_corpus(path)


def test_dictionaries_hold_corpus_words_lexicons_and_mined_ngrams(tmp_path):
    for name, text in {
        "c": "諸侯 來 朝\n諸 侯 來\n",
        "erya": "初哉 7\n",
        "raw": "如是我闻，" * 5 + "一时",
    }.items():
        (tmp_path / name).write_text(text, "utf-8")
    folding = standard_folding()
    lexicons = [read_lexicon(f"上古={tmp_path}/erya", folding)]
    lexicons += mine_ngrams(load_works([f"middle={tmp_path}/raw"]), folding)
    corpora = load_corpora([f"ancient:mine={tmp_path}/c"], "train")
    write_dictionaries(build_dictionaries(corpora, lexicons, folding), tmp_path / "dicts")
    dictionaries = read_dictionaries(tmp_path / "dicts")
    ancient = dictionaries["ancient"]
    counts = {name: dict(zip(ancient.words, column.tolist())) for name, column in ancient.columns.items()}
    assert (counts["words:mine"]["诸侯"], counts["seen:mine"]["诸侯"], counts["list:erya"]["初哉"]) == (
        1,
        2,
        7,
    )
    assert set(dictionaries["middle"].words) == {"如是", "是我", "我闻", "如是我", "是我闻"}


def test_the_bundled_dictionaries_are_never_replaced():
    with pytest.raises(CrosswiseError, match="choose another -o"):
        write_dictionaries({}, BUNDLED_DICTS)
