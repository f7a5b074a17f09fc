"""How well and how fast words are tagged, beside jieba and rjieba."""

from collections.abc import Callable, Collection
from itertools import accumulate, pairwise
from pathlib import Path

import jieba.posseg
import rjieba

from benchmarks.speed import best_times, each
from benchmarks.texts import paragraphs, pieces, take
from crosswise import Segmenter
from crosswise.corpus.reading import read_corpus
from crosswise.evaluation.tags import Guess, score_tags, tag_sentences
from crosswise.model.folder import ModelFolder
from crosswise.model.tagger import NAME_TAGS
from crosswise.posseg import POSTokenizer
from crosswise.training.tagger_settings import read_tagger_settings

RECIPE = Path(__file__).parents[1] / "recipes/tagger.toml"
CORPORA = [
    ("tagged/modern/general.dev.txt", "modern", None),
    ("tagged/modern/lcmc.dev.txt", "modern", None),
    ("tagged/modern/lcmc-fiction.dev.txt", "modern", None),
    ("tagged/ancient/evahan.test.txt", "ancient", "evahan"),
    *((f"tagged/{era}/sinica.test.txt", era, None) for era in ("ancient", "middle", "near-ancient")),
    ("names/historical/chisiec.dev.jsonl", "middle", None),
    ("names/historical/monks.dev.jsonl", "middle", None),
    ("names/modern/cluener.dev.jsonl", "modern", None),
]


def jieba_tags(text: str) -> Guess:
    """With its finer tags merged, and marks and Latin words renamed, as in the People's Daily set."""
    pairs = jieba.posseg.lcut(text)
    renamed = {"x": "w", "eng": "nx", "nrt": "nr", "nrfg": "nr", "df": "d", "mq": "m", "zg": "z"}
    tags = ("u" if own.flag[0] == "u" else renamed.get(own.flag, own.flag) for own in pairs)
    return dict(zip(pairwise(accumulate((len(own.word) for own in pairs), initial=0)), tags, strict=True))


def _allowed(name: str) -> Callable[[str], Collection[str]]:
    """Sinica's tags each allow the several of ours that training does. Any other must match exactly."""
    if "sinica" in name:
        return read_tagger_settings(RECIPE).source_of(name).allowed
    return lambda tag: [NAME_TAGS.get(tag, tag)]


def report_accuracy(data: Path, model: ModelFolder) -> None:
    print("\n| F1 of word and tag; of `nr`; of `ns` | era given | era `auto` | jieba |\n|---|---|---|---|")
    for name, era, standard in CORPORA:
        if standard and standard not in model.config.standards_of(era):
            continue
        gold = read_corpus(data / name).sentences
        guesses = [list(tag_sentences(Segmenter(model, own, standard), gold)) for own in (era, "auto")]
        if era == "modern":
            guesses.append([jieba_tags(sentence.text) for sentence in gold])
        scores = [score_tags(gold, own, _allowed(name)) for own in guesses]
        keys = ("tag_f1",) if "sinica" in name else ("tag_f1", "nr_f1", "ns_f1")
        cells = ["; ".join(f"{100 * own[key]:.1f}" if key in own else "–" for key in keys) for own in scores]
        print(f"| {name.partition('/')[2]} | {' | '.join(cells)} |", flush=True)


def report_speed(data: Path, model: ModelFolder) -> None:
    lines, tagger = paragraphs(data, characters=1_000_000), POSTokenizer(Segmenter(model))
    print("\n| `posseg.lcut` | |\n|---|---|")
    for name, texts in (("paragraphs", lines), ("20 characters", pieces(take(lines, 300_000), 20))):
        few, size = take(texts, 20_000), sum(map(len, texts))
        ours, rust = best_times(each(tagger.lcut, texts), each(rjieba.tag, texts))
        python = best_times(each(jieba.posseg.lcut, few), rounds=1)[0] * size / sum(map(len, few))
        ratios = f"{rust / ours:.2f}x rjieba, {python / ours:.0f}x jieba"
        print(f"| {name} | {ratios} ({1e9 * ours / size:.0f} ns a character) |")
