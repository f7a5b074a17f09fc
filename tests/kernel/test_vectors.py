"""Each vector operation against NumPy."""

import numba
import numpy as np
import pytest

from crosswise.kernel import vectors as v

WIDTHS = [(0,) * 4, (0,) * 8, (0,) * 16]


def floats(width, rows=4):
    return np.random.default_rng(0).normal(size=(rows, 4 * len(width))).astype(np.float32)


@numba.njit
def row_of(table, row, width):
    out = np.empty(4 * len(width), table.dtype)
    v.prefetch(table, row + 1000, width, 2)  # which may point anywhere
    v.store(out, 0, v.load(table, row, width))
    return out


@numba.njit
def arithmetic(table, width):
    a, b = v.load(table, 0, width), v.load(table, 1, width)
    out, sums = np.empty_like(table), np.empty(4, np.float32)
    v.store(out, 0, a * b + a)
    v.store(out, 1, a * 2 + 0.5)
    v.store(out, 2, v.larger(a, b))
    v.store(out, 3, v.relu(a))
    v.store(sums, 0, v.totals(a, b, v.load(table, 2, width), v.load(table, 3, width)))
    return out, sums, v.total(a)


@pytest.mark.parametrize("width", WIDTHS)
def test_arithmetic(width):
    table = floats(width)
    (a, b), (out, sums, first) = table[:2], arithmetic(table, width)
    assert out == pytest.approx(np.array([a * b + a, a * 2 + 0.5, np.maximum(a, b), a.clip(0)]), abs=1e-6)
    assert [*sums, first] == pytest.approx([*table.sum(1), a.sum()], abs=1e-5)


def test_integers_keep_their_signs():
    @numba.njit
    def widen(small, packed):
        out = np.empty((2, 4), np.float32)
        v.store(out, 0, v.as_float(v.as_int16(v.load(small, 0, v.FOUR)) * 200 + 1))
        v.store(out, 1, v.as_float(v.load_halves(packed, 1)))
        return out

    halves = np.array([9, 9, -32768, -1, 2, 32767], np.int16).view(np.uint32)
    found = widen(np.array([-128, -1, 0, 127], np.int8), halves)
    assert found.tolist() == [[-25599, -199, 1, 25401], [-32768, -1, 2, 32767]]


def test_exp2_has_about_four_digits_and_stays_finite():
    exp2 = numba.njit(lambda power: v.exp2(np.float32(power)))
    powers = np.array([*np.linspace(-99, 99, 1001), -1e9, 1e9])
    assert list(map(exp2, powers)) == pytest.approx(2 ** powers.clip(-100, 100), rel=2e-4, abs=0)


def test_a_row_past_the_end_is_caught_in_tests():
    table = floats(v.FOUR)
    assert row_of(table, 3, v.FOUR).tolist() == table[3].tolist()
    with pytest.raises(IndexError):
        row_of(table, 4, v.FOUR)


@pytest.mark.parametrize("reorder", [np.asfortranarray, lambda table: table[::2]])
def test_another_memory_order_is_refused(reorder):
    with pytest.raises(TypeError, match="C order"):
        row_of(reorder(floats(v.FOUR)), 0, v.FOUR)
