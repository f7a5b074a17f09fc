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
    out = np.empty_like(table)
    v.store(out, 0, a * b + a)
    v.store(out, 1, a * 2 + 0.5)
    v.store(out, 2, v.larger(a, b))
    v.store(out, 3, v.relu(a))
    return out, v.total(a)


@pytest.mark.parametrize("width", WIDTHS)
def test_arithmetic(width):
    table = floats(width)
    (a, b), (out, first) = table[:2], arithmetic(table, width)
    assert out == pytest.approx(np.array([a * b + a, a * 2 + 0.5, np.maximum(a, b), a.clip(0)]), abs=1e-6)
    assert first == pytest.approx(a.sum(), abs=1e-5)


@numba.njit
def dots_and_share(table, width):
    a, b, c = v.load(table, 0, width), v.load(table, 1, width), v.load(table, 2, width)
    dots, part = np.empty(4, np.int32), np.empty_like(table[0])
    v.store(dots, 0, v.totals(v.products(a, a), v.products(a, b), v.products(a, c), v.products(b, c)))
    v.store(part, 0, v.share(a, 20000))
    return dots, v.total(v.products(a, b)), part


@pytest.mark.parametrize("width", WIDTHS)
def test_sixteen_bit_arithmetic(width):
    a, b, c, _ = table = (floats(width) * 3000).astype(np.int64)
    dots, dot, part = dots_and_share(table.astype(np.int16), width)
    assert [*dots, dot] == [a @ a, a @ b, a @ c, b @ c, a @ b]
    assert part.tolist() == (a * 20000 >> 16).tolist()


def test_lanes_are_picked_and_compared():
    reverse = v.picker(3, 2, 1, 0)

    @numba.njit
    def run(numbers):
        own, out = v.as_int32(v.load(numbers, 0, v.FOUR)), np.empty(4, np.int32)
        v.store(out, 0, v.where(own, reverse(own), 9))
        return out, v.larger_lanes(own, reverse(own))

    out, larger = run(np.array([-2.5, 0, -1, 7], np.float32))
    assert (out.tolist(), larger) == ([7, 9, 0, -2], 0b1010)


def test_integers_keep_their_signs():
    @numba.njit
    def widen(small):
        out = np.empty(4, np.float32)
        v.store(out, 0, v.as_float(v.as_int16(v.load(small, 0, v.FOUR)) * 200 + 1))
        return out

    assert widen(np.array([-128, -1, 0, 127], np.int8)).tolist() == [-25599, -199, 1, 25401]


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
