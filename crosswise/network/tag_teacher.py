"""A BiLSTM over the tagger's features. It is too slow to ship, so it only teaches."""

import torch
from torch import Tensor, nn

from crosswise.base.bmes import IMPOSSIBLE
from crosswise.model.tagger import TaggerModel
from crosswise.network.tagger import SlicedDropout, Words, fresh_embeddings
from crosswise.tables import tagger as layout

DESCRIBED = [layout.WORD, layout.FIRST, layout.LAST]  # the features that raw text gives a vector
_EMBEDDING, _WORD, _STATE, _HIDDEN = 48, 160, 112, 128
_DROPOUT = 0.35
_FORGOTTEN = 0.3  # the share of words that are known only by their vectors, as new ones will be
_TRAINING_ROW, _READING_ROW = 96, 512  # words


class TagTeacher(nn.Module):
    def __init__(self, model: TaggerModel, vectors: Tensor) -> None:
        """`vectors` has a row for each of the tagger's embeddings, and is not trained."""
        super().__init__()
        self._vectors, self._banned = vectors, torch.tensor(~layout.allowed_tags(model.config)) * IMPOSSIBLE
        self.embeddings = fresh_embeddings(model, _EMBEDDING)
        self.word = nn.Linear(layout.FEATURES * _EMBEDDING + len(DESCRIBED) * vectors.shape[1], _WORD)
        self.contexts = nn.Parameter(torch.zeros(len(model.config.cells) * layout.ECHOES, _WORD))
        self.lstm = nn.LSTM(_WORD, _STATE, batch_first=True, bidirectional=True)
        self.hidden = nn.Linear(2 * _STATE + _WORD, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, len(model.config.tags))
        self.dropout = SlicedDropout(_DROPOUT)

    def forward(self, words: Words, wanted: Tensor) -> Tensor:
        """The scores of the words at `wanted`."""
        learnt, count = words.features.clone(), len(words.features)
        if self.training:
            learnt[torch.rand(count) < _FORGOTTEN, layout.WORD] = 0
        parts = self.embeddings(learnt), self._vectors[words.features[:, DESCRIBED]]
        inputs = self.dropout(torch.cat([own.flatten(1) for own in parts], 1))
        contexts = self.contexts.index_select(0, words.cells * layout.ECHOES + words.echoes)
        meanings = self.dropout((self.word(inputs) + contexts).relu())
        row = _TRAINING_ROW if self.training else _READING_ROW
        rows = nn.functional.pad(meanings, (0, 0, 0, -count % row)).view(-1, row, _WORD)
        states = self.dropout(self.lstm(rows)[0].flatten(0, 1).index_select(0, wanted))
        hidden = self.hidden(torch.cat([states, meanings.index_select(0, wanted)], 1)).relu()
        return self.output(hidden) + self._banned[words.cells[wanted]]
