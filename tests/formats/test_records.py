"""JSON, CSV and TSV come back as they were, with words."""

import csv
import io
import json

import pytest

from crosswise import CrosswiseError

WORDS = ["我", "爱", "北京"]
ROWS = [["编号", "正文", "备注"], ["007", "我爱\r\n北京", '他说,"好";\n我们明天早上开会'], ["8", "", "=1+1"]]


def table(rows, delimiter=",", ending="\r\n"):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, lineterminator=ending).writerows(rows)
    return file.getvalue()


def rows_of(written, delimiter=","):
    assert written.startswith("\ufeff")
    return list(csv.reader(io.StringIO(written[1:], newline=""), delimiter=delimiter))


@pytest.mark.parametrize("title", [[], [["读者来信"], []], [["正文", "", ""], ["", "", ""]]])
@pytest.mark.parametrize(
    ("name", "delimiter", "encoding"),
    [("a.csv", ",", "gbk"), ("a.CSV", ";", "utf-8-sig"), ("a.tsv", "\t", "utf-16"), ("a.csv", "\t", "utf-8")],
)
def test_tables_as_excel_saves_them(segment, name, delimiter, encoding, title):
    written = segment(name, table(title + ROWS, delimiter).encode(encoding), field="正文")
    expected = [[*row, words] for row, words in zip(ROWS, ["words", "我 爱 北京", ""])]
    assert rows_of(written, delimiter) == title + expected


def test_uneven_rows_keep_words_in_their_column(segment):
    written = segment("a.csv", "text ,b\n北京\n\n北京,1,,\n北京,2", field="text")
    assert written == "\ufefftext ,b,words\n北京,,北京\n\n北京,1,北京\n北京,2,北京\n"


def test_tsv_that_quotes_nothing(segment):
    written = segment("a.tsv", 'a\tb\tc\n\t"北京"好\t1\n', field="b")
    assert written.endswith('\t"北京"好\t1\t""" 北京 "" 好"\n')


@pytest.mark.parametrize("text", ["=1+1", " +北京", "-北京", "@北京"])
def test_no_words_cell_is_a_formula(segment, text):
    _, (_, words) = rows_of(segment("a.csv", table([["text"], [text]]), field="text"))
    assert words.replace(" ", "") == "'" + text.strip()


def test_a_long_table(segment):
    rows = [["text", "n"], *(["我爱\n北京", str(number)] for number in range(30000))]
    assert rows_of(segment("a.csv", table(rows), field="text"))[1:] == [[*r, "我 爱 北京"] for r in rows[1:]]


@pytest.mark.parametrize("name", ["a.json", "pretty.json", "a.jsonl", "lines.json"])
def test_json_with_lists_and_nulls(segment, name):
    values = ["我爱北京", None, "", [], ["我爱北京", None, "北京"], float("nan")]
    records = [{"id": 1}, *({"t": value, "x": {"t": 1}} for value in values), {}] * 300
    array = name in ("a.json", "pretty.json")
    saved = json.dumps(records, indent=2 if "pretty" in name else None)
    written = segment(name, saved if array else "\n".join(map(json.dumps, records)), field="t")
    found = json.loads(written) if array else list(map(json.loads, written.splitlines()))
    assert [record.pop("words") for record in found] == [
        [],
        WORDS,
        [],
        [],
        [],
        [WORDS, [], ["北京"]],
        [],
        [],
    ] * 300
    assert json.dumps(found) == json.dumps(records)


@pytest.mark.parametrize(("saved", "written"), [("[]", "[]\n"), ("[null]", "[null]\n"), ("", "")])
def test_json_with_no_records(segment, saved, written):
    assert segment("a.json", saved, field="t") == written


@pytest.mark.parametrize(
    ("name", "content", "field", "message"),
    [
        ("a.csv", "题目\nid;正文\n1;天\n", None, "--field is needed.*'id', '正文'$"),
        ("a.csv", "id,正文\n1,天\n", "text", "no field 'text'.*'id', '正文'$"),
        ("a.csv", "id,t\n1,天,下\n", "t", "line 2: more cells than the header"),
        ("a.csv", 'id,t\n1,"天\n2,下\n', "t", "line 2: bad quoting"),
        ("a.csv", "\n" * 60 + "t\n天\n", "t", "line 61: the header must be"),
        ("a.csv", "t,t\n天,下\n", "t", "two columns are named"),
        ("a.csv", "t,words\n天,下\n", "t", "'words' exists"),
        ("a.json", '[{"id": 1, "t": "天"}]', None, "--field is needed.*'id', 't'$"),
        ("a.jsonl", '{"id": 1}\n{"t": "天"}', "text", "no field 'text'.*'id', 't'$"),
        ("a.jsonl", '{"t": "天"}\n{"t": 3}', "t", "line 2: the field 't' is not a string"),
        ("a.jsonl", '{"t": "天", "words": 1}', "t", "'words' exists"),
        ("a.json", '[{"t": "天"}\n{"t": "下"}]', "t", "line 2: not JSON"),
        ("a.json", '[\n"天"]', "t", "line 2: not a JSON object"),
        ("a.txt", "天下", "t", "line 1: not JSON"),
    ],
)
def test_refusals_name_the_cause(segment, name, content, field, message):
    with pytest.raises(CrosswiseError, match=message):
        segment(name, content, field=field)
