"""Compiling with Numba, and keeping the compiled code."""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, compiler, serialize
from numba.core.runtime import rtsys

from crosswise.base.atomic import whole_file
from crosswise.base.cache import ROOT, SOURCE_DIGEST, make_folder
from crosswise.base.forking import STARTING

Function = TypeVar("Function", bound=Callable[..., Any])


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
        try:
            payload = pickle.loads(self._path(sig, target_context).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        rtsys.initialize(target_context)
        return compiler.CompileResult._rebuild(target_context, *payload)

    def save_overload(self, sig: Any, cres: Any) -> None:
        path = self._path(sig, cres.target_context)
        with suppress(OSError):
            make_folder(path.parent)
            with whole_file(path) as partial:
                partial.write_bytes(serialize.dumps(cres._reduce()))


def _jit(function: Function, **options: bool) -> Any:
    return numba.njit(function, error_model="numpy", no_cfunc_wrapper=True, **options)


def _while_starting(method: Callable[..., Any]) -> Callable[..., Any]:
    def locked(*arguments: Any, **options: Any) -> Any:
        with STARTING:
            return method(*arguments, **options)

    return locked


def compiled(function: Function, *, nogil: bool = True) -> Function:
    """Compile on first call. Other threads run during a call, so threads use every core."""
    dispatcher = _jit(function, nogil=nogil)
    dispatcher._cache = _CodeCache(function)
    for name in ("compile", "_compile_for_args"):
        setattr(dispatcher, name, _while_starting(getattr(dispatcher, name)))
    return cast(Function, dispatcher)


def compiled_with_gil(function: Function) -> Function:
    """The same, for code that makes Python objects."""
    return compiled(function, nogil=False)


def pinned(function: Function) -> Function:
    """A compiled function that is always called with the same types, and so skips Numba's dispatch.

    That saves a tenth of the time on a short text. Every array must be contiguous.
    """
    entry_point = None

    def call(*arguments: Any) -> Any:
        nonlocal entry_point
        if entry_point is None:
            entry_point = cast(Any, function).compile(tuple(map(numba.typeof, arguments)))
        return entry_point(*arguments)

    return cast(Function, call)


def helper(function: Function) -> Function:
    """A part of a compiled function, which Python never calls."""
    return cast(Function, _jit(function, no_cpython_wrapper=True, forceinline=True))
