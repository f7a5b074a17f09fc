import itertools
import json
import random
from pathlib import Path

import numpy as np
import pytest
import toy
from safetensors.numpy import load_file

from crosswise import CrosswiseError, Segmenter
from crosswise.base.paths import BUNDLED_DICTS
from crosswise.corpus.sources import load_corpora
from crosswise.dictionary.variants import read_folding
from crosswise.evaluation.runs import evaluate
from crosswise.model.folder import WEIGHTS, ModelFolder
from crosswise.training import checkpoint
from crosswise.training.pretraining import pretrain


def worst_f1(model, corpora, era="gold"):
    return min(
        result["f1"] for result in evaluate(load_corpora([str(corpora)], "test"), model=model, era=era)
    )


def weights(model):
    return (Path(model) / WEIGHTS).read_bytes()


def test_round_trip_on_the_command_line(cli, corpora, tmp_path):
    (tmp_path / "run.toml").write_text("epochs = 3\nwidth = 16\n")
    cli("build-dict", "--corpus", corpora, "-o", "dicts")
    cli("train", "--corpus", corpora, "--dicts", "dicts", "--config", "run.toml", "-o", "model")
    assert (
        cli("segment", "-m", "model", stdin="诸侯伐郑。\n工程师测试软件。")
        == "诸侯 伐 郑 。\n工程师 测试 软件 。\n"
    )
    results = json.loads(cli("eval", "--corpus", corpora, "-m", "model", "--json"))
    assert len(results) == 4 and all(result["f1"] > 0.98 for result in results)
    assert "--overwrite" in cli("train", "--corpus", corpora, "-o", "model", status=1)


@pytest.mark.parametrize("encoder", ["bilstm", "transformer", "bert"])
def test_every_encoder_learns_and_serves_long_lines(train, corpora, tiny_bert, encoder):
    size = (
        {"pretrained": tiny_bert} if encoder == "bert" else {"width": 16, "character_width": 16, "layers": 1}
    )
    model = train(encoder=encoder, learning_rate=0.02, **size)
    assert worst_f1(model, corpora) > 0.95
    words = " ".join(toy.sentences("modern", 80, "long")).split()
    found = Segmenter(model, era="modern").lcut(text := "".join(words))
    assert len(text) > 600 and "".join(found) == text
    assert found[-20:] == words[-20:]
    assert list(Segmenter(model).cut_batch(["", " ", "车"])) == [[], [" "], ["车"]]
    with pytest.raises(CrosswiseError, match="--engine torch"):
        Segmenter(model, engine="kernel")


@pytest.mark.parametrize(
    ("switch", "fusion"), list(itertools.product(["hard", "soft", "mean"], ["sum", "concat"]))
)
def test_every_switch_and_fusion_learns(train, corpora, switch, fusion):
    assert worst_f1(train(switch=switch, fusion=fusion, alpha=0.5), corpora, "auto") > 0.95


def test_a_single_era_serves_any_text(train):
    segmenter = Segmenter(train(era="中古", memory=False, switch="soft", epochs=10))
    assert segmenter.lcut("沙门供养世尊。") == ["沙门", "供养", "世尊", "。"]
    assert [span.era for span in segmenter.analyze("我们开发软件。").eras] == ["middle"]


def test_a_seed_reproduces_a_run(train, toy_model):
    assert weights(train()) == weights(toy_model) != weights(train(seed=1))


@pytest.mark.parametrize("saves", [2, 30])
def test_a_resumed_run_ends_as_a_whole_one(train, toy_model, tmp_path, monkeypatch, saves):
    save, count, output = checkpoint.Checkpoint.save, itertools.count(1), str(tmp_path / "model")

    def save_then_die(self, progress):
        save(self, progress)
        if next(count) == saves:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoint.Checkpoint, "due", True)
        patch.setattr(checkpoint.Checkpoint, "save", save_then_die)
        train(output=output)
    with pytest.raises(CrosswiseError, match="add --resume"):
        train(output=output)
    with pytest.raises(CrosswiseError, match="other data or settings"):
        train(output=output, resume=True, seed=5)
    assert weights(train(output=output, resume=True)) == weights(toy_model)
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


@pytest.fixture
def own_corpus(tmp_path):
    """A standard that joins 了 to the word before it, and splits 委员会."""
    text = "\n".join(toy.sentences("modern", 200)).replace(" 了", "了").replace("委员会", "委员 会")
    (path := tmp_path / "my.txt").write_bytes(text.encode("gb18030"))
    return path


def test_a_bare_file_alone_makes_a_kernel_model(cli, own_corpus, tmp_path):
    cli("train", "--corpus", own_corpus)
    for era in ("auto", "ancient"):
        segmenter = Segmenter(tmp_path / "crosswise-model", era, engine="kernel")
        assert segmenter.lcut("委员会讨论问题了。") == ["委员", "会", "讨论", "问题了", "。"]


