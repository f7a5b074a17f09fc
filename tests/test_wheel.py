"""The built package, away from the checkout and without the extras."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["torch", "torchcrf", "transformers", "matplotlib", "distributed"]))
import crosswise.cli
assert crosswise.__file__.startswith(sys.argv.pop(1))
crosswise.cli.main()
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    builder = WheelBuilder(str(Path(__file__).parents[1]))
    return Path(next(builder.build(directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"])))


@pytest.fixture
def start(wheel, tmp_path):
    zipfile.ZipFile(wheel).extractall(site := tmp_path / "site")
    (tmp_path / "in.txt").write_text("齐 崔杼 帅 师 伐 莒 。\n", "utf-8")
    (tmp_path / "raw.txt").write_text("齐崔杼帅师伐莒。\n", "utf-8")
    (tmp_path / "temp").mkdir()

    def run(*arguments, **env):
        environment = os.environ | {"PYTHONPATH": str(site), "TMPDIR": str(tmp_path / "temp")} | env
        command = [sys.executable, "-c", WITHOUT_EXTRAS, site, *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(command, cwd=tmp_path, env=environment, **pipes)

    return run


def test_the_wheel_is_small_and_states_its_terms(wheel):
    assert wheel.stat().st_size < 45_000_000
    archive = zipfile.ZipFile(wheel)
    (metadata,) = (name for name in archive.namelist() if name.endswith("/METADATA"))
    assert "non-commercial research" in archive.read(metadata).decode().partition("\n\n")[0]
    assert {name.partition("/")[0] for name in archive.namelist()} == {
        "crosswise",
        metadata.partition("/")[0],
    }


def test_first_runs_together_and_with_nowhere_to_write(start, tmp_path):
    caches = [tmp_path / "cache", tmp_path / "cache", tmp_path / "in.txt/impossible"]
    for process in [start("segment", "raw.txt", CROSSWISE_CACHE=str(cache)) for cache in caches]:
        assert process.communicate() == ("齐 崔杼 帅 师 伐 莒 。\n", "")
    assert not any((tmp_path / "temp").iterdir())


def test_what_needs_an_extra_says_so(start):
    for arguments in (["train", "--corpus", "in.txt"], ["segment", "raw.txt", "--engine", "torch"]):
        error = start(*arguments).communicate()[1]
        assert "pip install '.[train]'" in error and error.count("\n") == 1


def test_eval_and_build_dict_need_no_extra(start, tmp_path):
    assert "100.00" in start("eval", "--corpus", "in.txt", "--predicted", "in.txt").communicate()[0]
    assert start("build-dict", "--corpus", "in.txt").communicate() == ("", "")
    assert "崔杼" in (tmp_path / "dicts/ancient.txt").read_text("utf-8")
