"""Python's own objects in compiled code, through CPython's functions. They travel as their addresses."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, box, intrinsic, models, register_model, unbox

Address = int  # what `id` gives
Shortcut = Callable[[object, Address], Any]
_address = types.intp

substring = types.ExternalFunction("PyUnicode_Substring", _address(_address, types.intp, types.intp))
string_length = types.ExternalFunction("PyUnicode_GetLength", types.intp(_address))
copy_codes = types.ExternalFunction(
    "PyUnicode_AsUCS4", _address(_address, types.uintp, types.intp, types.intc)
)
new_list = types.ExternalFunction("PyList_New", _address(types.intp))
get_item = types.ExternalFunction("PyList_GetItem", _address(_address, types.intp))
set_item = types.ExternalFunction("PyList_SetItem", types.intc(_address, types.intp, _address))
new_instance = types.ExternalFunction("PyType_GenericAlloc", _address(_address, types.intp))
untrack = types.ExternalFunction("PyObject_GC_UnTrack", types.void(_address))
incref = types.ExternalFunction("Py_IncRef", types.void(_address))
decref = types.ExternalFunction("Py_DecRef", types.void(_address))
clear_error = types.ExternalFunction("PyErr_Clear", types.void())


class _ObjectType(types.Type):
    """An argument that is borrowed as it is, or a result that is a new reference."""


_OBJECT = _ObjectType("object")


@register_model(_ObjectType)
class _ObjectModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _ObjectType) -> None:
        super().__init__(manager, kind, cgutils.intp_t)


@unbox(_ObjectType)
def _unbox(_: Any, value: Any, call: Any) -> Any:
    return NativeValue(call.builder.ptrtoint(value, cgutils.intp_t))


@box(_ObjectType)
def _box(_: Any, address: Any, call: Any) -> Any:
    result = cgutils.alloca_once_value(call.builder, call.builder.inttoptr(address, call.pyapi.pyobj))
    with call.builder.if_then(cgutils.is_null(call.builder, address)):
        call.builder.store(call.pyapi.make_none(), result)
    return call.builder.load(result)


def _retyped(kind: Any) -> Any:
    @intrinsic
    def retype(_: Any, value: Any) -> Any:
        return kind(value), lambda context, builder, signature, args: args[0]

    return retype


address_of, as_result = _retyped(_address), _retyped(_OBJECT)  # the result for address 0 is None


@intrinsic
def words_at(_: Any, address: Any) -> Any:
    """Memory, to be indexed as machine words."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], ir.PointerType(cgutils.intp_t))

    return types.CPointer(_address)(address), generate


def shortcut(function: Any, *fixed: object) -> Shortcut:
    """A compiled function of `fixed`, any object and an address, called with no search for its types."""
    return partial(function.compile((*map(numba.typeof, fixed), _OBJECT, _address)), *fixed)
