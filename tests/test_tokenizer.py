import subprocess
import sys

import pytest

import crosswise

START_UP = """
import sys
import crosswise as jieba
jieba.setLogLevel(jieba.logging.INFO)
assert jieba.default_logger.level == 20 and not jieba.dt.initialized
jieba.dt.tmp_dir, jieba.dt.cache_file = ".", "jieba.cache"
jieba.enable_paddle()
jieba.initialize()
assert jieba.dt.initialized
assert jieba.lcut("任务已经提交") == ["任务", "已经", "提交"]
assert not {"crosswise.kernel.tagger", "torch"} & set(sys.modules)
assert jieba.posseg.lcut("任务")[0].flag == "n" and jieba.analyse.extract_tags("任务") == ["任务"]
assert not {"torch", "whoosh", "spacy"} & set(sys.modules)
"""


def test_jiebas_start_up_lines_work_and_cutting_loads_no_tagger():
    subprocess.run([sys.executable, "-c", START_UP], check=True)


def test_frequencies_are_the_users_or_the_dictionarys():
    assert crosswise.get_FREQ("我们") == crosswise.get_FREQ("我們") > crosswise.get_FREQ("图书馆") > 0
    assert crosswise.get_FREQ("云栖盒子") is crosswise.get_FREQ("aa") is None
    assert crosswise.get_FREQ("云栖盒子", 7) == 7
    tokenizer = crosswise.Tokenizer()
    tokenizer.load_userdict(("云栖盒子 10 nz", ""))
    tokenizer.add_word("")
    tokenizer.del_word("图书馆")
    assert (tokenizer.FREQ["云栖盒子"], tokenizer.FREQ["图书馆"], "" in tokenizer.FREQ) == (10, 0, False)
    assert tokenizer.total > len(tokenizer.FREQ) == len(list(tokenizer.FREQ))


def test_a_dictionary_replaces_the_last_unless_it_cannot_be_read(tmp_path):
    tokenizer, path = crosswise.Tokenizer(), tmp_path / "dict.txt"
    for word in ("云栖盒子", "星澜科技"):
        path.write_text(f"{word} 10 nz\n", "utf-8")
        tokenizer.set_dictionary(str(path))
    with pytest.raises(FileNotFoundError):
        tokenizer.set_dictionary(tmp_path / "missing.txt")
    assert [word for word, _ in tokenizer.wishes] == ["星澜科技"]
    assert "星澜科技" in tokenizer.lcut("星澜科技发布了新品")
