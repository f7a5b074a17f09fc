"""`crosswise eval`: scoring a model, or another tool's output, against gold corpora."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import batched, islice, pairwise, zip_longest
from pathlib import Path
from typing import Any

from crosswise.base.eras import AUTO, ERAS
from crosswise.base.errors import CrosswiseError, UsageError
from crosswise.corpus.corpus import CUSTOM, Corpus
from crosswise.corpus.reading import read_sentences
from crosswise.evaluation.errors import group_errors
from crosswise.evaluation.metrics import score, word_spans
from crosswise.model.folder import ModelFolder

GOLD = "gold"
Sentences = list[list[str]]
Result = dict[str, Any]


def read_predicted(path: Path, corpus: Corpus) -> Sentences:
    """Another tool's output, which must hold the corpus's text, sentence for sentence."""
    predicted = read_sentences(path)
    for found, text, gold_line in zip_longest(predicted, corpus.texts, corpus.line_numbers):
        if found is None:
            problem = f"line {predicted[-1][0] + 1 if predicted else 1}: the file ends before"
        elif text is None:
            problem, gold_line = f"line {found[0]}: the file goes on past", corpus.line_numbers[-1]
        elif found[1].text != text:
            problem = f"line {found[0]}: the text differs from"
        else:
            continue
        raise CrosswiseError(
            f"{path}: {problem} line {gold_line} of {corpus.name}; only the spaces may differ"
        )
    return [sentence.pieces for _, sentence in predicted]


def _standard_for(folder: ModelFolder, corpus: Corpus, era: str) -> str | None:
    """The corpus's standard, if the model knows it and a user would have to ask for it."""
    eras = ERAS if era == AUTO else [era]
    known = any(corpus.standard in folder.config.standards_of(name) for name in eras)
    return (
        corpus.standard if known and corpus.standard != folder.config.defaults.get(str(corpus.era)) else None
    )


def segment_corpus(
    folder: ModelFolder, corpus: Corpus, era: str, **options: Any
) -> tuple[Sentences, list[str]]:
    """Each sentence's words, and the era of most of its characters."""
    import numpy as np

    from crosswise.kernel.strings import word_lists
    from crosswise.segmenter import Segmenter, join_lines

    segmenter = Segmenter(folder, era, _standard_for(folder, corpus, era), None, force_dict=None, **options)
    sentences, eras, history = Sentences(), list[str](), ""
    for lines in batched(corpus.texts, 1000, strict=False):
        text, line_ends = join_lines(lines)
        reading, starts, ends = segmenter.read(text, history=history)
        history = segmenter.recent(history + "\n".join([*lines, ""]))
        sentences += word_lists(text, reading.codes, starts, ends, line_ends)
        votes = np.add.reduceat(np.eye(len(ERAS))[reading.eras], np.append(0, line_ends[:-1] + 1))
        eras += [ERAS[at] for at in votes.argmax(axis=1)]
    return sentences, eras


def _tag_scores(
    folder: ModelFolder, corpus: Corpus, era: str, predicted: Path | None, **options: Any
) -> Result:
    from crosswise.evaluation.tags import predicted_tag_scores, tag_scores
    from crosswise.segmenter import Segmenter

    if predicted:
        return predicted_tag_scores(corpus.sentences, predicted)
    return tag_scores(corpus.sentences, Segmenter(folder, era, _standard_for(folder, corpus, era), **options))


def detect_era(corpus: Corpus) -> str:
    """The era of most of a corpus's sentences, according to the bundled model."""
    sample = Corpus(corpus.name, None, None, corpus.sentences[:: len(corpus.sentences) // 500 + 1])
    return Counter(segment_corpus(ModelFolder(), sample, AUTO)[1]).most_common(1)[0][0]


def name_corpora(corpora: list[Corpus]) -> list[Corpus]:
    """Give an era and a standard to the corpora that came without."""
    return [replace(c, era=c.era or detect_era(c), standard=c.standard or CUSTOM) for c in corpora]


def aligned(gold: Sequence[str], predicted: Sequence[str]) -> list[tuple[str, str]]:
    """The two cuts of a sentence, side by side between the boundaries that they share."""
    sides = [dict(zip(word_spans(words), words, strict=True)) for words in (gold, predicted)]
    shared = sorted({end for _, end in sides[0]} & {end for _, end in sides[1]})
    columns = (
        [
            " ".join(word for (at, _), word in side.items() if start <= at < end)
            for start, end in pairwise([0, *shared])
        ]
        for side in sides
    )
    return list(zip(next(columns), next(columns), strict=True))


def _errors(corpus: Corpus, predicted: Sentences) -> Iterator[Result]:
    for line, sentence, guessed in zip(corpus.line_numbers, corpus.sentences, predicted, strict=True):
        if not set(sentence.spans) <= set(word_spans(guessed)):
            yield {"line": line, "gold": sentence.pieces, "predicted": guessed}


def evaluate(
    corpora: Sequence[Corpus],
    *,
    model: str | None = None,
    era: str = GOLD,
    predicted: Path | None = None,
    words: Container[str] | None = None,
    errors: int = 0,
    error_groups: int = 0,
    **options: Any,
) -> list[Result]:
    """One result for each corpus.

    `words` are those that are not OOV. `options` are the segmenter's `context`, `engine` and `device`.
    """
    if predicted and len(corpora) > 1:
        raise UsageError("--predicted goes with one corpus file; give it as --corpus ERA=FILE")
    folder, results = ModelFolder(model), []
    for corpus in corpora:
        gold, detected = corpus.sentences, list[str]()
        asked = corpus.era or AUTO if era == GOLD else era
        if predicted:
            guessed = read_predicted(predicted, corpus)
            if corpus.era is None and words is None:  # whose dictionary defines OOV?
                detected = [detect_era(corpus)]
        else:
            guessed, detected = segment_corpus(folder, corpus, asked, **options)
        own_era = corpus.era or (Counter(detected).most_common(1)[0][0] if detected else None)

        types = list({word for sentence in gold for word in sentence.words})
        known = words if words is not None else set(folder.words(str(own_era)))
        forms = types if words is not None else folder.vocabulary.folding.fold_words(types)
        total = score(
            gold, guessed, {word for word, form in zip(types, forms, strict=True) if form not in known}
        )
        standard = corpus.standard or (None if predicted else folder.config.defaults[str(own_era)])
        result: Result = {"corpus": corpus.name, "era": own_era, "standard": standard, "words": total.gold}
        result |= total.fractions()
        if any(sentence.tags for sentence in gold):
            result |= _tag_scores(folder, corpus, asked, predicted, **options)
        if asked == AUTO and not predicted:
            result["detected_eras"] = {name: detected.count(name) for name in ERAS}
        if errors:
            result["errors"] = list(islice(_errors(corpus, guessed), errors))
        if error_groups:
            result["error_groups"] = group_errors(gold, guessed, error_groups)
        results.append(result)
    return results
