"""The shared encoders. Each maps character ids [rows, length] to h [rows, length, width]."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from crosswise.model.config import Architecture, ModelConfig
from crosswise.model.vocabulary import GAP, PAIR_SHIFT, UNKNOWN


def drop_ids(ids: Tensor, rate: float, replacement: int) -> Tensor:
    dropped = (torch.rand(ids.shape, device=ids.device) < rate) & (ids != GAP)
    return ids.masked_fill(dropped, replacement)


def _row_mask(ids: Tensor) -> Tensor:
    """True up to each row's last character, and at the first position of an empty row."""
    mask = (ids != GAP).flip(1).cumsum(1).flip(1) > 0
    mask[:, 0] = True
    return mask


class ConvEncoder(nn.Module):
    """One convolution over five characters and the pairs on each side.

    It is linear, so that the kernel can fold it into tables; its ReLU comes after the fusion.
    """

    pair_keys: Tensor

    def __init__(self, shape: Architecture, characters: int, pairs: int, dropout: float) -> None:
        super().__init__()
        self.characters = nn.Embedding(characters, shape.character_width, sparse=True)
        self.pairs = nn.Embedding(pairs + 1, shape.pair_width, padding_idx=0, sparse=True)
        nn.init.normal_(self.characters.weight, std=0.02)
        nn.init.zeros_(self.pairs.weight)
        self.register_buffer("pair_keys", torch.zeros(pairs, dtype=torch.int64))
        self.convolution = nn.Linear(5 * shape.character_width + 2 * shape.pair_width, shape.width)
        self.dropout = dropout
        self._sorted_keys: tuple[Tensor, Tensor] | None = None

    def pair_rows(self, ids: Tensor) -> Tensor:
        """The embedding's row for each two neighbours, or 0: [..., length - 1]."""
        keys = ids[..., :-1] << PAIR_SHIFT | ids[..., 1:]
        if self._sorted_keys is None:
            self._sorted_keys = functional.pad(self.pair_keys, (1, 0), value=-1).sort()
        known, rows = self._sorted_keys
        at = torch.searchsorted(known, keys, right=True) - 1
        return rows[at] * (known[at] == keys)

    def shares(self, ids: Tensor, pair_rows: Tensor) -> Tensor:
        """What each character, with the pair that it starts, adds to the sum of h over its row."""
        embedded = self.characters(ids), self.pairs(pair_rows)
        matrices = self.convolution.weight.tensor_split([5 * self.characters.embedding_dim], dim=1)
        own = (
            x @ taps.unflatten(1, (-1, x.shape[-1])).sum(1).T
            for x, taps in zip(embedded, matrices, strict=True)
        )
        return sum(own, self.convolution.bias)

    def forward(self, ids: Tensor) -> Tensor:
        ids = functional.pad(ids, (2, 2), value=GAP)
        rows = self.pair_rows(ids)
        if self.training:
            ids, rows = drop_ids(ids, self.dropout / 10, UNKNOWN), drop_ids(rows, 1.5 * self.dropout, 0)
        characters = functional.dropout(self.characters(ids), self.dropout, self.training)
        pairs = functional.dropout(self.pairs(rows), self.dropout, self.training)
        # Nothing is seen across a gap, so a line never depends on its neighbours.
        open_left, open_right = (ids[:, 1:-3, None] != GAP), (ids[:, 3:-1, None] != GAP)
        taps = [
            characters[:, :-4] * open_left,
            characters[:, 1:-3],
            characters[:, 2:-2],
            characters[:, 3:-1],
            characters[:, 4:] * open_right,
            pairs[:, 1:-2],
            pairs[:, 2:-1],
        ]
        return self.convolution(torch.cat(taps, dim=2))


