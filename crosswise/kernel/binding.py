"""Handing a named tuple of tables to compiled code as one pointer.

Numba unpacks each array argument at every call, and counts references to it. For a short text that costs
more than the work. A bound tuple is unpacked once, here.
"""

from typing import Any, NamedTuple, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

from crosswise.kernel.numba_internals import AttributeTemplate, borrowed_array

_WORD = ir.IntType(64)


class BoundType(types.Type):
    def __init__(self, name: str, fields: dict[str, Any]) -> None:
        self.fields = fields
        super().__init__(f"{name}({', '.join(f'{field}: {kind}' for field, kind in fields.items())})")


def _size(kind: Any) -> int:
    """A field's 64-bit words: an array's address and shape, or a number, or a bound tuple's address."""
    return 1 + kind.ndim if isinstance(kind, types.Array) else 1


class _Bound(int):
    """The address of its fields' words."""

    def __new__(cls, fields: Any) -> _Bound:
        kinds = {name: numba.typeof(value) for name, value in fields._asdict().items()}
        words, at = np.zeros(sum(map(_size, kinds.values())), np.uint64), 0
        for name, value in fields._asdict().items():
            if isinstance(value, np.ndarray):
                if not value.flags.c_contiguous:
                    raise TypeError(f"{name} must be contiguous, in C order")
                words[at : at + 1 + value.ndim] = value.ctypes.data, *value.shape
            elif not isinstance(value, tuple):
                words[at:].view(np.asarray(value).dtype)[0] = value
            at += _size(kinds[name])
        bound = super().__new__(cls, words.ctypes.data)
        # This also keeps the arrays alive.
        vars(bound).update(
            fields._asdict(), _words=words, _numba_type_=BoundType(type(fields).__name__, kinds)
        )
        return bound


typeof_impl.register(_Bound, lambda bound, _: bound._numba_type_)


def bind[Fields: NamedTuple](fields: Fields) -> Fields:
    """The same fields, to be read by name in Python and in compiled code.

    They may be arrays, numbers, widths and other bound tuples. Compiled code only borrows the arrays, so
    it must not return one.
    """
    return cast(Fields, _Bound(fields))


@register_model(BoundType)
class _BoundModel(models.PrimitiveModel):
    def __init__(self, manager: Any, bound: BoundType) -> None:
        super().__init__(manager, bound, _WORD)


@unbox(BoundType)
def _unbox(_: BoundType, bound: Any, call: Any) -> Any:
    return NativeValue(call.pyapi.long_as_ulonglong(bound))


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = BoundType

    def generic_resolve(self, bound: BoundType, name: str) -> Any:
        return bound.fields.get(name)


@lower_getattr_generic(BoundType)
def _field(context: Any, builder: Any, bound: BoundType, address: Any, name: str) -> Any:
    kind, names = bound.fields[name], list(bound.fields)
    first = sum(_size(bound.fields[earlier]) for earlier in names[: names.index(name)])

    def read(word: int, stored: Any) -> Any:
        place = builder.inttoptr(builder.add(address, _WORD(8 * (first + word))), stored.as_pointer())
        value = builder.load(place, typ=stored)
        value.set_metadata("invariant.load", builder.module.add_metadata([]))  # so it can leave a loop
        return value

    if isinstance(kind, types.BaseTuple):  # only a width's length matters
        return context.get_constant_null(kind)
    if not isinstance(kind, types.Array):
        return context.data_model_manager[kind].from_data(builder, read(0, context.get_data_type(kind)))
    data = read(0, context.get_data_type(kind.dtype).as_pointer())
    return borrowed_array(context, builder, kind, data, [read(1 + axis, _WORD) for axis in range(kind.ndim)])
