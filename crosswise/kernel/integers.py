"""Dense layers in 16-bit integers, for Numba: twice as fast as in floats, and the same on every machine."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from crosswise.kernel.vectors import Vector
from crosswise.tables.tagger import WEIGHT_BITS

_INT16, _INT32 = ir.IntType(16), ir.IntType(32)
_GROUP = 8  # lanes that one `pmaddwd` fills


def _pick(builder: Any, vector: Any, lanes: Any, other: Any = None) -> Any:
    indices = ir.Constant(ir.VectorType(_INT32, len(lanes)), list(lanes))
    return builder.shuffle_vector(vector, vector if other is None else other, indices)


def _filled(vector: Any, number: int) -> Any:
    return ir.Constant(vector.type, [number] * vector.type.count)


def _pointer(context: Any, builder: Any, kind: Any, array: Any, item: Any, items: int) -> Any:
    """Where an item of a contiguous array lies. So many items will be read from there."""
    view = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, builder.add(item, item.type(items - 1)), view.nitems)
    return builder.gep(view.data, [item])


def _read(builder: Any, pointer: Any, offset: int, kind: Any) -> Any:
    address = builder.bitcast(builder.gep(pointer, [_INT32(offset)]), kind.as_pointer())
    return builder.load(address, align=1, typ=kind)


@intrinsic(prefer_literal=True)
def accumulate(_: Any, sums: Any, inputs: Any, start: Any, count: Any, weights: Any, first: Any) -> Any:
    """Add the products of `count` inputs from `start` and the weights of as many from `first`.

    The weights are laid out [pairs of inputs, lanes of `sums`, 2].
    """
    if not isinstance(count, types.IntegerLiteral):
        return None
    lanes, pairs = sums.lanes, count.literal_value // 2

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        at, row = (context.cast(builder, args[i], signature.args[i], types.intp) for i in (2, 5))
        values = _pointer(context, builder, inputs, args[1], at, 2 * pairs)
        table = _pointer(
            context, builder, weights, args[4], builder.mul(row, row.type(lanes)), 2 * pairs * lanes
        )
        groups = [
            cgutils.alloca_once_value(builder, _pick(builder, args[0], range(lane, lane + _GROUP)))
            for lane in range(0, lanes, _GROUP)
        ]
        narrow, wide = ir.VectorType(_INT16, 2 * _GROUP), ir.VectorType(_INT32, 2 * _GROUP)
        with cgutils.for_range(builder, at.type(pairs)) as loop:
            pair = builder.gep(values, [builder.mul(loop.index, at.type(2))])
            both = _pick(builder, _read(builder, pair, 0, ir.VectorType(_INT32, 1)), [0] * _GROUP)
            both = builder.sext(builder.bitcast(both, narrow), wide)
            own = builder.gep(table, [builder.mul(loop.index, at.type(2 * lanes))])
            for number, group in enumerate(groups):
                products = builder.mul(
                    builder.sext(_read(builder, own, 2 * _GROUP * number, narrow), wide), both
                )
                even, odd = (_pick(builder, products, range(side, 2 * _GROUP, 2)) for side in (0, 1))
                builder.store(builder.add(builder.load(group), builder.add(even, odd)), group)
        result = args[0]
        for number, group in enumerate(groups):
            spread = _pick(builder, builder.load(group), [lane % _GROUP for lane in range(lanes)])
            chosen = [lane + lanes * (lane // _GROUP == number) for lane in range(lanes)]
            result = _pick(builder, result, chosen, spread)
        return result

    return sums(sums, inputs, start, count, weights, first), generate


def _clamp(builder: Any, vector: Any, low: int, high: int) -> Any:
    for comparison, limit in ((">", _filled(vector, low)), ("<", _filled(vector, high))):
        vector = builder.select(builder.icmp_signed(comparison, vector, limit), vector, limit)
    return vector


def _rescaler(element: Any, low: int, high: int) -> Any:
    @intrinsic
    def rescale(_: Any, sums: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            scaled = _clamp(builder, builder.ashr(args[0], _filled(args[0], WEIGHT_BITS)), low, high)
            return builder.trunc(scaled, context.get_value_type(signature.return_type))

        return Vector(element, sums.lanes)(sums), generate

    return rescale


# Each takes a layer's sums back to the unit of its inputs.
activated, as_bytes = _rescaler(types.int16, 0, 32767), _rescaler(types.int8, -127, 127)


@intrinsic
def positive(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _clamp(builder, args[0], 0, 32767)

    return vector(vector), generate


@intrinsic
def leader(_: Any, scores: Any) -> Any:
    """The lane of the highest of up to 256 scores, and its lead over the next."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = args[0].type
        name = f"llvm.vector.reduce.smax.v{kind.count}i32"
        highest = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_INT32, [kind]), name)
        numbered = builder.or_(
            builder.and_(args[0], _filled(args[0], ~255)), ir.Constant(kind, list(range(kind.count)))
        )
        best = builder.call(highest, [numbered])
        everywhere = _pick(builder, builder.insert_element(numbered, best, _INT32(0)), [0] * kind.count)
        others = builder.select(
            builder.icmp_signed("==", numbered, everywhere), _filled(numbered, -(1 << 30)), numbered
        )
        found = builder.and_(best, _INT32(255)), builder.sub(best, builder.call(highest, [others]))
        return context.make_tuple(builder, signature.return_type, found)

    return types.UniTuple(types.int32, 2)(scores), generate


@intrinsic
def in_order(_: Any) -> Any:
    """Keep reads and writes on their own side of this point, as other threads see them. Free on x86."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.fence("acq_rel")

    return types.none(), generate
