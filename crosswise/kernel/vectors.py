"""Short vectors that live in registers, for Numba. LLVM lowers them for whatever the processor has.

Numba leaves loops as short as the network's width unvectorised, so the kernel spells them out.
A table is read as rows of one vector each, whatever its shape.
A width is a tuple with an item for every four lanes, which makes it a compile-time constant.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

FOUR, EIGHT = (0,), (0, 0)
_INT32, _FLOAT = ir.IntType(32), ir.FloatType()


class Vector(types.Type):
    def __init__(self, element: Any, lanes: int) -> None:
        self.element, self.lanes = element, lanes
        super().__init__(f"Vector({element}, {lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def _shuffle(builder: Any, first: Any, second: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INT32, len(lanes)), list(lanes)))


def _filled(builder: Any, like: Any, number: Any) -> Any:
    vector = builder.insert_element(ir.Constant(like.type, ir.Undefined), number, _INT32(0))
    return _shuffle(builder, vector, vector, [0] * like.type.count)


def _row_address(
    context: Any, builder: Any, signature: Any, args: Any, pointee: Any, check: bool = True
) -> Any:
    """Where row args[1] of the table args[0] starts, if its rows are the size of `pointee`."""
    if signature.args[0].layout != "C":
        raise TypeError("a table of vectors must be contiguous, in C order")
    table = context.make_array(signature.args[0])(context, builder, args[0])
    row = context.cast(builder, args[1], signature.args[1], types.intp)
    if check and context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, row, builder.sdiv(table.nitems, row.type(pointee.count)))
    first = builder.gep(table.data, [builder.mul(row, row.type(pointee.count))])
    return builder.bitcast(first, pointee.as_pointer())


@intrinsic
def load(_: Any, table: Any, row: Any, width: Any) -> Any:
    """A row of a table."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        return builder.load(_row_address(context, builder, signature, args, vector), align=1, typ=vector)

    return Vector(table.dtype, 4 * len(width))(table, row, width), generate


@intrinsic
def store(_: Any, table: Any, row: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _row_address(context, builder, signature, args, args[2].type), align=1)

    return (types.none(table, row, vector), generate) if table.dtype == vector.element else None


def _prefetch(builder: Any, pointer: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [pointer, _INT32(0), _INT32(3), _INT32(1)])


@intrinsic(prefer_literal=True)
def prefetch(_: Any, table: Any, row: Any, width: Any, rows: Any) -> Any:
    """Start fetching so many rows from memory, so that many cache misses overlap."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        vector = ir.VectorType(context.get_value_type(table.dtype), 4 * len(width))
        start = builder.bitcast(
            _row_address(context, builder, signature, args, vector, False), cgutils.voidptr_t
        )
        for line in range(0, rows.literal_value * vector.count * table.dtype.bitwidth // 8, 64):
            _prefetch(builder, builder.gep(start, [_INT32(line)]))

    return types.none(table, row, width, rows), generate


@intrinsic
def prefetch_address(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        _prefetch(builder, builder.inttoptr(args[0], cgutils.voidptr_t))

    return types.none(address), generate


def _converter(element: Any, instruction: str) -> Any:
    @intrinsic
    def convert(_: Any, vector: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return getattr(builder, instruction)(args[0], context.get_value_type(signature.return_type))

        return Vector(element, vector.lanes)(vector), generate

    return convert


as_int16, as_float = _converter(types.int16, "sext"), _converter(types.float32, "sitofp")
as_int32 = _converter(types.int32, "fptosi")


def _define(operation: Callable[..., Any], on_integers: str, on_floats: str) -> None:
    """Give an operator its lane-by-lane meaning. A number on the right fills every lane."""

    @type_callable(operation)
    def result_type(_: Any) -> Any:
        return lambda left, right: left if isinstance(left, Vector) else None

    @lower_builtin(operation, Vector, types.Any)
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (left, right), (first, second) = signature.args, args
        if not isinstance(right, Vector):
            second = _filled(builder, first, context.cast(builder, second, right, left.element))
        if left.element == types.float32:
            return getattr(builder, on_floats)(first, second, flags=["contract"])
        return getattr(builder, on_integers)(first, second)


_define(operator.add, "add", "fadd")
_define(operator.mul, "mul", "fmul")


def _larger(builder: Any, left: Any, right: Any) -> Any:
    compare = builder.fcmp_ordered if left.type.element == _FLOAT else builder.icmp_signed
    return builder.select(compare(">", left, right), left, right)


@intrinsic
def larger(_: Any, left: Any, right: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _larger(builder, *args)

    return left(left, right), generate


@intrinsic
def larger_lanes(_: Any, left: Any, right: Any) -> Any:
    """A bit for each of four integer lanes in which the left is larger."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(builder.icmp_signed(">", *args), ir.IntType(4)), ir.IntType(8))

    return types.uint8(left, right), generate


