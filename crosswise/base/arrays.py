"""The array types that the layers share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Codes = NDArray[np.uint32]  # code points, or the ids of characters
Kinds = NDArray[np.uint16]
Gaps = NDArray[np.uint8]  # gaps[i] lies before character i
Offsets = NDArray[np.int32]
Scores = NDArray[np.float32]
Flags = NDArray[np.bool_]
Route = Codes  # [CELLS or DICTIONARIES, eras]
Index = Any  # an integer of any width; unsigned ones spare Numba a test for negative indices

CELLS, DICTIONARIES = range(2)  # an era's place in `all_cells`, and the era of that cell's dictionary
FREE, JOIN, CUT = 0, 1, 2  # what is known of a gap
UNSEEN_CUT = CUT | 4  # decoded as a cut but not made, so that CR LF acts as any other whitespace
