from collections import namedtuple

import numba
import numpy as np
import pytest

from crosswise.kernel.binding import bind

Inner = namedtuple("Inner", "table step")
Outer = namedtuple("Outer", "flag width inner unit empty")


def test_compiled_code_reads_every_kind_of_field():
    table = np.arange(24, dtype=np.int8).reshape(2, 3, 4)
    outer = bind(
        Outer(True, (0, 0, 0), bind(Inner(table.copy(), np.int16(-7))), np.float32(0.25), np.zeros(0))
    )

    @numba.njit
    def read(o):
        return o.flag, len(o.width), o.inner.step, o.unit, len(o.empty), o.inner.table[:, 1:].copy()

    *numbers, part = read(outer)
    assert numbers == [True, 3, -7, 0.25, 0]
    assert np.array_equal(part, table[:, 1:]) and np.array_equal(outer.inner.table, table)


def test_another_memory_order_is_refused():
    with pytest.raises(TypeError, match="table must be contiguous"):
        bind(Inner(np.zeros((3, 4)).T, 0))
