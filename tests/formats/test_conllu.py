import conllu


def test_a_sentence_for_each_sentence(segment):
    paragraph = ["他说：“走吧！”", "我问：3.5 元够吗？！", '"够了。"', "于是走了……"]
    sentences = conllu.parse(segment("a.txt", "".join(paragraph) + "\n\n完。\n", "conllu"))
    assert [sentence.metadata["text"] for sentence in sentences] == [*paragraph, "完。"]
    assert [sentence.metadata["sent_id"] for sentence in sentences] == ["1-1", "1-2", "1-3", "1-4", "3-1"]
    assert ["newpar" in sentence.metadata for sentence in sentences] == [True, False, False, False, True]
    assert sentences[0][-1]["misc"]["SpaceAfter"] == "No"
