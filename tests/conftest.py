import json
import os
import shutil
import subprocess
import sys
import tempfile

import msgspec
import pytest
import toy
from hypothesis import settings

# Before crosswise is imported: a cache of the tests' own, and a kernel that checks its bounds.
CACHE = os.environ["CROSSWISE_CACHE"] = tempfile.mkdtemp(prefix="crosswise-tests-")
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["OMP_NUM_THREADS"] = "1"  # toy models gain nothing from threads, and lose much on a busy machine

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("quick")


def pytest_unconfigure():
    shutil.rmtree(CACHE, ignore_errors=True)


@pytest.fixture
def cli(tmp_path):
    """Runs the command in an empty folder, and checks its exit status."""

    def run(*arguments, stdin="", status=0, env=None, **options):
        done = subprocess.run(
            [sys.executable, "-m", "crosswise", *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=tmp_path,
            env=os.environ | (env or {}),
            **options,
        )
        out, err = done.stdout.decode(), done.stderr.decode()
        assert done.returncode == status, err
        if status:
            assert err.startswith("crosswise: ") and err.count("\n") == 1, err
        return err if status else out

    return run


@pytest.fixture(scope="session")
def segmenter():
    import crosswise

    return crosswise.Segmenter()


@pytest.fixture(scope="session")
def leaning_model(tmp_path_factory):
    """The bundled weights, with the prices of a new model."""
    from crosswise.base.paths import BUNDLED_MODEL
    from crosswise.model.config import EraPrices
    from crosswise.model.folder import ModelFolder

    folder = shutil.copytree(BUNDLED_MODEL, tmp_path_factory.mktemp("leaning") / "model")
    config = msgspec.to_builtins(ModelFolder().config) | {"era_prices": msgspec.to_builtins(EraPrices())}
    (folder / "config.json").write_text(json.dumps(config))
    return ModelFolder(folder)


@pytest.fixture(scope="session")
def corpora(tmp_path_factory):
    return toy.write_corpora(tmp_path_factory.mktemp("corpora"))


@pytest.fixture(scope="session")
def train(corpora, tmp_path_factory):
    """Trains a toy model with these settings, and returns its folder."""
    from crosswise.training.run import train
    from crosswise.training.settings import load_settings

    def run(resume=False, overwrite=False, **options):
        defaults = {"corpus": [str(corpora)], "output": str(tmp_path_factory.mktemp("model")), "epochs": 3}
        chosen = load_settings(**defaults | options)
        train(chosen, resume=resume, overwrite=overwrite, quiet=True)
        return chosen.output

    return run


@pytest.fixture(scope="session")
def toy_model(train):
    return train()


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    import transformers

    folder = tmp_path_factory.mktemp("bert")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(toy.TEXT))[::2]]
    transformers.BertTokenizer({token: at for at, token in enumerate(tokens)}).save_pretrained(folder)
    shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.BertConfig(vocab_size=len(tokens), max_position_embeddings=40, **shape)
    transformers.set_seed(0)
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    return str(folder)
