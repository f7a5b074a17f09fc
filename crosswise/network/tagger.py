"""The tagger in torch: a quick look at a window of words, and a second look where that leaves doubt."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from crosswise.base.bmes import IMPOSSIBLE
from crosswise.model.model import Weights
from crosswise.model.tagger import TaggerModel
from crosswise.tables import tagger as layout

_MASK_POOL = 1 << 22


class Words(NamedTuple):
    """Lines of words end to end, with `REACH` edges around each line."""

    features: Tensor  # [words, FEATURES]
    cells: Tensor
    echoes: Tensor
    is_word: Tensor  # false at an edge


class SlicedDropout(nn.Module):
    """Slices one long mask at a random place, since drawing a new one costs more than a layer."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate, self._mask = rate, torch.empty(0)

    def forward(self, values: Tensor) -> Tensor:
        if not (self.training and self.rate):
            return values
        if len(self._mask) < 2 * values.numel():
            kept = torch.rand(max(_MASK_POOL, 2 * values.numel()), device=values.device) >= self.rate
            self._mask = kept / (1 - self.rate)
        start = int(torch.randint(len(self._mask) - values.numel(), ()))
        return values * self._mask[start : start + values.numel()].view_as(values)


def fresh_embeddings(model: TaggerModel, width: int) -> nn.Embedding:
    """Words start blank, so that a rare one says little."""
    table = nn.Embedding(layout.first_word_row(model) + len(model.knowledge.words), width, sparse=True)
    nn.init.zeros_(table.weight)
    nn.init.normal_(table.weight[1 : layout.first_habit_row(model)], std=0.1)
    return table


class TaggerNetwork(nn.Module):
    ages: Tensor
    banned: Tensor

    def __init__(self, model: TaggerModel, *, dropout: float = 0) -> None:
        """Weights that the model lacks start afresh."""
        super().__init__()
        config = model.config
        cells, tags, window = len(config.cells), len(config.tags), layout.WINDOW * layout.WIDTH
        self.embeddings = fresh_embeddings(model, layout.EMBEDDING_WIDTH)
        self.word = nn.Linear(layout.FEATURES * layout.EMBEDDING_WIDTH, layout.WORD_WIDTH)
        self.spread = nn.Linear(layout.WORD_WIDTH, window)
        self.cells = nn.Parameter(torch.zeros(cells, layout.WIDTH))
        self.echoes = nn.Parameter(torch.zeros(2, layout.ECHOES, layout.WIDTH))
        self.quick = nn.Linear(layout.WIDTH, tags, bias=False)
        self.tag_biases = nn.Parameter(torch.zeros(cells, tags))
        self.deep = nn.Linear(window, layout.DEEP_WIDTH)
        self.correction = nn.Linear(layout.DEEP_WIDTH, tags, bias=False)
        self.dropout, self.state_dropout = SlicedDropout(dropout), SlicedDropout(dropout / 2)
        self.register_buffer("ages", torch.tensor(layout.cell_ages(config)).long(), persistent=False)
        self.register_buffer(
            "banned", torch.tensor(~layout.allowed_tags(config)) * IMPOSSIBLE, persistent=False
        )
        saved = {name: torch.tensor(array).float() for name, array in model.weights.items()}
        if saved:
            saved["embeddings.weight"] /= layout.UNIT
        self.load_state_dict(saved, strict=False)

    def export(self) -> Weights:
        weights = {name: tensor.cpu().numpy() for name, tensor in self.state_dict().items()}
        steps = np.clip((weights["embeddings.weight"] * layout.UNIT).round(), -127, 127).astype(np.int8)
        return {name: array.astype(np.float16) for name, array in weights.items()} | {
            "embeddings.weight": steps
        }

    def _states(self, words: Words) -> Tensor:
        meanings = self.word(self.dropout(self.embeddings(words.features).flatten(1))).relu()
        said = nn.functional.hardtanh(self.spread(meanings), -layout.LIMIT, layout.LIMIT)
        contexts = (self.cells[:, None] + self.echoes[self.ages]).flatten(0, 1)
        states = contexts.index_select(0, words.cells * layout.ECHOES + words.echoes)
        # Rolling wraps only edges around, and their states are cleared.
        for place, part in enumerate(said.chunk(layout.WINDOW, dim=1)):
            states = states + part.roll(place - layout.REACH, 0)
        return self.state_dropout(states.relu() * words.is_word[:, None])

    def forward(self, words: Words, wanted: Tensor, margin: float) -> tuple[Tensor, Tensor, Tensor]:
        """The quick scores of the words at `wanted`, which of those are in doubt, and their second scores."""
        states = self._states(words)
        biases = (self.tag_biases + self.banned).index_select(0, words.cells[wanted])
        quick = self.quick(states.index_select(0, wanted)) + biases
        best, leader = quick.detach().max(dim=1, keepdim=True)
        runner_up = quick.detach().scatter(1, leader, 2 * IMPOSSIBLE).amax(dim=1)
        doubted = (best[:, 0] - runner_up < margin).nonzero()[:, 0]
        places = wanted[doubted, None] + torch.arange(-layout.REACH, layout.REACH + 1, device=wanted.device)
        windows = states.index_select(0, places.flatten()).view(-1, layout.WINDOW * layout.WIDTH)
        second = quick.index_select(0, doubted) + self.correction(
            self.state_dropout(self.deep(windows).relu())
        )
        return quick, doubted, second

    @torch.no_grad()
    def scores(self, words: Words, wanted: Tensor, margin: float) -> Tensor:
        quick, doubted, second = self(words, wanted, margin)
        return quick.index_copy(0, doubted, second)
