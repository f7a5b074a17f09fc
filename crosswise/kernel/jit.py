"""The decorators that compile a function with Numba."""

from collections.abc import Callable
from typing import Any, cast

import numba

from crosswise.kernel.numba_internals import ignore_constants, manage


def _jit(function: Callable[..., Any], **options: bool) -> Any:
    dispatcher = numba.njit(function, error_model="numpy", no_cfunc_wrapper=True, **options)
    ignore_constants(dispatcher)
    return dispatcher


def compiled[Function: Callable[..., Any]](function: Function, *, nogil: bool = True) -> Function:
    """Compile on first call. Other threads run during a call, so threads use every core."""
    dispatcher = _jit(function, nogil=nogil)
    manage(dispatcher)
    return cast(Function, dispatcher)


def compiled_with_gil[Function: Callable[..., Any]](function: Function) -> Function:
    """The same, for code that makes Python objects."""
    return compiled(function, nogil=False)


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """A part of a compiled function, which Python never calls."""
    return cast(Function, _jit(function, no_cpython_wrapper=True, forceinline=True))


def routine[Function: Callable[..., Any]](function: Function) -> Function:
    """The same, for a part too large to copy into each caller."""
    return cast(Function, _jit(function, no_cpython_wrapper=True))
