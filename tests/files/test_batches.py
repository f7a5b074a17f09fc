"""Folders, on this machine and on a cluster."""

import json
import os
import resource
import signal
import subprocess
import sys
import time

import pytest
import toy

from crosswise import CrosswiseError
from crosswise.files.processes import in_processes

COMMAND = [sys.executable, "-m", "crosswise", "segment"]


def fill(folder, files, lines=8):
    for number in range(files):
        path = folder / f"卷{number % 3}" / f"{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(toy.lines(8, number) * (lines // 8)) + "\n", "utf-8")


def write_mixed(folder):
    folder.mkdir(exist_ok=True)
    files = dict.fromkeys(["a.txt", "vol.1", "vol.2"], "我爱北京\n")
    files |= {"a.xml": "<p>我爱北京</p>", "b.csv": "正文\n我爱北京\n", "c.json": '[{"正文": "我爱北京"}]'}
    files |= {"d.txt": "# -*- mode: mandoku-view; -*-\n<pb:1a>¶\n我爱北京¶\n"}
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")


def outputs(folder, read=lambda path: path.read_bytes()):
    return {
        str(p.relative_to(folder)): read(p) for p in folder.rglob("*") if p.is_file() and p.name[0] != "."
    }


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_a_folder_is_mirrored_alike_for_any_workers(cli, tmp_path):
    fill(tmp_path / "in", 6, 2000)
    for workers in (1, 4):
        assert cli("segment", "in", "-o", f"out{workers}", "-j", workers) == ""
    mirrored = outputs(tmp_path / "out1")
    assert mirrored == outputs(tmp_path / "out4")
    assert {name: data.replace(b" ", b"") for name, data in mirrored.items()} == outputs(tmp_path / "in")


def test_a_bad_file_does_not_stop_the_rest(cli, tmp_path):
    fill(tmp_path / "in", 3)
    (tmp_path / "in/a.gz").write_text("not gzip")
    assert "a.gz" in cli("segment", "in", "-o", "out", status=1)
    assert len(outputs(tmp_path / "out")) == 3


def test_a_killed_batch_resumes(cli, tmp_path):
    fill(tmp_path / "in", 60, 2000)
    with subprocess.Popen([*COMMAND, "in", "-o", "out", "--format", "conllu"], cwd=tmp_path) as process:
        wait_for(lambda: any((tmp_path / "out").rglob("*.conllu")))
        process.kill()
    finished = outputs(tmp_path / "out", lambda path: path.stat().st_ino)
    assert 0 < len(finished) < 60
    for output in ("out", "whole"):
        cli("segment", "in", "-o", output, "--format", "conllu")
    assert finished.items() <= outputs(tmp_path / "out", lambda path: path.stat().st_ino).items()
    assert outputs(tmp_path / "out") == outputs(tmp_path / "whole")
    assert [path.name for path in (tmp_path / "out").rglob(".*")] == [".crosswise-journal"]


def test_a_lost_worker_is_reported_after_the_others_results():
    results = []
    with pytest.raises(CrosswiseError, match="run again to resume"):
        for result in in_processes(signal.raise_signal, [signal.SIGURG, signal.SIGKILL, signal.SIGURG], 2):
            results.append(result)
    assert results == [None, None]


