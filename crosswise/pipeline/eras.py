"""What a document's earlier lines say about the era of each next one."""

import numpy as np

from crosswise.base.arrays import Codes, Kinds, Scores
from crosswise.kernel.context import STEPS, line_leanings, sum_lines
from crosswise.model.config import EraPrices, ModelConfig
from crosswise.tables.eras import EraTables
from crosswise.text.kinds import SEPARATOR


def history_size(prices: EraPrices) -> int:
    """How far back a line's leaning can reach: to a line, the passage that it ends, and that one's start."""
    return (STEPS + 2) * prices.half_life + 1 if prices.context else 0


def recent_text(text: str, size: int, config: ModelConfig) -> str:
    """Its last `size` characters, or for an encoder that sees whole lines, the lines that hold them."""
    start = max(len(text) - size, 0)
    if size and config.architecture.encoder != "conv":
        start = max(text.rfind("\n", 0, start), text.rfind(SEPARATOR, 0, start)) + 1
    return text[start:]


def leanings_apart(tables: EraTables, evidence: Scores, kinds: Kinds, codes: Codes) -> Scores:
    """[lines, eras], where each text of a batch is a document."""
    ends, counts, sums = sum_lines(evidence, kinds, tables.half_life)
    return line_leanings(tables, ends, counts, sums, codes.take(ends, mode="clip") == ord(SEPARATOR))


def leanings_after(
    tables: EraTables, history: tuple[Scores, Kinds], evidence: Scores, kinds: Kinds
) -> Scores:
    """[lines, eras], where they continue the lines of `history`."""
    earlier = [column[:-1] for column in sum_lines(*history, tables.half_life)]
    earlier[0] -= len(history[1])
    own = sum_lines(evidence, kinds, tables.half_life)
    ends, counts, sums = map(np.concatenate, zip(earlier, own, strict=True))
    return line_leanings(tables, ends, counts, sums, np.zeros(len(ends), bool))[len(earlier[0]) :]