class BiLstmEncoder(nn.Module):
    def __init__(self, shape: Architecture, characters: int, dropout: float) -> None:
        super().__init__()
        self.characters = nn.Embedding(characters, shape.character_width)
        nn.init.normal_(self.characters.weight, std=0.3)
        self.lstm = nn.LSTM(
            shape.character_width, shape.width, shape.layers, batch_first=True, bidirectional=True
        )
        self.projection = nn.Linear(2 * shape.width, shape.width)
        self.dropout = nn.Dropout(dropout)

    def forward(self, ids: Tensor) -> Tensor:
        embedded = self.dropout(self.characters(ids))
        packed = nn.utils.rnn.pack_padded_sequence(
            embedded, _row_mask(ids).sum(1).cpu(), batch_first=True, enforce_sorted=False
        )
        states, _ = nn.utils.rnn.pad_packed_sequence(
            self.lstm(packed)[0], batch_first=True, total_length=ids.shape[1]
        )
        return self.projection(self.dropout(states))


class TransformerEncoder(nn.Module):
    """Self-attention whose heads each prefer near positions at their own rate."""

    HEADS = 4

    def __init__(self, shape: Architecture, characters: int, dropout: float) -> None:
        super().__init__()
        self.characters = nn.Embedding(characters, shape.width)
        nn.init.normal_(self.characters.weight, std=0.3)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                shape.width, self.HEADS, 2 * shape.width, dropout, batch_first=True, norm_first=True
            )
            for _ in range(shape.layers)
        )
        self.norm = nn.LayerNorm(shape.width)

    def _position_bias(self, ids: Tensor) -> Tensor:
        """[rows * heads, length, length]: two heads aim at the neighbours, two look further."""
        places = torch.arange(ids.shape[1], device=ids.device)
        aim, slope = torch.tensor([[-1, 1, -2, 2], [2, 2, 0.4, 0.4]], device=ids.device)[:, :, None, None]
        bias = -slope * (places[None, :] - places[:, None] - aim).abs()
        return bias.masked_fill(~_row_mask(ids)[:, None, None, :], -1e4).flatten(0, 1)

    def forward(self, ids: Tensor) -> Tensor:
        states, bias = self.characters(ids), self._position_bias(ids)
        # The fused inference path would read the bias as a yes-or-no mask.
        torch.backends.mha.set_fastpath_enabled(False)
        for layer in self.layers:
            states = layer(states, bias)
        return self.norm(states)


class BertEncoder(nn.Module):
    """Any BERT-like model, with its token embeddings rearranged to follow our character ids.

    The three rows after the characters are the start, end and padding tokens.
    """

    def __init__(self, settings: dict[str, Any], characters: int) -> None:
        super().__init__()
        from transformers import AutoConfig, AutoModel

        self.start, self.end, self.padding = range(characters, characters + 3)
        own = {"vocab_size": characters + 3}
        config = AutoConfig.for_model(**settings | own)
        # On rows this short, plain attention trains a fifth faster than the fused kind.
        self.bert = AutoModel.from_config(config, attn_implementation="eager").float()

    def forward(self, ids: Tensor) -> Tensor:
        lengths = _row_mask(ids).sum(1, keepdim=True)
        tokens = functional.pad(functional.pad(ids, (0, 1)), (1, 0), value=self.start)
        mask = torch.arange(tokens.shape[1], device=ids.device) <= lengths + 1
        tokens = tokens.masked_fill(~mask, self.padding).scatter(1, lengths + 1, self.end)
        # Looked up here, since some models number positions by comparing ids with their padding.
        embedded = self.bert.get_input_embeddings()(tokens)
        return self.bert(inputs_embeds=embedded, attention_mask=mask).last_hidden_state[:, 1:-1]


def make_encoder(config: ModelConfig, characters: int, pairs: int, dropout: float) -> nn.Module:
    shape = config.architecture
    if shape.encoder == "conv":
        return ConvEncoder(shape, characters, pairs, dropout)
    if shape.encoder == "bilstm":
        return BiLstmEncoder(shape, characters, dropout)
    if shape.encoder == "transformer":
        return TransformerEncoder(shape, characters, dropout)
    return BertEncoder(config.bert or {}, characters)


def longest_row(config: ModelConfig) -> int:
    """How many characters the encoder is given at once."""
    if config.bert is None:
        return 256 if config.architecture.encoder == "conv" else 128
    return min(128, int(config.bert.get("max_position_embeddings", 512)) - 4)
