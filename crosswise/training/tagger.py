"""Training a tagger: alone, with `crosswise train-tagger`, or beside a segmenter whose corpus has tags."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import msgspec
import torch

from crosswise.base.errors import CrosswiseError
from crosswise.corpus.corpus import Corpus
from crosswise.corpus.sources import load_corpora, load_works, split_label
from crosswise.dictionary.wordlist import read_entries
from crosswise.evaluation.runs import name_corpora
from crosswise.model.folder import ModelFolder, save_with_parts
from crosswise.model.tagger import NAME_TYPES, PEOPLE, TaggerModel, matching_tags
from crosswise.network.tagger import TaggerNetwork
from crosswise.training.tagger_examples import TagExamples
from crosswise.training.tagger_labels import Labelled, label_corpus
from crosswise.training.tagger_loop import accuracy, fit, predict
from crosswise.training.tagger_settings import TaggerSettings, TagSource
from crosswise.training.tagger_start import grown_tagger, new_tagger, with_commonest_words
from crosswise.training.tagger_taught import cut_raw_text, reweighted, second_round
from crosswise.training.tagger_teacher import taught

Say = Callable[[str], None]
_FEW_LABELS = 2000  # with fewer, only the labelled words themselves are relearnt


def _reporter(
    network: TaggerNetwork, model: TaggerModel, dev: Sequence[Labelled], say: Say
) -> Callable[[int, int], None]:
    held_out = {
        f"{own.era}/{Path(own.name).name.partition('.')[0]}": TagExamples(model, [own]) for own in dev
    }

    def report(epoch: int, epochs: int) -> None:
        if epoch % max(1, epochs // 6) == 0 or epoch == epochs:
            scores = (
                f", {name} {100 * accuracy(network, own, model.config.margin):.2f}"
                for name, own in held_out.items()
            )
            say(f"tagger: epoch {epoch} of {epochs}{''.join(scores)}")

    return report


def _has_labels(corpus: Labelled) -> bool:
    return any(label.tags for label in corpus.labels)


def _read_lexicons(specs: Sequence[str]) -> Mapping[str, list[str]]:
    lexicons = defaultdict[str, list[str]](list)
    for name, path in map(split_label, specs):
        lexicons[name or path.stem] += [
            entry.word for entry in read_entries(path) if len(entry.word.split()) == 1
        ]
    return lexicons


def _fitted(
    model: TaggerModel, examples: TagExamples, dev: Sequence[Labelled], settings: TaggerSettings, say: Say
) -> TaggerModel:
    torch.manual_seed(settings.seed)
    network = TaggerNetwork(model, dropout=settings.dropout)
    return model._replace(weights=fit(network, examples, settings, _reporter(network, model, dev, say)))


def train_tagger(
    corpus: Sequence[str],
    lexicon: Sequence[str],
    settings: TaggerSettings,
    folder: ModelFolder,
    output: Path,
    say: Say,
    raw: Sequence[str] = (),
) -> None:
    """Write the model of `folder` to `output`, with a new tagger."""

    def labelled(corpora: list[Corpus]) -> list[Labelled]:
        return [label_corpus(own, settings.source_of(own.name), folder) for own in name_corpora(corpora)]

    lexicons, corpora = _read_lexicons(lexicon), labelled(load_corpora(corpus, "train"))
    for own in corpora:
        if not _has_labels(own):
            raise CrosswiseError(f"{own.name}: has no tags; write each word as word/TAG")
    dev = list(filter(_has_labels, labelled(load_corpora(corpus, "dev", required=False))))
    texts, people = cut_raw_text(load_works(raw), corpora, settings, folder), lexicons.get(PEOPLE, ())
    model = new_tagger(corpora, lexicons, folder.vocabulary.folding, settings.margin)
    model = _fitted(model, TagExamples(model, corpora, people), dev, settings, say)
    if texts:
        model = with_commonest_words(model, texts, settings.taught_words)
        pairs = zip(texts, settings.taught, strict=True)
        texts = [taught(text, wanted, model, corpora, people, say) for text, wanted in pairs]
        examples = TagExamples(model, reweighted(corpora, settings) + texts, people)
        model = _fitted(model, examples, dev, second_round(settings), say)
    save_with_parts(folder, {"tagger": model.to_part()}, output)


def learn_tags(
    gold: Sequence[Corpus], dev: Sequence[Corpus], init: str | None, seed: int, say: Say
) -> TaggerModel | None:
    """A tagger for the corpora that have tags, grown from that of `init`, or the bundled one."""
    tagged = [own for own in gold if any(sentence.tags for sentence in own.sentences)]
    counts = Counter(tag for own in tagged for sentence in own.sentences for _, _, tag in sentence.tags)
    if not counts.keys() - NAME_TYPES:
        return None
    folder = ModelFolder(init)
    base = TaggerModel.from_part(folder.with_part("tagger").part("tagger"))
    same = matching_tags(counts, base.config.tags)
    source = TagSource(tags=same or dict.fromkeys(NAME_TYPES, ""))
    corpora = [label_corpus(own, source, folder) for own in tagged]
    labels = sum(bool(label.tags) for own in corpora for label in own.labels)
    if not same and 2 * labels < sum(
        len(own.words) - len(corpus.sentences) for own, corpus in zip(corpora, tagged, strict=True)
    ):
        say("tagger: not trained, since most words have no tag")
        return None

    model = grown_tagger(corpora, base, same_tags=bool(same))
    torch.manual_seed(seed)
    settings = TaggerSettings(seed=seed, margin=base.config.margin)
    network, examples = TaggerNetwork(model, dropout=settings.dropout), TagExamples(model, corpora)
    if same:
        settings = msgspec.structs.replace(settings, learning_rate=0 if labels < _FEW_LABELS else 5e-4)
        # Its own opinion of the unlabelled words keeps it from drifting toward the few that have tags.
        unlabelled = examples.teachable & (examples.labels == 0)
        examples.label_with(unlabelled, predict(network, examples, unlabelled, settings.margin))
    held_out = list(filter(_has_labels, (label_corpus(own, source, folder) for own in dev)))
    weights = fit(network, examples, settings, _reporter(network, model, held_out, say))
    return model._replace(weights=weights)
