"""The punctuator's network: convolutions and Bi-LSTMs in turn. It trains on torch and runs on NumPy."""

from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any, NamedTuple

from crosswise.corpus.editions import MARKS

Values = Any  # an array or a tensor: (place, row, width) unless a comment says otherwise
_DIRECTIONS = "l0", "l0_reverse"  # as torch names an LSTM's weights


class Scores(NamedTuple):
    """Of the gap after each character."""

    closing: Values  # these three by length, as in `Clauses`
    opening: Values
    matching: Values
    marks: Values  # no mark, which only a paragraph's end may have, and then each of `MARKS`
    modern: Values  # (place, row)


def output_width(longest_clause: int) -> int:
    return 3 * longest_clause + len(MARKS) + 3


class Network:
    def __init__(self, xp: ModuleType, weights: Mapping[str, Values], blocks: int) -> None:
        """`xp` is the library that the weights belong to."""
        self._xp, self._weights, self._blocks = xp, weights, blocks

    def _linear(self, name: str, states: Values, suffix: str = "") -> Values:
        weight, bias = self._weights[f"{name}.weight{suffix}"], self._weights.get(f"{name}.bias{suffix}")
        product = states.reshape(-1, states.shape[2]) @ weight.T
        if bias is not None:
            product += bias
        return product.reshape(*states.shape[:2], -1)

    def _norm(self, name: str, states: Values) -> Values:
        centred = states - states.mean(2)[..., None]
        scaled = centred * ((centred * centred).mean(2)[..., None] + 1e-5) ** -0.5
        return scaled * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]

    def _sigmoid(self, values: Values) -> Values:
        return self._xp.tanh(values * 0.5) * 0.5 + 0.5

    def _convolve(self, name: str, states: Values) -> Values:
        xp, width = self._xp, states.shape[2]
        padded = xp.concat([xp.zeros_like(states[:1]), states, xp.zeros_like(states[:1])])
        both = self._linear(name, xp.concat([padded[:-2], states, padded[2:]], axis=2))
        return both[..., :width] * self._sigmoid(both[..., width:])

    def _recur(self, name: str, states: Values, inside: Values) -> Values:
        """A Bi-LSTM, both directions at once. With no input in the padding, its state stays zero."""
        xp, weights = self._xp, self._weights
        ahead, back = (
            (self._linear(name, states, f"_ih_{way}") + weights[f"{name}.bias_hh_{way}"]) * inside
            for way in _DIRECTIONS
        )
        recurrent = xp.stack([weights[f"{name}.weight_hh_{way}"].T for way in _DIRECTIONS])
        size, outputs = recurrent.shape[1], []
        cell = output = xp.zeros((2, states.shape[1], size), dtype=states.dtype)
        for inputs in xp.stack([ahead, xp.flip(back, (0,))], axis=1):
            sums = inputs + output @ recurrent
            gates, new = self._sigmoid(sums), xp.tanh(sums[..., 2 * size : 3 * size])
            cell = gates[..., size : 2 * size] * cell + gates[..., :size] * new
            outputs.append(output := gates[..., 3 * size :] * xp.tanh(cell))
        both = xp.stack(outputs)
        return xp.concat([both[:, 0], xp.flip(both[:, 1], (0,))], axis=2)

    def scores(
        self,
        characters: Values,
        features: Values,
        inside: Values = 1,
        fused: Callable[[str, Values], Values] | None = None,
    ) -> Scores:
        """From each character's rows of the two tables; `features` is (place, row, feature, width).

        `inside` is 0 in the padding that ends a row. `fused` runs an LSTM on a library's own, faster kernel.
        """
        states = characters + self._linear("widen", features.reshape(*features.shape[:2], -1))
        for block in (f"blocks.{number}" for number in range(self._blocks)):
            states = states + self._convolve(
                f"{block}.near", self._norm(f"{block}.near_norm", states) * inside
            )
            name, normed = f"{block}.far", self._norm(f"{block}.far_norm", states)
            remembered = fused(name, normed) if fused else self._recur(name, normed, inside)
            states = states + self._linear(f"{block}.merge", remembered)
        output = self._linear("output", self._norm("norm", states))
        longest = (output.shape[2] - output_width(0)) // 3
        closing, opening, matching = (output[..., at * longest : (at + 1) * longest] for at in range(3))
        rest = output[..., 3 * longest :]
        return Scores(closing + rest[..., :1], opening, matching, rest[..., 1:-1], rest[..., -1])
