import json

import pytest

from crosswise.files.run import Destination, run_job
from crosswise.files.segmenting import Segmenting
from crosswise.formats.readers import InputOptions


@pytest.fixture(scope="session")
def segment(segmenter, tmp_path_factory):
    """Saves some content under a name, and returns what `crosswise segment` makes of it."""
    folder = tmp_path_factory.mktemp("formats")

    def run(name, content, format="text", using=segmenter, job=None, **options):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        job = Segmenting(using, InputOptions(**options), format=format, **job or {})
        run_job(job, [str(folder / name)], Destination(str(folder / "output")))
        return (folder / "output").read_bytes().decode()

    return run


@pytest.fixture(scope="session")
def lines(segment):
    """The same, as the objects of `--format jsonl`."""
    return lambda *given, **options: list(map(json.loads, segment(*given, "jsonl", **options).splitlines()))


@pytest.fixture(scope="session")
def paragraphs(lines):
    return lambda *given, **options: [line["text"] for line in lines(*given, **options)]