def test_names_alone_teach_the_words_that_they_mark(train, corpora, tmp_path):
    rng, names = random.Random(0), ["王守仁", "顾宪成", "李东阳"]
    lines = [f"太守{rng.choice(['诣', '白', '度'])}{name}耳。" for name in names * 30]
    records = [json.dumps({"text": line, "names": [[3, 6, "person"]]}) for line in lines]
    (tmp_path / "names.jsonl").write_text("\n".join(records))
    model = train(corpus=[str(corpora), f"middle:sinica={tmp_path}/names.jsonl"])
    assert Segmenter(model, "middle").lcut("王守仁供养顾宪成。") == ["王守仁", "供养", "顾宪成", "。"]


def test_frozen_layers_of_bert_stay_as_they_were(train, tiny_bert):
    saved = load_file(Path(tiny_bert, "model.safetensors"))
    for frozen in (0, 1):
        trained = ModelFolder(train(pretrained=tiny_bert, bert_frozen=frozen, epochs=1)).load().weights
        name = "bert.encoder.layer.0.output.dense.weight"
        assert np.array_equal(saved[name], trained[f"encoder.{name}"]) == frozen


def test_pretraining_learns_the_raw_text_and_its_characters(tiny_bert, tmp_path, monkeypatch):
    import torch
    import transformers

    from crosswise.training.pretrained import open_pretrained

    monkeypatch.setattr("crosswise.training.pretraining.LEARNING_RATE", 0.02)  # this BERT starts from nothing
    (tmp_path / "raw.txt").write_text("\n".join(toy.lines(400)), "utf-8")
    options = {"pretrained": tiny_bert, "batch_characters": 200, "device": "cpu", "quiet": True}

    def masked_loss(steps):
        pretrain([f"modern={tmp_path}/raw.txt"], [], tmp_path / str(steps), steps=steps, **options)
        bert, tokenizer = open_pretrained(str(tmp_path / str(steps)), transformers.AutoModelForMaskedLM)
        assert set("诸侯伐郑") <= set(tokenizer.get_vocab())
        unseen = read_folding(BUNDLED_DICTS).fold("".join(toy.lines(200, "new")))
        ids = torch.tensor(tokenizer.convert_tokens_to_ids(list(unseen[:900])))
        ids, hidden = ids.view(30, 30), torch.arange(30) % 5 == 2
        shown, answers = ids.masked_fill(hidden, tokenizer.mask_token_id), ids.masked_fill(~hidden, -100)
        return bert.eval()(input_ids=shown, labels=answers).loss.item()

    assert not set("诸侯伐郑") <= set(open_pretrained(tiny_bert)[1].get_vocab())
    assert masked_loss(150) < masked_loss(1) - 0.25


@pytest.mark.parametrize(
    ("toml", "message"), [("epoch = 3", "unknown field"), ("alpha = 2", "alpha"), ("=", "not valid TOML")]
)
def test_a_bad_config_is_named(cli, corpora, tmp_path, toml, message):
    (tmp_path / "run.toml").write_text(toml)
    error = cli("train", "--corpus", corpora, "--config", "run.toml", status=1)
    assert "run.toml" in error and message in error


def test_experiments_resume_and_report(cli, corpora, tmp_path):
    command = ["experiments", "--corpus", corpora, "--epochs", "2", "--only", "full"]
    assert cli(*command).count("| encoder |") == 1  # the other tables would be empty
    first = (tmp_path / "experiments/conv/full.json").stat().st_mtime_ns
    tables = cli(*command, "--only", "single-middle")
    assert (tmp_path / "experiments/conv/full.json").stat().st_mtime_ns == first
    assert "| conv | one model an era |  | " in tables and "switch-memory | 100.00" in tables
    assert (tmp_path / "experiments/conv.png").read_bytes().startswith(b"\x89PNG")
    assert "other settings" in cli(*command, "--epochs", "1", status=1)


def test_a_lexicon_tells_the_era_of_words_that_the_text_leaves_open(cli, train, corpora, tmp_path):
    (tmp_path / "raw.txt").write_text("葡萄，琵琶。" * 3, "utf-8")
    (tmp_path / "old.txt").write_text("琵琶 50", "utf-8")
    (tmp_path / "new.txt").write_text("葡萄 50", "utf-8")
    cli(
        "build-dict",
        "--corpus",
        corpora,
        "--lexicon",
        "middle=old.txt",
        "--lexicon",
        "modern=new.txt",
        "-o",
        "d",
    )
    given = {
        "dicts": str(tmp_path / "d"),
        "raw": [f"{era}={tmp_path}/raw.txt" for era in ("middle", "modern")],
    }
    segmenter = Segmenter(train(**given, cue_lexicons={"middle": "old", "modern": "new"}))
    assert [segmenter.analyze(word).eras[0].era for word in ("琵琶", "葡萄")] == ["middle", "modern"]
    with pytest.raises(CrosswiseError, match="no ancient lexicon named old"):
        train(**given, cue_lexicons={"ancient": "old"})
