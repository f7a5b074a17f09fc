"""Every format says the same about each word."""

import csv
import json
import re
from xml.etree.ElementTree import fromstring

import conllu
import pytest

from crosswise import Segmenter

LINES = ["我们 研究生命起源。好！", "", "齐崔杼帅师伐莒"]
TEXT = "\n".join(LINES) + "\n"
XML = "<div>" + "".join(f"<p>{line}</p>" for line in LINES) + "</div>"
ASKED = {"tags": True, "confidence": True}


@pytest.fixture(scope="module")
def tokens(lines):
    return [token for line in lines("a.txt", TEXT, job=ASKED) for token in line["tokens"]]


def test_jsonl_gains_only_what_is_asked_for(lines, tokens):
    plain = [token for line in lines("a.txt", TEXT) for token in line["tokens"]]
    assert [{name: token[name] for name in ("word", "start", "end")} for token in tokens] == plain
    assert {token["confidence"] for token in tokens if token["word"] in "。！"} == {1}
    assert {("我们", "r"), ("。", "w")} <= {(token["word"], token["tag"]) for token in tokens}
    assert 0 < min(token["confidence"] for token in tokens) < 1


@pytest.mark.parametrize("colour", [False, True])
def test_text(segment, tokens, colour):
    written = re.sub("\x1b.*?m", "", segment("a.txt", TEXT, job=ASKED | {"colour": colour}))
    assert written.split() == ["{word}/{tag}/{confidence}".format(**token) for token in tokens]
    assert written.count("\n") == len(LINES)


def test_conllu(segment, tokens):
    rows = [row for sentence in conllu.parse(segment("a.txt", TEXT, "conllu", job=ASKED)) for row in sentence]
    assert [float(row["misc"]["Confidence"]) for row in rows] == [token["confidence"] for token in tokens]
    assert [row["xpos"] for row in rows] == [token["tag"] for token in tokens]
    assert (rows[0]["upos"], rows[0]["lemma"], rows[0]["feats"]) == ("PRON", "_", None)


def test_html(segment, tokens):
    titles = re.findall('<span title="(.*?)">(.*?)<', segment("a.txt", TEXT, "html", job=ASKED))
    assert titles == [("{tag} {confidence:.0%}".format(**token), token["word"]) for token in tokens]


def test_tei(segment, lines):
    tokens = [token for line in lines("a.xml", XML, job=ASKED) for token in line["tokens"]]
    words = fromstring(segment("a.xml", XML, "tei", job=ASKED)).findall("p/*")
    assert [(w.text, float(w.get("cert"))) for w in words] == [(t["word"], t["confidence"]) for t in tokens]
    assert [word.get("pos") for word in words] == [token["tag"] for token in tokens]


def test_records(segment, lines):
    alone = [lines("a.txt", line + "\n", job=ASKED)[0]["tokens"] for line in LINES]
    record = json.loads(segment("a.json", json.dumps({"t": LINES}), field="t", job=ASKED))
    assert record["confidence"] == [[token["confidence"] for token in line] for line in alone]
    assert record["tags"] == [[token["tag"] for token in line] for line in alone]
    [row] = csv.DictReader(segment("a.csv", f"t\n{LINES[0]}", field="t", job=ASKED).splitlines())
    assert list(map(float, row["confidence"].split())) == record["confidence"][0]
    assert row["tags"].split() == record["tags"][0]


def test_a_users_tag_stays_text(segment, segmenter):
    own, tag = Segmenter(segmenter.model), '"><b>&'
    own.add_word("北京", tag=tag)
    written = {form: segment("a.xml", "<p>北京</p>", form, own, {"tags": True}) for form in ("tei", "html")}
    assert fromstring(written["tei"])[0].get("pos") == tag and "<b>" not in written["html"]


def test_the_command_agrees_with_analyze(cli, segmenter):
    written = cli("segment", "--tags", "--confidence", "--format", "jsonl", stdin=LINES[0])
    expected = segmenter.analyze(LINES[0], **ASKED).tokens
    assert [(t["word"], t["tag"], t["confidence"]) for t in json.loads(written)["tokens"]] == [
        (token.word, token.tag, token.confidence) for token in expected
    ]


@pytest.mark.parametrize(("name", "content"), [("a.xml", "<p/>"), ("a.txt", "\n"), ("a.json", "[]")])
def test_nothing_to_annotate(segment, name, content):
    field = "t" if name == "a.json" else None
    assert segment(name, content, job=ASKED, field=field) == segment(name, content, field=field)