def picker(*lanes: int) -> Any:
    """A function that gives these lanes of a vector, in this order."""

    @intrinsic
    def pick(_: Any, vector: Any) -> Any:
        return vector(vector), lambda context, builder, signature, args: _shuffle(
            builder, args[0], args[0], lanes
        )

    return pick


@intrinsic
def relu(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _larger(builder, args[0], ir.Constant(args[0].type, None))

    return vector(vector), generate


def _widened(builder: Any, vector: Any) -> Any:
    return builder.sext(vector, ir.VectorType(_INT32, vector.type.count))


@intrinsic
def share(_: Any, vector: Any, part: Any) -> Any:
    """16-bit lanes times `part` in 65,536, rounded down. `part` must be under a half."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        parts = _filled(builder, args[0], context.cast(builder, args[1], part, types.int16))
        wide = builder.mul(_widened(builder, args[0]), _widened(builder, parts))
        return builder.trunc(builder.lshr(wide, ir.Constant(wide.type, 16)), args[0].type)

    return vector(vector, part), generate


@intrinsic
def products(_: Any, left: Any, right: Any) -> Any:
    """Eight 32-bit lanes that add up to the dot product of two 16-bit vectors."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        parts = []
        for at in range(0, left.lanes, 16):  # in this form, each is one instruction
            wide = builder.mul(
                *(_widened(builder, _shuffle(builder, v, v, range(at, at + 16))) for v in args)
            )
            parts.append(builder.add(*(_shuffle(builder, wide, wide, range(i, 16, 2)) for i in (0, 1))))
        return reduce(builder.add, parts)

    return Vector(types.int32, 8)(left, right), generate


@intrinsic
def where(_: Any, conditions: Any, vector: Any, otherwise: Any) -> Any:
    """The vector's lanes where the integer `conditions` are not zero, and else a number."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        number = context.cast(builder, args[2], otherwise, vector.element)
        kept = builder.icmp_signed("!=", args[0], ir.Constant(args[0].type, None))
        return builder.select(kept, args[1], _filled(builder, args[1], number))

    return vector(conditions, vector, otherwise), generate


def _halve(builder: Any, vector: Any, lanes: int) -> Any:
    """Add the upper half to the lower until so many lanes are left."""
    while (count := vector.type.count) > lanes:
        lower = _shuffle(builder, vector, vector, range(count // 2))
        add = builder.fadd if vector.type.element == _FLOAT else builder.add
        vector = add(lower, _shuffle(builder, vector, vector, range(count // 2, count)))
    return vector


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of a vector's lanes."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.extract_element(_halve(builder, args[0], 1), _INT32(0))

    return vector.element(vector), generate


@intrinsic
def totals(_: Any, first: Any, second: Any, third: Any, fourth: Any) -> Any:
    """Four such sums as one vector, for about the price of one."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def merge(a: Any, b: Any, low: tuple[int, ...], high: tuple[int, ...]) -> Any:
            picks = ([group + lane for group in (0, 4) for lane in half] for half in (low, high))
            return builder.add(*(_shuffle(builder, a, b, lanes) for lanes in picks))

        pairs = (merge(a, b, (0, 8, 1, 9), (2, 10, 3, 11)) for a, b in (args[:2], args[2:]))
        return _halve(builder, merge(next(pairs), next(pairs), (0, 1, 8, 9), (2, 3, 10, 11)), 4)

    return Vector(types.int32, 4)(first, second, third, fourth), generate


@intrinsic
def exp2(_: Any, power: Any) -> Any:
    """Two to a power, to about four digits. Powers are clamped to ±100, so sums stay finite."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        x = args[0]
        for comparison, limit in (("<", _FLOAT(100)), (">", _FLOAT(-100))):
            x = builder.select(builder.fcmp_ordered(comparison, x, limit), x, limit)
        # Adding 1.5 * 2^23 rounds x, and leaves the integer in the lowest bits.
        shifted = builder.fadd(x, _FLOAT(12582912))
        fraction = builder.fsub(x, builder.fsub(shifted, _FLOAT(12582912)))
        result = _FLOAT(0.05517167)
        for coefficient in (0.24261112, 0.69326099, 0.99992807):
            product = builder.fmul(result, fraction, flags=["contract"])
            result = builder.fadd(product, _FLOAT(coefficient), flags=["contract"])
        exponent = builder.shl(builder.bitcast(shifted, _INT32), _INT32(23))
        return builder.bitcast(builder.add(builder.bitcast(result, _INT32), exponent), _FLOAT)

    return types.float32(types.float32), generate
