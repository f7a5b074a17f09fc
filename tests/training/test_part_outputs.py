import toy

from crosswise.training.output import CHECKPOINT, work_folder


def test_making_a_part_keeps_another_runs_work(cli, tmp_path):
    (tmp_path / "raw.txt").write_text("\n".join(toy.lines(1000, 0)), "utf-8")
    (work := work_folder(tmp_path / "model")).mkdir()
    for name in (CHECKPOINT, "labels"):
        (work / name).write_text("hours of work")
    command = "build-idf", "--raw", "modern=raw.txt", "-o"
    assert "stopped training run" in cli(*command, "model", status=1)
    (work / CHECKPOINT).unlink()
    for output in ("model", "other"):
        cli(*command, output)
    assert (work / "labels").read_text() == "hours of work"
    assert list(tmp_path.rglob("*.training")) == [work]
