import json
import os
import subprocess
import sys

import pytest

POEM = "秋风吹客衣，落日满江城。孤舟何处泊，远寺一钟声。"
BARE = POEM.replace("，", "").replace("。", "")


def test_lines_keep_their_places(cli):
    assert cli("punctuate", stdin=f"{BARE}\n\nv1.2\n　{BARE}") == f"{POEM}\n\nv1.2\n　{POEM}\n"
    assert cli("punctuate", "--marks", "breaks", stdin=BARE) == POEM.replace("，", "。") + "\n"
    assert "full, breaks" in cli("punctuate", "--marks", "some", status=2)


def test_a_folder_of_editions(cli, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text(
        f"#+TITLE: 集\n<pb:KR_1a>¶\n{BARE[:12]}¶\n<pb:KR_1b>¶\n{BARE[12:]}¶\n", "utf-8"
    )
    (tmp_path / "in/b.xml").write_text(f"<TEI><text><p>{BARE[:7]}<lb/>{BARE[7:]}</p></text></TEI>", "utf-8")
    cli("punctuate", "in", "-o", "out")
    assert [file.read_text("utf-8") for file in sorted((tmp_path / "out").glob("*.txt"))] == [POEM + "\n"] * 2


def test_records_gain_a_field(cli):
    records = [{"text": BARE, "n": 1}, {"text": [f"{BARE}\n{BARE}", ""]}, {"text": None}]
    out = cli("punctuate", "--field", "text", stdin="\n".join(map(json.dumps, records)))
    added = [POEM, [f"{POEM}\n{POEM}", ""], ""]
    assert list(map(json.loads, out.splitlines())) == [r | {"punctuated": p} for r, p in zip(records, added)]


@pytest.mark.skipif(os.name != "posix", reason="sizes a pseudo-terminal")
def test_a_book_shows_its_progress_on_a_terminal(tmp_path):
    import termios

    (tmp_path / "book.txt").write_text(f"{BARE}\n" * 10, "utf-8")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    command = [sys.executable, "-m", "crosswise", "punctuate", "book.txt", "-o", "out.txt"]
    subprocess.run(command, stderr=terminal, cwd=tmp_path, check=True)
    assert b"/210 " in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
