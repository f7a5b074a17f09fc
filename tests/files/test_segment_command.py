"""`crosswise segment` with one output: encodings, formats, pipes and errors."""

import bz2
import gzip
import json
import lzma
import os
import pty
import signal
import subprocess
import sys
import zipfile
from html.parser import HTMLParser

import conllu
import pytest
import toy

TEXT = "河東郡守遣使入朝，天子許之。\n\n我們 明天早上開會\n"
ODD = '<script>alert("x")</script> &amp; \\ 𠀤\x07 # 他说：“学而时习之，不亦说乎？”\n\n\t 空 白 \n'
COMMAND = [sys.executable, "-m", "crosswise", "segment"]


def words_of(segmenter, text, delimiter=" "):
    lines = text.split("\n")[:-1]
    return "".join(delimiter.join(t.word for t in segmenter.analyze(line).tokens) + "\n" for line in lines)


def test_one_line_out_for_each_line_in(cli, segmenter):
    assert cli("segment", stdin=TEXT + ODD) == words_of(segmenter, TEXT + ODD)
    assert cli("segment", "-", "-d", "／", stdin=TEXT.rstrip()) == words_of(segmenter, TEXT, "／")
    assert cli("segment", stdin="") == ""


def test_files_as_people_save_them(cli, segmenter, tmp_path):
    encodings = ["utf-8", "utf-8-sig", "gb18030", "cp950", "utf-16"]
    saved = {f"{name}.txt": TEXT.replace("\n", "\r\n").encode(name) for name in encodings}
    saved |= {"a.gz": gzip.compress(TEXT.encode("gbk")), "a.bz2": bz2.compress(TEXT.encode())}
    saved |= {"a.xz": lzma.compress(TEXT.encode()), "mac.txt": TEXT.replace("\n", "\r").encode()}
    for name, data in saved.items():
        (tmp_path / name).write_bytes(data)
    bare_locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert cli("segment", *saved, env=bare_locale) == words_of(segmenter, TEXT) * len(saved)


def test_an_invalid_byte(cli, tmp_path):
    (tmp_path / "bad.txt").write_bytes("甲乙\n".encode() + b"\xff" + "丙丁\n戊己\n".encode())
    assert "bad.txt: line 2" in cli("segment", "bad.txt", "-o", "out.txt", status=1)
    assert os.listdir(tmp_path) == ["bad.txt"]
    assert cli("segment", "bad.txt", "--errors", "replace").replace(" ", "") == "甲乙\n\ufffd丙丁\n戊己\n"


def test_a_binary_file_is_refused_by_name(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "稿.docx", "w") as archive:
        archive.writestr("word/document.xml", TEXT)
    assert "稿.docx: this is a binary file" in cli("segment", "稿.docx", status=1)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["missing.txt"], 1, "missing.txt: no such file"),
        (["-u", "missing.txt"], 1, "missing.txt: no such file"),
        (["--era", "tang"], 2, "choose one of auto, ancient"),
        (["--standard", "ctb"], 2, "this model has"),
        (["--format", "xml"], 2, "choose one of text"),
        (["--encoding", "nope"], 2, "unknown encoding"),
        (["--input", "pdf"], 2, "choose one of text"),
        (["--format", "tei"], 1, "needs XML input"),
        (["--nope"], 2, "--nope"),
        (["-m", "."], 1, "not a model folder"),
        (["-o", "/dev/full"], 1, "no space left"),
    ],
)
def test_bad_calls(cli, arguments, status, message):
    assert message in cli("segment", *arguments, stdin=TEXT, status=status)


def test_no_input_is_overwritten(cli, tmp_path):
    (source := tmp_path / "only.txt").write_text(TEXT, "utf-8")
    (tmp_path / "soft.txt").symlink_to(source)
    os.link(source, tmp_path / "hard.txt")
    for output in ("./only.txt", "soft.txt", "hard.txt", "."):
        assert "also an input" in cli("segment", "only.txt", "-o", output, status=1)
    assert "also an input" in cli("segment", "-u", "only.txt", "-o", "soft.txt", status=1)
    assert source.read_text("utf-8") == TEXT


def test_jsonl_without_context_is_what_analyze_gives_for_each_line(cli, segmenter):
    records = list(
        map(json.loads, cli("segment", "--format", "jsonl", "--no-context", stdin=TEXT + ODD).splitlines())
    )
    assert records == [
        {"text": text, "tokens": [t._asdict() for t in tokens], "eras": [span._asdict() for span in eras]}
        for text, tokens, eras in map(segmenter.analyze, (TEXT + ODD).split("\n")[:-1])
    ]


