"""The punctuator's accuracy, restraint, use to the segmenter, and speed: `make punctuation DATA=...`."""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import fmean

from benchmarks.speed import best_times, command, peak_megabytes
from benchmarks.tables import table
from crosswise import Segmenter
from crosswise.corpus.editions import read_editions, read_table
from crosswise.corpus.reading import read_corpus
from crosswise.corpus.sentence import Sentence
from crosswise.evaluation.metrics import score
from crosswise.evaluation.punctuation import score_editions
from crosswise.text.codes import from_codes, to_codes
from crosswise.text.reading import read_lines, text_files

OLD = ["books-test/literary", "books-test/vernacular", "books-test/verse"]
BOOK = "raw/near-ancient/西遊記.txt"


def bare(text: str) -> str:
    codes = to_codes(text)
    return from_codes(codes[read_table()[codes]])


def accuracy(data: Path, segmenter: Segmenter) -> None:
    results = score_editions([data / name for name in OLD], segmenter.punctuate)
    table(
        ["F1 of breaks", "F1 of marks"],
        {
            str(Path(name).relative_to(data)): [100 * kind["f1"] for kind in own.values()]
            for name, own in results.items()
        },
    )


def restraint(data: Path, segmenter: Segmenter) -> None:
    def unchanged(lines: list[str]) -> float:
        return 100 * fmean(map(str.__eq__, lines, segmenter.punctuator().punctuate_each(lines), strict=True))

    rows = {}
    for name in ["everyday-test", "era-test/modern", *OLD]:
        lines = [line for file in text_files(data / name) for line in read_lines(file)[:500] if bare(line)]
        rows[name] = [unchanged(lines), unchanged(list(map(bare, lines)))]
    table(["% of lines unchanged, as written", "with their marks removed"], rows)


def segmenting(data: Path, model: str | None) -> None:
    rows = {}
    for name in ("ancient/evahan", "ancient/sinica", "middle/sinica", "near-ancient/sinica"):
        corpus = read_corpus(data / f"corpora/{name}.test.txt")
        segmenter = Segmenter(model, standard="evahan" if "evahan" in name else None)
        gold = [Sentence.of_words(list(filter(None, map(bare, own.words)))) for own in corpus.sentences]
        texts = [sentence.text for sentence in gold]
        rows[name] = [
            100
            * score(
                gold,
                [list(filter(None, map(bare, words))) for words in segmenter.cut_batch(lines, context=True)],
            ).f1
            for lines in (texts, segmenter.punctuator().punctuate_each(texts), corpus.texts)
        ]
    table(["word F1: segment alone", "punctuate, then segment", "with the editor's marks"], rows)


def speed(data: Path, model: str | None) -> None:
    text = from_codes(read_editions([data / BOOK])[0][1].codes)
    ours = [sys.executable, "-m", "crosswise", "punctuate", "-m", model or "default"]
    with tempfile.TemporaryDirectory() as folder:
        book, longer, out = (Path(folder, name) for name in ("book.txt", "longer.txt", "out.txt"))
        book.write_text(text, "utf-8")
        longer.write_text(text * 3, "utf-8")
        jieba = command(sys.executable, "-m", "jieba", book)
        one, every, peer = best_times(command(*ours, book, "-j", 1), command(*ours, book), jieba, rounds=2)
        peaks = [peak_megabytes(*ours, file, "-j", 1, "-o", out) for file in (book, longer)]
    table(
        ["one core", "every core"],
        {f"{len(text):,} characters: times as long as `python -m jieba`": [one / peer, every / peer]},
    )
    table(["the book", "three times the book"], {"peak memory on one core, MB": peaks})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("-m", "--model")
    parser.add_argument(
        "--no-speed", action="store_true", help="leave out the timing, which needs a quiet machine"
    )
    arguments = parser.parse_args()
    accuracy(arguments.data, Segmenter(arguments.model))
    restraint(arguments.data, Segmenter(arguments.model))
    segmenting(arguments.data, arguments.model)
    if not arguments.no_speed:
        speed(arguments.data, arguments.model)


if __name__ == "__main__":
    main()
