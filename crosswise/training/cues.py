"""The discriminator's cues: a weight for each pair of characters in each era.

They start as naive Bayes, which catches what is too rare to learn. That mistakes a genre for an era
(dialogue is mostly near-ancient), so they are then corrected on the pieces that they get wrong.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from crosswise.base.eras import ERAS
from crosswise.base.errors import CrosswiseError
from crosswise.corpus.corpus import Work
from crosswise.dictionary.table import Dictionaries
from crosswise.model.model import Model
from crosswise.model.vocabulary import PAIR_SHIFT
from crosswise.network.encoders import ConvEncoder
from crosswise.network.network import Network
from crosswise.text.codes import to_codes
from crosswise.training.era_text import PIECE, EraPieces, versions, weight_of
from crosswise.training.settings import Settings

_DAMPING = 0.7  # so that the names in one long book do not pass for its era's language
_LEXICON_SHARE = 0.2  # of the weight of its era's text
_SMOOTHING = 0.4
_BATCH, _RATE, _DROPOUT = 1000, 0.06, 0.3
# Later works quote ancient ones, and modern speech is scarce in the data: both would be under-read.
_ERA_WEIGHTS = (1.5, 1.0, 1.0, 1.5)


def check_lexicons(dictionaries: Dictionaries, settings: Settings) -> None:
    for era, name in settings.cue_lexicons.items():
        if era not in dictionaries or name not in dictionaries[era].names("list"):
            raise CrosswiseError(
                f"cue_lexicons: the dictionaries have no {era} lexicon named {name}; "
                f"build them with --lexicon {era}={name}.txt"
            )


def _lexicon_counts(encoder: ConvEncoder, model: Model, era: str, name: str) -> Tensor:
    """How often each pair comes inside the words of a lexicon, by the lexicon's counts."""
    dictionary, keys = model.dictionaries[era], encoder.pair_keys
    ids = model.vocabulary.character_ids[to_codes("".join(dictionary.words))].astype(np.int64)
    short = dictionary.lengths <= 3  # longer entries are often titles, and quotations of an older era
    counts = np.repeat(dictionary.column(f"list:{name}") * short, dictionary.lengths)
    counts[np.cumsum(dictionary.lengths) - 1] = 0  # these pairs straddle two words
    rows = encoder.pair_rows(torch.tensor(ids, device=keys.device))
    return rows.bincount(torch.tensor(counts[:-1], device=keys.device).float(), len(keys) + 1)


def _naive_bayes(encoder: ConvEncoder, model: Model, works: Sequence[Work], settings: Settings) -> Tensor:
    """Each pair's log likelihood, [pairs + 1, eras]. Row 0 stands for the pairs that have no row."""
    keys = encoder.pair_keys
    counts = torch.zeros(len(keys) + 1, len(ERAS), device=keys.device)
    rare, sizes = counts.new_ones(len(ERAS)), counts.new_ones(len(ERAS))
    for work in works:
        for ids, share in versions(work, model.vocabulary):
            rows = encoder.pair_rows(torch.tensor(ids.astype(np.int64), device=keys.device))
            era, weight = ERAS.index(work.era), share * weight_of(work, settings.cue_weights)
            counts[:, era] += weight * rows.bincount(minlength=len(counts)) ** _DAMPING
            rare[era] += weight * (rows == 0).sum()
            sizes[era] += weight * len(rows)
    counts = counts[1:]
    for era_name, lexicon in settings.cue_lexicons.items():
        listed = _lexicon_counts(encoder, model, era_name, lexicon)[1:] ** _DAMPING
        own = counts[:, ERAS.index(era_name)]
        own += listed * (_LEXICON_SHARE * own.sum() / listed.sum().clamp(min=1))
    counts = counts * counts.sum(0).mean() / counts.sum(0).clamp(min=1)

    # A pair that is hardly seen leans the way that its two characters do.
    first, second = keys >> PAIR_SHIFT, keys & (1 << PAIR_SHIFT) - 1
    characters = counts.new_full((model.vocabulary.size, len(ERAS)), 3.0)
    characters.index_add_(0, first, counts).index_add_(0, second, counts)
    leaning = (characters[first] * characters[second]).sqrt()
    smoothed = counts + _SMOOTHING * leaning / leaning.mean(1, keepdim=True)
    return torch.cat([(rare / sizes)[None], smoothed]).log()


def _corrections(network: Network, encoder: ConvEncoder, pieces: EraPieces) -> Tensor:
    """What to add to the cues: logistic regression, from the discriminator as it stands."""
    change = torch.zeros_like(network.discriminator.cues, requires_grad=True)
    optimizer = torch.optim.Adagrad([change], _RATE, initial_accumulator_value=0.3)
    weights = change.new_tensor(_ERA_WEIGHTS)
    for step in range(pieces.characters // (_BATCH * PIECE // 2) + 1):
        ids, eras = pieces.draw(_BATCH, PIECE * (step % 3 + 1) // 4)
        with torch.no_grad():
            logits = network.evidence(ids)[:, :-1].sum(1) / PIECE
        rows = encoder.pair_rows(ids)
        kept = torch.rand(rows.shape, device=rows.device)[..., None] > _DROPOUT
        hidden = network.discriminator.cues[rows] / PIECE * ~kept
        logits = logits + (functional.embedding(rows, change, sparse=True) * kept - hidden).sum(1)
        optimizer.zero_grad()
        functional.cross_entropy(logits, eras, weights, reduction="sum").backward()
        with torch.sparse.check_sparse_tensor_invariants(enable=False):
            optimizer.step()
    return change.detach() * PIECE  # the discriminator takes the mean over a piece


def fit_cues(network: Network, model: Model, works: Sequence[Work], settings: Settings) -> None:
    encoder, cues = network.encoder, network.discriminator.cues
    if not isinstance(encoder, ConvEncoder) or not settings.era_cues:
        return
    logs = _naive_bayes(encoder, model, works, settings)
    cues.copy_(settings.era_cues * (logs - logs.mean(1, keepdim=True)))
    torch.manual_seed(settings.seed)
    cues += _corrections(
        network, encoder, EraPieces(works, model.vocabulary, cues.device, settings.cue_weights)
    )
