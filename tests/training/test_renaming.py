import random

import numpy as np
import pytest
import torch
import toy
import toy_tags

from crosswise import CrosswiseError, Segmenter
from crosswise.corpus.sentence import Sentence
from crosswise.model.folder import ModelFolder
from crosswise.network.network import Network
from crosswise.text.codes import to_codes
from crosswise.training.names import made_up_names
from crosswise.training.plans.rename import renamed


def test_a_made_up_name_recombines_the_names_of_one_pool():
    names = made_up_names([["王建国", "李明", "约翰逊先生"], ["欧阳修"], []], 200, random.Random(0))
    assert len(names) == 200 and {"王明", "李建国", "欧修"} <= {*names}
    assert all({*name} <= {*"王建国李明"} or {*name} <= {*"欧阳修"} for name in names)


def test_a_name_takes_the_place_of_a_person_or_pronoun_and_only_its_own_gaps_are_known():
    sentence = Sentence.of_words(["李明", "请", "她", "喝茶"], ["nr", "v", "r", "v"])
    clauses = renamed([sentence], [], 50, seed=0)
    assert {own.text for own in clauses} == {
        "李明请她喝茶",
        "李明明请她喝茶",
        "李明请李明喝茶",
        "李明请李明明喝茶",
    }
    assert {tuple(own.words) for own in clauses} == {("李明",), ("李明明",)}


def test_renaming_keeps_new_names_whole_and_the_eras_as_they_were(train, toy_model, corpora, tmp_path):
    people = ["车了", "吗呢车"]  # characters that the toy model has only seen alone
    lines = [[(name, "nr"), *own[1:]] for name in people for own in toy_tags.tagged("modern", 20)]
    corpus = [str(corpora), f"modern:msr={toy_tags.write(tmp_path / 'people.txt', lines)}"]
    model = train(corpus=corpus, init=toy_model, rename={"msr": 600}, tags=False, learning_rate=0.02)
    assert "吗了" not in Segmenter(toy_model, "modern").lcut("吗了讨论问题。")
    assert Segmenter(model, "modern").lcut("吗了讨论问题。") == ["吗了", "讨论", "问题", "。"]

    before, after = (ModelFolder(own).load() for own in (toy_model, model))
    ids = torch.tensor(before.vocabulary.character_ids[to_codes(toy.TEXT)].astype(np.int64))[None]
    torch.testing.assert_close(Network(after).evidence(ids), Network(before).evidence(ids), atol=1e-3, rtol=0)


def test_renaming_needs_a_model_and_people(train, toy_model):
    with pytest.raises(CrosswiseError, match="give --init"):
        train(rename={"msr": 10})
    with pytest.raises(CrosswiseError, match="no corpus of msr marks people"):
        train(init=toy_model, rename={"msr": 10})
    with pytest.raises(CrosswiseError, match="was not trained with other"):
        train(init=toy_model, rename={"other": 10})
