"""Tags for raw text, from BiLSTM teachers and the tagger together. They err in different places."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from crosswise.model.tagger import TaggerModel
from crosswise.network.tag_teacher import DESCRIBED, TagTeacher
from crosswise.network.tagger import TaggerNetwork
from crosswise.training.tagger_examples import Batch, TagExamples
from crosswise.training.tagger_labels import UNLABELLED, Label, Labelled
from crosswise.training.tagger_loop import descend, set_loss
from crosswise.training.tagger_settings import TaggerSettings, TaughtText

_NEIGHBOURS = {1: 1.0, -1: 1.0, 2: 0.4, -2: 0.4}  # by distance, how much each counts
_CONTEXT_WORDS, _VECTOR_WIDTH, _VECTOR_LENGTH = 1500, 64, 4
_OTHER_STANDARDS = 0.4  # the share of their sentences that a teacher's epoch takes
_TAGGER_VOTE = 0.4  # against 1 for all the teachers


def neighbour_vectors(text: TagExamples, model: TaggerModel) -> Tensor:
    """For each word and character, the main directions of its mutual information with its neighbours."""
    commonest = np.argsort(-np.bincount(text.numbers + 1), kind="stable")
    contexts = np.minimum(np.argsort(commonest), _CONTEXT_WORDS - 1)[text.numbers + 1]
    shape = len(model.weights["embeddings.weight"]), len(_NEIGHBOURS) * _CONTEXT_WORDS
    described, parts = text.features[:, DESCRIBED].astype(np.int64), []
    for place, (distance, share) in enumerate(_NEIGHBOURS.items()):
        neighbours = np.roll(contexts, distance) + place * _CONTEXT_WORDS
        pairs, times = np.unique(described * shape[1] + neighbours[:, None], return_counts=True)
        parts.append((*np.divmod(pairs, shape[1]), share * times))
    rows, columns, counts = map(np.concatenate, zip(*parts, strict=True))
    spread = np.bincount(columns, counts) ** 0.75  # or rare neighbours would say too much
    values = np.log(counts * spread.sum() / np.bincount(rows, counts)[rows] / spread[columns]).clip(0)
    values *= (rows > 0) / np.sqrt(np.bincount(rows, values**2) + 10)[rows]
    matrix = torch.sparse_coo_tensor(
        torch.tensor(np.stack([rows, columns])), torch.tensor(values).float(), shape, check_invariants=True
    ).coalesce()
    torch.manual_seed(0)
    vectors = matrix @ torch.svd_lowrank(matrix, _VECTOR_WIDTH, niter=4)[2]
    return _VECTOR_LENGTH * torch.nn.functional.normalize(vectors, eps=1e-3)


def _teacher(model: TaggerModel, vectors: Tensor, gold: TagExamples, epochs: int, seed: int) -> TagTeacher:
    torch.manual_seed(seed)
    teacher = TagTeacher(model, vectors)
    settings = TaggerSettings(
        seed=seed,
        epochs=epochs,
        batch_words=1536,
        learning_rate=4e-3,
        embedding_learning_rate=0.02,
        name_swaps=0.15,
    )

    def loss(batch: Batch) -> Tensor:
        return set_loss(teacher(batch.words, batch.wanted), batch.allowed)

    list(descend(teacher, loss, gold, settings))
    return teacher.eval()


@torch.no_grad()
def _votes(teachers: Sequence[TagTeacher], tagger: TaggerNetwork, batch: Batch, margin: float) -> Tensor:
    theirs = torch.stack([own(batch.words, batch.wanted) for own in teachers]).mean(0)
    return theirs + _TAGGER_VOTE * tagger.scores(batch.words, batch.wanted, margin)


def taught(
    text: Labelled,
    wanted: TaughtText,
    model: TaggerModel,
    corpora: Sequence[Labelled],
    people: Sequence[str],
    say: Callable[[str], None],
) -> Labelled:
    """`text` with a tag for each word. The teachers learn from the corpora of its era."""
    own_era = [
        own._replace(weight=1 if own.standard == text.standard else _OTHER_STANDARDS)
        for own in corpora
        if own.era == text.era
    ]
    gold, raw = TagExamples(model, own_era, people), TagExamples(model, [text])
    vectors, teachers = neighbour_vectors(raw, model), list[TagTeacher]()
    for seed in range(wanted.teachers):
        say(f"tagger: teacher {seed + 1} of {wanted.teachers} for {text.era}:{text.standard}")
        teachers.append(_teacher(model, vectors, gold, wanted.teacher_epochs, seed))
    tagger, choices = TaggerNetwork(model).eval(), [Label((tag,)) for tag in model.config.tags]
    votes = (_votes(teachers, tagger, batch, model.config.margin) for batch in raw.in_order(raw.teachable))
    best, labels = torch.cat([own.argmax(1) for own in votes]).tolist(), [UNLABELLED] * len(text.words)
    for word, tag in zip(raw.tokens[raw.teachable].tolist(), best, strict=True):
        labels[word] = choices[tag]
    return text._replace(labels=labels)
