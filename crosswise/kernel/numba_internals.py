"""All use of Numba's private API. Read this file again before allowing a newer Numba."""

import gc
import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, cgutils, compiler, serialize
from numba.core.runtime import rtsys
from numba.core.typing.templates import AttributeTemplate as AttributeTemplate

from crosswise.base.cache import ROOT, SOURCE_DIGEST, cached_bytes, keep_bytes
from crosswise.base.forking import STARTING


class _CodeCache(caching.NullCache):
    """One file for each function and signature.

    Numba's own cache cannot be used from a folder that is not writable, misses edits to callees
    in other files, and imports the whole compiler just to load, which doubles the start-up.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__name__}"

    def _path(self, signature: Any, context: Any) -> Path:
        machine = sys.version, numba.__version__, context.codegen().magic_tuple()
        key = repr((str(signature), machine, os.environ.get("NUMBA_BOUNDSCHECK")))
        name = f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
        return ROOT / f"crosswise.code-{SOURCE_DIGEST}" / name

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        if (payload := cached_bytes(self._path(sig, target_context))) is None:
            return None
        rtsys.initialize(target_context)
        return compiler.CompileResult._rebuild(target_context, *pickle.loads(payload))

    def save_overload(self, sig: Any, cres: Any) -> None:
        keep_bytes(self._path(sig, cres.target_context), serialize.dumps(cres._reduce()))


def _while_starting(method: Callable[..., Any]) -> Callable[..., Any]:
    def locked(*arguments: Any, **options: Any) -> Any:
        with STARTING:
            collecting = gc.isenabled()
            gc.disable()  # searching the compiler's objects for cycles would add a sixth to its time
            try:
                return method(*arguments, **options)
            finally:
                if collecting:
                    gc.enable()

    return locked


def borrowed_array(
    context: Any, builder: Any, kind: Any, data: Any, shape: list[Any], owner: Any = None
) -> Any:
    """Generate a contiguous array. Without an owner, it has no references to count."""
    strides = [shape[0].type(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    array = context.make_array(kind)(context, builder)
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=owner
    )
    return array._getvalue()


def new_array(context: Any, builder: Any, kind: Any, shape: list[Any], cleared: bool, on_stack: int) -> Any:
    """Generate an array, which is on the stack if it has fewer than `on_stack` bytes."""
    item = context.get_data_type(kind.dtype)
    size = reduce(builder.mul, shape, shape[0].type(context.get_abi_sizeof(item)))
    room = cgutils.alloca_once(builder, cgutils.int8_t, on_stack)
    room.align = 64
    owner, data = (cgutils.alloca_once_value(builder, own) for own in (cgutils.voidptr_t(None), room))
    with builder.if_then(builder.icmp_unsigned(">=", size, size.type(on_stack))):
        builder.store(context.nrt.meminfo_alloc_aligned(builder, size, 64), owner)
        builder.store(context.nrt.meminfo_data(builder, builder.load(owner)), data)
    if cleared:
        cgutils.memset(builder, builder.load(data), size, 0)
    start = builder.bitcast(builder.load(data), item.as_pointer())
    return borrowed_array(context, builder, kind, start, shape, builder.load(owner))


def ignore_constants(dispatcher: Any) -> None:
    """Compile a function once for all constant arguments, not once for each."""
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: template(tuple(map(numba.types.unliteral, args)), kws)


def manage(dispatcher: Any) -> None:
    """Keep a function's compiled code in our cache, and make a fork wait while it compiles."""
    dispatcher._cache = _CodeCache(dispatcher.py_func)
    for name in ("compile", "_compile_for_args"):
        setattr(dispatcher, name, _while_starting(getattr(dispatcher, name)))