def test_spawned_workers_write_the_same(cli, tmp_path):
    fill(tmp_path / "in", 4)
    (tmp_path / "words.txt").write_text("我们开发", "utf-8")
    options = ["in", "--tags", "--force-dict", "words.txt"]
    script = "from crosswise import cli; from crosswise.files import processes as p; p.START_METHOD = 'spawn'"
    spawning = [sys.executable, "-c", f"{script}; cli.main()", "segment", *options, "-j", "2", "-o", "out"]
    subprocess.run(spawning, cwd=tmp_path, check=True)
    cli("segment", *options, "-j", 1, "-o", "alone")
    assert len(outputs(tmp_path / "out")) == 4
    assert outputs(tmp_path / "out") == outputs(tmp_path / "alone")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_workers_stop_with_their_run_and_leave_whole_files(tmp_path, stop):
    fill(tmp_path / "in", 200, 2000)
    command = [*COMMAND, "in", "-o", "out", "--format", "conllu", "-j", "2"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        wait_for(lambda: any((tmp_path / "out").rglob("*.conllu")))
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate(timeout=120)[1]  # each worker holds this pipe
    written = outputs(tmp_path / "out")
    assert len(written) < 200
    assert all(data.count(b"# newpar") == 2000 for data in written.values())
    assert not any((tmp_path / "out").rglob("*partial"))


def test_no_stale_result_is_kept(cli, tmp_path):
    (tmp_path / "in").mkdir()
    source, result, words = tmp_path / "in/a.txt", tmp_path / "out/a.txt", tmp_path / "words.txt"

    def rerun(*options):
        cli("segment", "in", "-o", "out", "--force-dict", words, *options)
        return result.read_text("utf-8")

    words.write_text("")
    source.write_text("我爱北京", "utf-8")
    assert rerun() == "我 爱 北京\n"
    before = source.stat()
    source.write_text("我爱上海", "utf-8")
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert rerun() == "我 爱 上海\n"
    assert rerun("-d", "/") == "我/爱/上海\n"
    words.write_text("我爱", "utf-8")
    assert rerun("-d", "/") == "我爱/上海\n"
    result.unlink()
    assert rerun("-d", "/") == "我爱/上海\n"


def test_users_files_in_the_output_folder_are_left_alone(cli, tmp_path):
    fill(tmp_path / "in", 1)
    (result := tmp_path / "out/卷0/0.txt").parent.mkdir(parents=True)
    for cause in ("not written by crosswise", "edited since"):
        result.write_text("mine")
        result.chmod(0o640)
        assert cause in cli("segment", "in", "-o", "out", status=1)
        assert result.read_text() == "mine"
        cli("segment", "in", "-o", "out", "--overwrite")
        assert result.read_bytes().replace(b" ", b"") == (tmp_path / "in/卷0/0.txt").read_bytes()
        assert result.stat().st_mode & 0o777 == 0o640


def test_a_failed_run_deletes_nothing(cli, tmp_path):
    fill(tmp_path / "in", 1)
    cli("segment", "in", "-o", "out")
    good = outputs(tmp_path / "out")
    cli("segment", "in", "-o", "out", "--field", "body", status=1)
    assert good and outputs(tmp_path / "out") == good


def test_two_runs_share_a_folder(cli, tmp_path):
    fill(tmp_path / "long", 30, 2000)
    (tmp_path / "short/卷0").mkdir(parents=True)
    (tmp_path / "short/卷0/other.txt").write_text("天下", "utf-8")
    with subprocess.Popen([*COMMAND, "long", "-o", "out", "--format", "html"], cwd=tmp_path) as process:
        wait_for(lambda: any((tmp_path / "out/卷0").glob(".*partial")))
        process.send_signal(signal.SIGSTOP)
        try:
            cli("segment", "short", "-o", "out")
        finally:
            process.send_signal(signal.SIGCONT)
        assert process.wait(120) == 0
    assert len(outputs(tmp_path / "out")) == 31
    cli("segment", "short", "-o", "out", "-d", "/")  # its entry in the journal survived the other run


def test_a_mixed_folder_gets_each_formats_suffix(cli, tmp_path):
    write_mixed(tmp_path / "in")
    cli("segment", "in", "-o", "out", "--field", "正文", "--format", "jsonl")
    written = outputs(tmp_path / "out", lambda path: path.read_text("utf-8"))
    expected = {"a.txt.jsonl", "a.xml.jsonl", "b.csv", "c.json", "d.jsonl", "vol.1.jsonl", "vol.2.jsonl"}
    assert written.keys() == expected
    assert written["b.csv"] == "\ufeff正文,words\n我爱北京,我 爱 北京\n"
    assert json.loads(written["d.jsonl"])["tokens"][0]["place"] == "1a"


def test_an_output_inside_the_input_is_not_read_again(cli, tmp_path):
    fill(tmp_path / "in", 2)
    for _ in range(2):
        cli("segment", "in", "-o", "in/out")
    assert len(outputs(tmp_path / "in")) == 4


def test_inputs_are_never_overwritten(cli, tmp_path):
    fill(tmp_path / "in", 2)
    before = outputs(tmp_path / "in")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/卷1").symlink_to(tmp_path / "in/卷1")
    for output in ("in", "out"):
        assert "also an input" in cli("segment", "in", "-o", output, status=1)
    assert outputs(tmp_path / "in") == before


def test_a_full_disk_leaves_no_half_file(cli, tmp_path):
    fill(tmp_path / "in", 1, 2000)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    assert "0.txt: file too large" in cli("segment", "in", "-o", "out", status=1, preexec_fn=limit)
    assert outputs(tmp_path / "out") == {}


@pytest.fixture
def cluster(tmp_path):
    from distributed import Client

    described, processes = tmp_path / "scheduler.json", []

    def start(*arguments):
        common = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", described]
        processes.append(subprocess.Popen([sys.executable, "-m", "dask", *arguments, *common], cwd=tmp_path))

    try:
        start("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0")
        for _ in range(2):
            start("worker", "--no-nanny", "--nthreads", "1")
        with Client(scheduler_file=described, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads(described.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_survives_a_killed_worker(cli, tmp_path, cluster):
    address, workers = cluster
    fill(tmp_path / "in", 60, 2000)
    (tmp_path / "words.txt").write_text("我们开发", "utf-8")
    options = ["in", "--format", "conllu", "--force-dict", "words.txt"]
    with subprocess.Popen([*COMMAND, *options, "-o", "out", "--cluster", address], cwd=tmp_path) as process:
        wait_for(lambda: len(list((tmp_path / "out").rglob("*.conllu"))) >= 4)
        workers[0].kill()
        assert len(list((tmp_path / "out").rglob("*.conllu"))) < 60
        assert process.wait(120) == 0
    cli("segment", *options, "-o", "local")
    write_mixed(tmp_path / "mixed")
    cli("segment", "mixed", "--field", "正文", "--unwrap", "-o", "out/mixed", "--cluster", address)
    cli("segment", "mixed", "--field", "正文", "--unwrap", "-o", "local/mixed")
    assert outputs(tmp_path / "out") == outputs(tmp_path / "local")


def test_a_cluster_with_no_workers_says_so(cli, tmp_path):
    from distributed import LocalCluster

    fill(tmp_path / "in", 1)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as empty:
        options = ["--cluster", empty.scheduler_address, "--wait", 0]
        assert "has no workers" in cli("segment", "in", "-o", "out", *options, status=1)
