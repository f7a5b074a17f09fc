import pickle
from pathlib import Path
from pkgutil import resolve_name

import msgspec
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

import crosswise.spacy_tokenizer  # noqa: F401  an installed package registers it through its entry point

NAME = "crosswise.Tokenizer.v1"


def pipeline(**settings):
    return spacy.blank("zh", config={"nlp": {"tokenizer": {"@tokenizers": NAME, **settings}}})


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


def test_the_entry_point_names_the_registered_function():
    project = msgspec.toml.decode((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))[
        "project"
    ]
    assert resolve_name(project["entry-points"]["spacy_tokenizers"][NAME]) is spacy.registry.tokenizers.get(
        NAME
    )


def test_tokens_have_tags_and_own_one_space(nlp):
    assert [(token.text, token.whitespace_, token.tag_, token.pos_) for token in nlp(" 我 爱  北京\r\n")] == [
        (" ", "", "_SP", "SPACE"),
        ("我", " ", "r", "PRON"),
        ("爱", " ", "v", "VERB"),
        (" ", "", "_SP", "SPACE"),
        ("北京", "", "ns", "PROPN"),
        ("\r\n", "", "_SP", "SPACE"),
    ]


@given(st.text("我爱北京a1 \n\t\u3000。😀"))
def test_the_text_comes_back(nlp, text):
    assert nlp(text).text == text


def test_settings_survive_saving_and_pickling(tmp_path):
    (words := tmp_path / "words.txt").write_text("云栖盒子\n", "utf-8")
    nlp = pipeline(user_dict=str(words), era="modern", tags=False)
    nlp.to_disk(tmp_path / "saved")
    for again in (spacy.load(tmp_path / "saved"), pickle.loads(pickle.dumps(nlp))):
        doc = again("我买了云栖盒子")
        assert doc[-1].text == "云栖盒子" and not doc.has_annotation("TAG")
