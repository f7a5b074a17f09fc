"""The punctuator's weights as torch holds them. annotators/punctuation/network.py says what they do."""

import msgspec
import torch
from torch import Tensor, nn

from crosswise.annotators.punctuation.features import FEATURES, FIRST_NGRAM
from crosswise.annotators.punctuation.network import Network, Scores, output_width
from crosswise.model.punctuator import PunctuatorModel
from crosswise.training.punctuation.settings import PunctuatorSettings


def _block(width: int, memory: int) -> nn.Module:
    return nn.ModuleDict(
        {
            "near_norm": nn.LayerNorm(width),
            "far_norm": nn.LayerNorm(width),
            "near": nn.Linear(3 * width, 2 * width),
            "far": nn.LSTM(width, memory, bidirectional=True),
            "merge": nn.Linear(2 * memory, width, bias=False),
        }
    )


def with_shape_of(model: PunctuatorModel, settings: PunctuatorSettings) -> PunctuatorSettings:
    width, remembered = model.weights["blocks.0.merge.weight"].shape
    return msgspec.structs.replace(
        settings,
        width=width,
        memory=remembered // 2,
        feature_width=model.weights["features.weight"].shape[1],
        blocks=model.config.blocks,
        longest_clause=model.config.longest_clause,
    )


class PunctuatorModule(nn.Module):
    def __init__(self, model: PunctuatorModel, settings: PunctuatorSettings) -> None:
        """It starts from the model's weights, if there are any."""
        super().__init__()
        width = settings.width
        self.characters = nn.Embedding(int(model.ids.max()) + 1, width)
        self.features = nn.Embedding(FIRST_NGRAM + len(model.ngrams), settings.feature_width, sparse=True)
        self.widen = nn.Linear(FEATURES * settings.feature_width, width, bias=False)
        self.blocks = nn.ModuleList(_block(width, settings.memory) for _ in range(settings.blocks))
        self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width, output_width(settings.longest_clause))
        nn.init.normal_(self.characters.weight, std=0.2)
        nn.init.zeros_(self.features.weight)  # so that what is seldom seen stays small, and costs few bits
        nn.init.zeros_(self.output.weight)
        if model.weights:
            self.load_state_dict({name: torch.tensor(weight) for name, weight in model.weights.items()})

    def forward(self, ids: Tensor, features: Tensor) -> Scores:
        """From (place, row) and (place, row, feature)."""
        return Network(torch, dict(self.named_parameters()), len(self.blocks)).scores(
            self.characters(ids),
            self.features(features),
            fused=lambda name, states: self.get_submodule(name)(states)[0],
        )
