import numba
import numpy as np
import pytest

from crosswise.kernel.memory import borrowed, empty, scratch, zeros


@numba.njit
def reversed_rows(table):
    table, kept = borrowed(table), scratch(table.shape, np.int16)
    result = empty(table.shape, np.int16)
    kept[:] = table[::-1]
    result[:] = kept
    return result, zeros(len(table), np.float32), kept.ctypes.data % 64


@pytest.mark.parametrize("rows", [0, 3, 351, 352, 5000])
def test_arrays_on_the_stack_and_off_it(rows):
    table = np.arange(3 * rows, dtype=np.int16).reshape(rows, 3)
    result, cleared, misalignment = reversed_rows(table)
    assert np.array_equal(result, table[::-1]) and cleared.tolist() == [0] * rows and misalignment == 0
