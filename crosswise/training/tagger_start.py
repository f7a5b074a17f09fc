"""A tagger before training: new, or grown from one that exists."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
import regex

from crosswise.base.arrays import Array
from crosswise.base.errors import CrosswiseError, UsageError
from crosswise.kernel import word_features as features
from crosswise.model.tagger import MAX_LEXICONS, MAX_TAGS, TagCell, TaggerConfig, TaggerModel, WordKnowledge
from crosswise.tables import tagger as layout
from crosswise.text.codes import CODE_POINTS, every_character, to_codes
from crosswise.text.folding import Folding
from crosswise.training.tagger_labels import LINE_END, Labelled

_HAN = r"[\p{Han}\p{Co}]+"  # private use holds rare glyphs
_LEAST_SIGHTINGS = 2  # of a character; the rarer ones teach the unknown one
_LONGEST_LISTED = 5
# How much of a kind one tag must have. Less for Latin words, whose letters the network cannot tell apart.
_FIXED_SHARES = {layout.MARKS: 0.85, layout.LATIN: 0.5}


def _character_ids(text: str, folding: Folding) -> Array:
    ids, everything = np.full(CODE_POINTS, layout.UNKNOWN_MARK, np.uint16), every_character()
    for pattern, own in ((_HAN, layout.UNKNOWN_HAN), (r"[\s\x1c-\x1f]+", layout.SPACE)):
        for match in regex.finditer(pattern, everything):
            ids[match.start() : match.end()] = own
    ids[to_codes("\n\x1e0a")] = layout.BREAK, layout.BREAK, layout.DIGIT, layout.LETTER
    counts = np.bincount(folding.table[to_codes(text)], minlength=CODE_POINTS)
    seen = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= _LEAST_SIGHTINGS)]
    for unknown, end in ((layout.UNKNOWN_MARK, layout.UNKNOWN_HAN), (layout.UNKNOWN_HAN, 1 << 16)):
        own_codes = seen[ids[seen] == unknown][: end - unknown - 1]
        ids[own_codes] = unknown + 1 + np.arange(len(own_codes))
    return ids[folding.table]


def _vocabulary(corpora: Sequence[Labelled], character_of: Array, known: list[str]) -> list[str]:
    """`known`, then one spelling of each new word, commonest first."""
    counts = Counter(chain.from_iterable(corpus.words for corpus in corpora))
    told = {word for own in corpora for word, label in zip(own.words, own.labels, strict=True) if label.tags}
    words = [*known, *(word for word, count in counts.items() if count > 2 or word in told)]
    keys = features.keys_and_kinds(*features.laid_out(words), character_of)[0]
    _, first, same = np.unique(keys, return_index=True, return_inverse=True)
    totals = np.bincount(same, [0] * len(known) + [counts[word] for word in words[len(known) :]])
    new = first[np.lexsort((first, -totals))]
    return [*known, *(words[at] for at in new[new >= len(known)])]


def _fixed_tags(corpora: Sequence[Labelled], knowledge: WordKnowledge) -> dict[str, str]:
    """Marks and Latin words need no network, where a corpus mostly gives them one tag."""
    pairs = Counter(chain.from_iterable(zip(own.words, own.labels, strict=True) for own in corpora))
    sure = [(word, label.tags[0], count) for (word, label), count in pairs.items() if len(label.tags) == 1]
    _, kinds = features.keys_and_kinds(
        *features.laid_out([word for word, _, _ in sure]), knowledge.character_of
    )
    tallies = {kind: Counter[str]() for kind in _FIXED_SHARES}
    for (_, tag, count), kind in zip(sure, kinds.tolist(), strict=True):
        if kind in tallies:
            tallies[kind][tag] += count
    return {
        layout.KINDS[kind]: tag
        for kind, tally in tallies.items()
        for tag, count in tally.most_common(1)
        if count >= _FIXED_SHARES[kind] * tally.total()
    }


def _config(
    corpora: Sequence[Labelled], knowledge: WordKnowledge, lexicons: list[str], margin: float
) -> TaggerConfig:
    used: dict[tuple[str, str], set[str]] = {}
    for corpus in corpora:
        own = used.setdefault((corpus.era, corpus.standard), set())
        own.update(*(label.tags for label in set(corpus.labels)))
    tags = sorted(set[str]().union(*used.values()))
    if len(tags) > MAX_TAGS:
        raise CrosswiseError(f"the corpora have {len(tags)} tags, over the limit of {MAX_TAGS}; merge some")
    # A standard that spans more eras is the likelier default.
    spread = Counter(standard for _, standard in used)
    cells = [TagCell(*cell, sorted(used[cell])) for cell in sorted(used, key=lambda cell: -spread[cell[1]])]
    return TaggerConfig(
        tags=tags, cells=cells, lexicons=lexicons, fixed=_fixed_tags(corpora, knowledge), margin=margin
    )


def new_tagger(
    corpora: Sequence[Labelled], lexicons: Mapping[str, list[str]], folding: Folding, margin: float
) -> TaggerModel:
    if len(lexicons) > MAX_LEXICONS:
        raise UsageError(f"a tagger takes {MAX_LEXICONS} lexicons at most; pool some under one name")
    listed = [[word for word in words if 1 < len(word) <= _LONGEST_LISTED] for words in lexicons.values()]
    character_of = _character_ids("".join(chain(*(corpus.words for corpus in corpora), *listed)), folding)
    words = _vocabulary(corpora, character_of, [LINE_END])
    knowledge = WordKnowledge(character_of, words, features.bloom_filter(listed, character_of))
    return TaggerModel(_config(corpora, knowledge, list(lexicons), margin), knowledge, {})


def with_commonest_words(base: TaggerModel, corpora: Sequence[Labelled], most: int) -> TaggerModel:
    """`base`, with blank embeddings for so many more words."""
    character_of, known, _ = base.knowledge
    words = _vocabulary(corpora, character_of, known)[: len(known) + most]
    embeddings = np.pad(base.weights["embeddings.weight"], ((0, len(words) - len(known)), (0, 0)))
    weights = {**base.weights, "embeddings.weight": embeddings}
    return TaggerModel(base.config, base.knowledge._replace(words=words), weights)


def grown_tagger(corpora: Sequence[Labelled], base: TaggerModel, *, same_tags: bool) -> TaggerModel:
    """`base` with the cells and words of these corpora. For other tags, its last layers start afresh."""
    character_of, known, _ = base.knowledge
    knowledge = base.knowledge._replace(words=_vocabulary(corpora, character_of, known))
    config = _config(corpora, knowledge, base.config.lexicons, base.config.margin)
    config.adapted = True
    nearest = [base.config.nearest_cell(cell.era, cell.standard) for cell in config.cells]
    weights = dict(base.weights, cells=base.weights["cells"][nearest])
    edges = [layout.first_habit_row(base), layout.first_word_row(base)]
    shared, habits, words = np.split(weights["embeddings.weight"], edges)
    habits = habits.reshape(len(base.config.cells), layout.COMMON, -1)[nearest]
    words = np.pad(words, ((0, len(knowledge.words) - len(known)), (0, 0)))
    weights["embeddings.weight"] = np.vstack([shared, *habits, words])
    weights["tag_biases"] = weights["tag_biases"][nearest]
    if same_tags:
        added = [tag for tag in config.tags if tag not in base.config.tags]
        config.tags, config.fixed = base.config.tags + added, base.config.fixed | config.fixed
        for cell, at in zip(config.cells, nearest, strict=True):
            cell.tags = sorted({*cell.tags, *base.config.cells[at].tags})
        weights["tag_biases"] = np.pad(weights["tag_biases"], ((0, 0), (0, len(added))))
        for name in ("quick.weight", "correction.weight"):
            weights[name] = np.pad(weights[name], ((0, len(added)), (0, 0)))
    else:
        for name in ("tag_biases", "quick.weight", "correction.weight"):
            del weights[name]
    return TaggerModel(config, knowledge, weights)
