"""Arrays for compiled code. NumPy's own functions would each be compiled, for every type and shape.

On a short text, allocating arrays and counting references to them would cost as much as the work.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from crosswise.kernel.numba_internals import borrowed_array, new_array

_ON_STACK = 2112  # bytes; no power of two, so that such arrays do not compete for cache lines


def _allocator(*, cleared: bool = False, on_stack: int = 0) -> Any:
    @intrinsic
    def allocate(_: Any, shape: Any, dtype: Any) -> Any:
        """An array that starts a cache line. No length may be negative."""
        sizes = list(shape) if isinstance(shape, types.BaseTuple) else [shape]

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            given = cgutils.unpack_tuple(builder, args[0]) if isinstance(shape, types.BaseTuple) else args[:1]
            lengths = [context.cast(builder, *own, types.intp) for own in zip(given, sizes, strict=True)]
            return new_array(context, builder, signature.return_type, lengths, cleared, on_stack)

        return types.Array(dtype.dtype, len(sizes), "C")(shape, dtype), generate

    return allocate


empty, zeros = _allocator(), _allocator(cleared=True)
scratch = _allocator(on_stack=_ON_STACK)  # the function that makes one must not return it


@intrinsic
def borrowed(_: Any, array: Any) -> Any:
    """A view whose references are not counted. Its array must be an argument, or be used after it."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        own = context.make_array(array)(context, builder, args[0])
        return borrowed_array(context, builder, array, own.data, cgutils.unpack_tuple(builder, own.shape))

    return (array(array), generate) if array.layout == "C" else None
