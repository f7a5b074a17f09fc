"""An input is one document, however it is divided among threads, reads and machines."""

import io
import json
import random

import pytest

from crosswise import Segmenter
from crosswise.files.inputs import list_documents
from crosswise.files.segmenting import Segmenting
from crosswise.files.stream import write_stream
from crosswise.formats.cutting import Cutter
from crosswise.formats.pieces import Passage, Source
from crosswise.formats.readers import InputOptions, read_pieces

ANCIENT = "晋侯使大夫如楚，且告伐郑之故也。\n" * 20
MODERN = "我们公司明年打算开发一款新的软件。\n" * 20
NEUTRAL = "大雨。\n"
BOOK = "".join(random.Random(0).choices([ANCIENT, MODERN, NEUTRAL * 30], k=400))


def eras(output):
    return [json.loads(line)["eras"][0]["era"] for line in output.splitlines()]


def test_a_doubtful_line_follows_its_own_file_only(cli, tmp_path, leaning_model):
    (tmp_path / "a.txt").write_text(ANCIENT + NEUTRAL, "utf-8")
    (tmp_path / "b.txt").write_text(NEUTRAL, "utf-8")
    call = ["segment", "a.txt", "b.txt", "--format", "jsonl", "-m", leaning_model.path]
    assert eras(cli(*call))[-2:] == ["ancient", "modern"]
    assert eras(cli(*call, "--no-context"))[-2:] == ["modern", "modern"]


def test_records_stand_alone(tmp_path, leaning_model):
    (path := tmp_path / "a.json").write_text(
        json.dumps([{"t": ANCIENT}, {"t": NEUTRAL}, {"t": ANCIENT + NEUTRAL}])
    )
    [document] = list_documents([str(path)], InputOptions(field="t"))
    [words] = Cutter(Segmenter(leaning_model)).cut_all(document.pieces())
    assert [runs[-1][0].era for runs in words.runs()] == ["ancient", "modern", "ancient"]


@pytest.mark.parametrize(("workers", "size"), [(1, len(BOOK)), (3, len(BOOK)), (3, 9001), (1, 701)])
def test_threads_and_pipes_give_the_result_of_one_call(leaning_model, workers, size):
    job = Segmenting(Segmenter(leaning_model), InputOptions(), format="jsonl")
    arriving = (BOOK[at : at + size] for at in range(0, len(BOOK), size))
    write_stream(job, read_pieces(Source("a"), arriving, job.input), (output := io.BytesIO()).write, workers)
    assert output.getvalue() == job.render(Passage(Source("a"), 1, BOOK))


def test_a_folder_a_cluster_and_a_pipe_agree(cli, tmp_path, leaning_model):
    from distributed import LocalCluster

    (tmp_path / "a.txt").write_text(BOOK, "utf-8")
    call = ["segment", "--format", "jsonl", "-m", leaning_model.path]
    piped = cli(*call, stdin=BOOK)
    cli(*call, "a.txt", "-o", "here/", "-j", 2)
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, processes=False, protocol="tcp", **addresses) as cluster:
        cli(*call, "a.txt", "-o", "there/", "--cluster", cluster.scheduler_address)
    for folder in ("here", "there"):
        assert (tmp_path / folder / "a.jsonl").read_text("utf-8") == piped
    cli(*call, "a.txt", "-o", "here/", "--no-context")
    assert eras((tmp_path / "here/a.jsonl").read_text("utf-8")) != eras(piped)
