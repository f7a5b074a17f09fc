"""CROSSWISE: the encoder, the switch-memory and the CRF, joined."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchcrf import CRF

from crosswise.base.arrays import CUT, JOIN
from crosswise.base.bmes import IMPOSSIBLE, LEGAL, TAGS, S
from crosswise.base.errors import CrosswiseError, UsageError
from crosswise.dictionary.facts import TALLIES
from crosswise.model.model import Model, Weights
from crosswise.model.vocabulary import GAP
from crosswise.network.encoders import ConvEncoder, make_encoder
from crosswise.network.memory import Candidates, Memory
from crosswise.network.switcher import Discriminator, switch_weights

CRF_ROW = 16  # pytorch-crf loops over positions, so it is given many short rows
NOMINAL_SENTENCE = 32  # characters that the segmentation loss counts as one sample


class Batch(NamedTuple):
    ids: Tensor  # [rows, length], padded with the gap
    era: Tensor  # [rows, length]: whose cell the hard switch takes
    standard: Tensor  # [rows, length]
    candidates: Candidates


class Labels(NamedTuple):
    """For each character of a batch, the gap before it: [rows, length]."""

    gaps: Tensor  # CUT, JOIN, or FREE where it is unknown
    doubts: Tensor  # the chance that it is wrong


def _tag_chances(cut: Tensor, joined: Tensor) -> Tensor:
    """[characters, tags] from [characters + 1] gaps: a tag is the gap before and the gap after."""
    pairs = (cut, joined), (joined, joined), (joined, cut), (cut, cut)
    return torch.stack([before[:-1] * after[1:] for before, after in pairs], dim=1)


def joint_loss(segmentation: Tensor, era: Tensor, alpha: float) -> Tensor:
    """Equation 11."""
    return alpha * segmentation + (1 - alpha) * era


def pick_device(name: str) -> torch.device:
    if name.partition(":")[0] not in ("cpu", "cuda"):
        raise UsageError(f"unknown device {name!r}; choose cpu or cuda")
    if name != "cpu" and not torch.cuda.is_available():
        raise CrosswiseError("torch finds no CUDA device; install its CUDA build, or use --device cpu")
    return torch.device(name)


class Network(nn.Module):
    def __init__(self, model: Model, *, dropout: float = 0.0, bfloat16: bool = False) -> None:
        """Build the network that `model` describes, with such weights as it has.

        BERT always runs in bfloat16 on a GPU. Only some processors gain by it, so there it is asked for.
        """
        super().__init__()
        config, shape = model.config, model.config.architecture
        # Emulated, it is a hundred times slower.
        self.shape, self._bfloat16 = shape, bfloat16 and torch.ops.mkldnn._is_mkldnn_bf16_supported()
        pairs = len(model.weights.get("encoder.pair_keys", ()))
        self.encoder = make_encoder(config, model.vocabulary.size, pairs, dropout)
        self.discriminator = Discriminator(shape.width, pairs)
        self.memory = Memory(
            shape,
            fields=1 + TALLIES + len(config.lexicons),
            standards=len(config.standards),
            words=len(model.vocabulary.words),
            key_scale=config.key_scale,
            dropout=dropout,
        )
        fused = shape.width * (2 if shape.fusion == "concat" else 1)
        self.offsets = nn.ParameterList(torch.zeros(fused) for _ in config.standards)
        self.fusion = nn.Linear(fused, shape.width)
        self.outputs = nn.ModuleList(nn.Linear(shape.width, TAGS) for _ in config.standards)
        self.crf = CRF(TAGS, batch_first=True)
        with torch.no_grad():
            self.crf.transitions.copy_(torch.tensor(~LEGAL) * IMPOSSIBLE)
        nn.init.zeros_(self.crf.start_transitions)  # the CRF's rows start and end anywhere
        nn.init.zeros_(self.crf.end_transitions)
        self.missing = self.load_state_dict(
            {name: torch.tensor(array) for name, array in model.weights.items()}, strict=False
        ).missing_keys

    def train_only(self, parts: Iterable[nn.Module | nn.Parameter]) -> None:
        self.requires_grad_(False)
        for part in parts:
            part.requires_grad_(True)
        self.crf.start_transitions.requires_grad = self.crf.end_transitions.requires_grad = False

    def export(self) -> Weights:
        return {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}

    def encode(self, ids: Tensor) -> Tensor:
        halved = (ids.is_cuda or self._bfloat16) and self.shape.encoder == "bert"
        with torch.autocast(ids.device.type, torch.bfloat16, enabled=halved):
            return self.encoder(ids).float()

    def evidence(self, ids: Tensor) -> Tensor:
        """Each character's era logits, [rows, length, eras]."""
        if not isinstance(self.encoder, ConvEncoder):
            return self.discriminator(self.encode(ids))
        rows = self.encoder.pair_rows(functional.pad(ids, (0, 1)))
        return self.discriminator(self.encoder.shares(ids, rows)) + self.discriminator.cues[rows]

    def forward(self, batch: Batch, states: Tensor | None = None) -> Tensor:
        """Tag scores [rows, length, 4] (equations 9 and 6). `states` are the batch's h, if already known."""
        states = self.encode(batch.ids) if states is None else states
        h, standard = states.flatten(0, 1), batch.standard.flatten()
        o = torch.zeros_like(h)
        if self.shape.memory:
            probabilities = self.discriminator.logits(states, batch.ids != GAP).softmax(1)
            each = probabilities[:, None].expand(-1, states.shape[1], -1)
            switch = switch_weights(self.shape.switch, batch.era, each)
            o = self.memory(h, batch.candidates, switch.flatten(0, 1))
        fused = torch.cat([h, o], dim=1) if self.shape.fusion == "concat" else h + o
        fused = fused + functional.embedding(standard, torch.stack(list(self.offsets)))
        a = self.fusion(fused.relu() if self.shape.encoder == "conv" else fused)
        every = torch.stack([output(a) for output in self.outputs], dim=1)
        scores = every.gather(1, standard[:, None, None].expand(-1, 1, TAGS))
        return scores.view(*batch.ids.shape, TAGS)

    def segmentation_loss(self, scores: Tensor, labels: Labels, ids: Tensor, weights: Tensor) -> Tensor:
        """Equation 12, for rows that each end in a gap and have these `weights` [rows].

        It sums over the paths that the known gaps allow, and takes the mean over a teacher's doubts.
        The rows are laid end to end, as lines are when decoding, with whitespace forced to S.
        """
        space = ids == GAP
        kept = ~(space & functional.pad(space, (1, 0))[:, :-1])
        forced = (torch.arange(TAGS, device=ids.device) != S) * IMPOSSIBLE
        line = torch.where(space[..., None], forced, scores)[kept]
        spare = -len(line) % CRF_ROW
        line = torch.cat([line, forced.expand(spare, TAGS)]).view(-1, CRF_ROW, TAGS)
        gaps = functional.pad(labels.gaps[kept], (0, spare + 1), value=CUT)
        allowed = (_tag_chances(gaps != JOIN, gaps != CUT) > 0).view_as(line)
        # Any allowed path will do: its own score cancels, which leaves the ratio of the two sums.
        cuts = (gaps != JOIN).float()
        path = _tag_chances(cuts, 1 - cuts).view_as(line).argmax(2).repeat(2, 1)
        both = torch.cat([line, line + ~allowed * IMPOSSIBLE])
        free, constrained = self.crf(both, path, path >= 0, reduction="none").chunk(2)
        likelihood = free - constrained
        if labels.doubts.any():
            soft = (cuts - functional.pad(labels.doubts[kept], (0, spare + 1))).abs()
            likelihood = likelihood + self._expected_score(line, soft) - self._expected_score(line, cuts)
        weight = functional.pad(weights[:, None].expand_as(ids)[kept], (0, spare), value=1.0)
        weight = weight.view(-1, CRF_ROW).mean(1)
        return -(likelihood * weight).sum() / weight.sum() * NOMINAL_SENTENCE / CRF_ROW

    def _expected_score(self, scores: Tensor, cuts: Tensor) -> Tensor:
        """Each CRF row's mean score, when each gap is cut with the chance `cuts`."""
        tags, ends = _tag_chances(cuts, 1 - cuts).view_as(scores), cuts[1:].view(scores.shape[:2])
        last = torch.stack([1 - ends, 1 - ends, ends, ends], dim=2)
        moves = self.crf.transitions * scores.new_tensor(LEGAL)
        return (tags * scores).sum((1, 2)) + (tags[:, :-1] @ moves * last[:, 1:]).sum((1, 2))

    def era_loss(self, ids: Tensor, eras: Tensor) -> Tensor:
        return functional.cross_entropy(self.discriminator.logits(self.encode(ids), ids != GAP), eras)
