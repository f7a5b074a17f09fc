import pytest
import toy
import toy_tags

from crosswise import CrosswiseError
from crosswise.corpus.corpus import Work
from crosswise.model.folder import ModelFolder
from crosswise.model.tagger import TaggerModel
from crosswise.training.tagger import train_tagger
from crosswise.training.tagger_labels import LINE_END, UNLABELLED, Label, Labelled
from crosswise.training.tagger_settings import TaggerSettings, TaughtText
from crosswise.training.tagger_taught import choose_lines
from crosswise.training.tagger_teacher import taught

MODERN = TaughtText(era="modern", standard="msr", teachers=2, teacher_epochs=2)


@pytest.fixture
def teach(toy_model, tmp_path):
    corpus = toy_tags.write(tmp_path / "tagged.txt", toy_tags.tagged("modern", 120))
    lines = [own.replace(" ", "") for own in toy.sentences("modern", 40, 1)]
    (tmp_path / "raw.txt").write_text("\n".join(lines + ["2024；"] * 5 + ["ABC"] * 3), "utf-8")

    def run(raw=(f"modern={tmp_path}/raw.txt",), texts=(MODERN,)):
        settings, output = TaggerSettings(taught=[*texts], taught_words=2), tmp_path / "model"
        train_tagger([f"modern:msr={corpus}"], [], settings, ModelFolder(toy_model), output, print, raw)
        return TaggerModel.from_part(ModelFolder(output).part("tagger"))

    return run


def labelled(sentences):
    pairs = [pair for own in sentences for pair in (*own, (LINE_END, None))]
    labels = [Label((tag,)) if tag else UNLABELLED for _, tag in pairs]
    return Labelled("toy", "modern", "msr", 1, [word for word, _ in pairs], labels)


def test_the_commonest_new_words_of_the_raw_text_join_the_tagger(teach):
    words = teach().knowledge.words
    assert {*words[-2:]} == {"2024", "；"} and "ABC" not in words


def test_teachers_outvote_a_tagger_that_knows_nothing(teach):
    model, answers = teach(raw=(), texts=()), labelled(toy_tags.tagged("modern", 40, 1))
    blank = model._replace(weights={name: 0 * own for name, own in model.weights.items()})
    text = answers._replace(labels=[UNLABELLED] * len(answers.words))
    result = taught(text, MODERN, blank, [labelled(toy_tags.tagged("modern", 120))], [], print)
    assert result.labels == [UNLABELLED if own.tags == ("MARK",) else own for own in answers.labels]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"raw": ()}, "no modern text"),
        ({"texts": [TaughtText(era="modern", standard="pku")]}, "no corpus is modern:pku"),
        ({"texts": ()}, "--raw needs"),
    ],
)
def test_what_the_teachers_lack_is_named(teach, options, message):
    with pytest.raises(CrosswiseError, match=message):
        teach(**options)


def test_works_give_equal_shares_of_lines_in_their_order():
    long, short = [f"{at:02}" for at in range(50)], ["甲乙", "丙丁"]
    works = [Work("long", "modern", long), Work("short", "modern", short)]
    chosen = choose_lines(works, 20)
    assert chosen[8:] == short and chosen[:8] == sorted({*chosen} & {*long})
    assert choose_lines(works, 1000) == long + short
