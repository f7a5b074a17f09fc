from whoosh.fields import TEXT, Schema
from whoosh.index import create_in
from whoosh.qparser import QueryParser

from crosswise.analyse import ChineseAnalyzer


def test_whoosh_finds_and_highlights_words(tmp_path):
    index = create_in(str(tmp_path), Schema(body=TEXT(stored=True, analyzer=ChineseAnalyzer())))
    with index.writer() as writer:
        writer.add_document(body="我们的图书馆很安静。")
        writer.add_document(body="他在读 Running Dogs，……")
    with index.searcher() as searcher:

        def found(query):
            return [
                hit.highlights("body")
                for hit in searcher.search(QueryParser("body", index.schema).parse(query))
            ]

        assert found("图书") == ['我们的<b class="match term0">图书</b>馆很安静']
        assert len(found("dog")) == len(found('"图书馆很安静"')) == 1
        assert found("……") == found("的") == []