def test_conllu_reads_back(cli, segmenter):
    sentences = conllu.parse(cli("segment", "--format", "conllu", stdin=TEXT + ODD))
    expected = [line.split() for line in words_of(segmenter, TEXT + ODD).split("\n") if line]
    assert [[token["form"] for token in sentence] for sentence in sentences] == expected
    for sentence in sentences:
        spaced = (token["form"] + " " * ("SpaceAfter" not in token["misc"]) for token in sentence)
        assert "".join(spaced).strip() == sentence.metadata["text"]


def test_conllu_ids_are_unique_across_inputs(cli, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT, "utf-8")
    sentences = conllu.parse(cli("segment", "a.txt", "-", "--format", "conllu", stdin=TEXT))
    assert len({sentence.metadata["sent_id"] for sentence in sentences}) == len(sentences) == 4


def test_html_keeps_text_as_text(cli):
    tags, text = set(), []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), text.append
    page = cli("segment", "--format", "html", stdin=ODD)
    parser.feed(page.partition("<main>\n")[2].partition("</main>")[0])
    assert (tags, "".join(text)) == ({"p", "span"}, ODD)


def test_field_keeps_the_other_fields(cli):
    line = '{"id": 12345678901234567890123, "x": 1.10, "body": "我爱\\n北京\\ud800"}'
    out = cli("segment", "--field", "body", stdin=line + "\n")
    assert out.startswith(line[:-1])
    assert json.loads(out)["words"] == ["我", "爱", "北京", "\ud800"]
    assert cli("segment", "--field", "body", stdin=line + "\n{}") == out + '{"words": []}\n'


def test_documents_that_cannot_share_an_output(cli, tmp_path):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text("body\n天下\n", "utf-8")
    assert "give a folder" in cli("segment", "a.csv", "b.csv", "--field", "body", status=2)


def test_dictionaries_and_modes(cli, tmp_path):
    (tmp_path / "words.txt").write_text("和服\n", "utf-8")
    assert cli("segment", "-u", "words.txt", stdin="产品和服务") == "产品 和 服务\n"
    assert cli("segment", "--force-dict", "words.txt", stdin="产品和服务") == "产品 和服 务\n"
    assert {"图书", "图书馆"} <= set(cli("segment", "--mode", "search", stdin="我去图书馆").split())
    assert "研究生" in cli("segment", "-a", stdin="研究生命起源").split()


@pytest.mark.parametrize("format", ["text", "conllu"])
def test_a_large_file_is_the_same_on_any_number_of_cores(cli, tmp_path, format):
    (tmp_path / "big.txt").write_text("\n".join(toy.lines(12000)), "utf-8")
    one, three = (cli("segment", "big.txt", "--format", format, "-j", n) for n in (1, 3))
    assert one == three and one.count("\n") >= 12000


@pytest.mark.parametrize("inputs", [[], ["/dev/stdin"]])
def test_answers_each_line_and_ends_on_ctrl_c(inputs):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(COMMAND + inputs, bufsize=0, **pipes) as process:
        for _ in range(2):
            process.stdin.write("我爱北京\n".encode())
            assert process.stdout.readline().decode() == "我 爱 北京\n"
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"")


def test_a_named_standard_output_is_appended_to(tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("ab") as file:
        subprocess.run([*COMMAND, "-o", "/dev/stdout"], input="我爱北京".encode(), stdout=file, check=True)
    assert log.read_text("utf-8") == "earlier\n我 爱 北京\n"


def test_closed_standard_streams(cli, tmp_path):
    assert "standard input" in cli("segment", status=1, preexec_fn=lambda: os.close(0))
    assert "standard output: is closed" in cli(
        "segment", stdin="我", status=1, preexec_fn=lambda: os.close(1)
    )
    (tmp_path / "a.txt").write_text("我爱北京", "utf-8")
    cli("segment", "a.txt", "-o", "b.txt", preexec_fn=lambda: os.closerange(0, 3))
    assert (tmp_path / "b.txt").read_text("utf-8") == "我 爱 北京\n"


def test_a_closed_pipe_is_quiet(tmp_path):
    (path := tmp_path / "big.txt").write_text("\n".join(toy.lines(40000)), "utf-8")
    with subprocess.Popen([*COMMAND, path], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (0, b"")


def test_colours_on_a_terminal():
    screen, terminal = pty.openpty()
    environment = os.environ | {"NO_COLOR": ""}
    subprocess.run(
        [*COMMAND, "--era", "modern"], input="我爱北京\n".encode(), stdout=terminal, env=environment
    )
    assert os.read(screen, 999).decode().strip() == "\x1b[34m我 爱 北京\x1b[0m"


def test_version(cli):
    assert cli("-V") == cli("segment", "-V")
    assert "model" in cli("-V")
