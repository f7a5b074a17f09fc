"""The decorators that compile a function with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from crosswise.kernel.numba_internals import ignore_constants, manage

Function = TypeVar("Function", bound=Callable[..., Any])


def _jit(function: Function, **options: bool) -> Any:
    dispatcher = numba.njit(function, error_model="numpy", no_cfunc_wrapper=True, **options)
    ignore_constants(dispatcher)
    return dispatcher


def compiled(function: Function, *, nogil: bool = True) -> Function:
    """Compile on first call. Other threads run during a call, so threads use every core."""
    dispatcher = _jit(function, nogil=nogil)
    manage(dispatcher)
    return cast(Function, dispatcher)


def compiled_with_gil(function: Function) -> Function:
    """The same, for code that makes Python objects."""
    return compiled(function, nogil=False)


def helper(function: Function) -> Function:
    """A part of a compiled function, which Python never calls."""
    return cast(Function, _jit(function, no_cpython_wrapper=True, forceinline=True))


def routine(function: Function) -> Function:
    """The same, for a part too large to copy into each caller."""
    return cast(Function, _jit(function, no_cpython_wrapper=True))
