"""The paper's Table 5 row for pkuseg: a model for each era, trained on that era's corpora."""

import argparse
import contextlib
import sys
import tempfile
from pathlib import Path

import spacy_pkuseg

from crosswise.corpus.corpus import Corpus
from crosswise.corpus.sentence import Sentence
from crosswise.corpus.sources import load_corpora
from crosswise.evaluation.metrics import score
from crosswise.experiments.runs import PAPER_STANDARDS
from crosswise.text.folding import standard_folding


def folded(corpora: list[Corpus], like: Corpus) -> list[str]:
    """pkuseg gets the same folding of scripts as crosswise, or it could not read the test sets."""
    own = [corpus for corpus in corpora if corpus.cell == like.cell]
    return standard_folding().fold_words([" ".join(s.words) for corpus in own for s in corpus.sentences])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--iterations", type=int, default=8)
    arguments = parser.parse_args()
    train, dev, tests = (
        load_corpora([str(arguments.data / "corpora")], split) for split in ("train", "dev", "test")
    )
    for test in (corpus for corpus in tests if corpus.standard in PAPER_STANDARDS):
        with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(sys.stderr):
            for name, corpora in (("train", train), ("dev", dev)):
                Path(folder, name).write_text("\n".join(folded(corpora, test)) + "\n", "utf-8")
            spacy_pkuseg.train(f"{folder}/train", f"{folder}/dev", f"{folder}/model", arguments.iterations)
            cut = spacy_pkuseg.pkuseg(f"{folder}/model", user_dict=None).cut
        gold = [sentence.split() for sentence in folded(tests, test)]
        unknown = {word for words in gold for word in words} - set(" ".join(folded(train, test)).split())
        total = score(
            map(Sentence.of_words, gold), (cut("".join(words)) for words in gold), unknown
        ).fractions()
        print(
            f"{test.era}: F1 {100 * total['f1']:.2f}, OOV recall {100 * total['oov_recall']:.1f}", flush=True
        )


if __name__ == "__main__":
    main()
