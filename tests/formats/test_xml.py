"""XML in, and the same XML out."""

import re
from xml.etree.ElementTree import canonicalize, fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosswise import CrosswiseError, Segmenter

BOOK = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>书名</title></teiHeader>
<text><body><div><head>序</head><pb n="1a"/>
  <p>我们住在北
     <lb n="2"/>京<note>就是<lb n="3"/>首都</note>。他<app><rdg>门</rdg><lem>们</lem></app>来了。</p>
  <lg><l><choice><sic>己</sic><corr>已</corr></choice>见<g ref="#a"/></l><l>New
    York</l></lg>
</div></body><back><div type="apparatus"><p>校记</p></div></back></text></TEI>
"""


def untagged(document):
    return re.sub(r"</?(w|pc)>", "", document)


def test_a_line_for_each_paragraph_of_the_main_text(paragraphs):
    assert paragraphs("a.xml", BOOK) == ["序", "我们住在北京。他们来了。", "就是首都", "已见〓", "New York"]


def test_words_run_across_markers_and_know_their_places(lines):
    title, paragraph, note, *_ = (
        [(token["word"], token["place"]) for token in line["tokens"]] for line in lines("a.xml", BOOK)
    )
    assert title == [("序", None)]
    assert {("北京", "1a"), ("。", "3"), ("他", "3"), ("们", "3")} <= {*paragraph}
    assert (note[0][1], note[-1]) == ("2", ("首都", "3"))


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ("<p>我爱<hi>北</hi>京</p>", "我 爱 北 京\n"),
        ("<p>我爱北<anchor/><!-- x --><hi> </hi>\n京</p>", "我 爱 北京\n"),
        ("<p>我爱北<g>京</g></p>", "我 爱 北京\n"),
        ("<p><hi>T</hi>he <g>(a+b)</g></p>", "T he (a+b)\n"),
        ("<p><w>我爱</w>北京</p>", "我爱 北京\n"),
        ("<doc><title>北京</title><line>我<b>爱</b>北京</line></doc>", "北京\n我 爱 北京\n"),
        ("<p><![CDATA[北京<]]>&#x5317;京</p>", "北京 < 北京\n"),
        ('<!DOCTYPE p SYSTEM "none.dtd"><p>&CB01;</p>', "&CB01;\n"),
        ("<p/>", ""),
    ],
)
def test_what_joins_and_what_divides(segment, document, expected):
    assert segment("a.xml", document) == expected


def test_tei_gives_the_document_back_with_words(segment):
    written = segment("a.xml", BOOK, "tei")
    assert untagged(written) == BOOK
    assert '<w>北\n     <lb n="2"/>京</w><note>' in written and "</note><pc>。</pc>" in written
    assert "<title>书名</title>" in written and "<rdg>门</rdg><lem><w>们</w></lem>" in written
    assert segment("again.xml", written, "tei") == written


def test_tei_of_a_long_document_in_another_encoding(segment):
    long = BOOK.replace("<lg>", "<p>天下大事<note>注文</note>，分久必合。</p>" * 7000 + "<lg>")
    saved = long.replace("UTF-8", "GBK").replace("\n", "\r\n").encode("gbk")
    written = segment("a.xml", saved, "tei")
    assert untagged(written) == long and len(fromstring(written).findall(".//{*}pc")) > 14000


def test_words_are_in_the_documents_namespace(segment):
    written = segment("a.xml", '<t:p xmlns:t="urn:t">北京</t:p>', "tei")
    assert fromstring(written).findtext("{urn:t}w") == "北京"


ATOMS = [*"天下我们北京。，a1 \n\u3000\u0301😀", "&amp;", "&#x4eac;", "&#10;", "<![CDATA[<京]]>", "<!--天-->"]
ATOMS += ['<lb n="1>"/>', "<pb></pb>", "<g/>", "<g>𠀤</g>", "<g>[口*天]</g>", "<space/>", "<?x 天?>"]
NAMES = st.sampled_from(["p", "hi", "note", "app", "lem", "rdg", "choice", "div", "fw", "g", "x"])
contents = st.recursive(
    st.lists(st.sampled_from(ATOMS), max_size=6).map("".join),
    lambda inner: st.lists(inner | st.builds("<{0}>{1}</{0}>".format, NAMES, inner), max_size=4).map("".join),
)


@given(contents)
def test_removing_the_tags_finds_the_input_again(segment, content):
    document = f"<text>{content}</text>"
    written = segment("any.xml", document, "tei")
    assert canonicalize(untagged(written), with_comments=True) == canonicalize(document, with_comments=True)
    tagged = [element for element in fromstring(written).iter() if element.tag in ("w", "pc")]
    assert len(tagged) == len(
        segment("any.xml", document, job={"delimiter": "|"}).replace(" ", "").replace("|", " ").split()
    )


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ('<!DOCTYPE p [<!ENTITY a "天">]><p>&a;</p>', "line 1: the entity a is declared"),
        ('<!DOCTYPE p [<!ENTITY a SYSTEM "a.xml">]><p>&a;</p>', "the entity a is declared"),
        ("<p>\n天<hi>下</p>", "line 2: not well-formed XML"),
        ("<p>" * 300 + "</p>" * 300, "nested more than"),
    ],
    ids=range(4),
)
def test_bad_documents(segment, document, message):
    with pytest.raises(CrosswiseError, match=message):
        segment("a.xml", document)


@pytest.mark.parametrize("mode", ["default", "search", "all"])
def test_not_even_a_forced_word_crosses_an_edge(segment, segmenter, mode):
    own = Segmenter(segmenter.model)
    own.add_word("北京", force=True)
    assert segment("a.xml", "<p><hi>北</hi>京</p>", using=own, job={"mode": mode}) == "北 京\n"
