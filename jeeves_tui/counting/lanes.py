"""Eight floats that compiled code works on at once, as one vector. Importing this loads numba.

Numba leaves a loop over so few unvectorised, so they get a type of their own, with `+ - * /`, `< >`, `min` and `max`.
A comparison gives a mask, which has `&`. LLVM splits the vectors for a processor with narrower ones.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from jeeves_tui.counting.methods.compiler import LANES, Kernel

Lanes = Any  # exists only in compiled code

_FLOATS = ir.VectorType(ir.FloatType(), LANES)


class _Vector(numba.types.Type):
    def __init__(self, name: str, bits: ir.VectorType) -> None:
        super().__init__(name)
        self.bits = bits


@register_model(_Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.bits)


_floats, _mask = _Vector("lanes", _FLOATS), _Vector("lane mask", ir.VectorType(ir.IntType(1), LANES))


def _define(operation: Callable[..., Any], takes: _Vector, gives: _Vector, build: Callable[..., Any]) -> None:
    type_callable(operation)(lambda context: lambda one, other: gives if one == other == takes else None)
    lower_builtin(operation, takes, takes)(lambda context, builder, signature, both: build(builder, *both))


_define(operator.add, _floats, _floats, ir.IRBuilder.fadd)
_define(operator.sub, _floats, _floats, ir.IRBuilder.fsub)
_define(operator.mul, _floats, _floats, ir.IRBuilder.fmul)
_define(operator.truediv, _floats, _floats, ir.IRBuilder.fdiv)
_define(operator.lt, _floats, _mask, lambda builder, a, b: builder.fcmp_ordered("<", a, b))
_define(operator.gt, _floats, _mask, lambda builder, a, b: builder.fcmp_ordered(">", a, b))
_define(operator.and_, _mask, _mask, ir.IRBuilder.and_)
_define(min, _floats, _floats, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_define(max, _floats, _floats, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), _FLOATS.as_pointer())


def _load(typing: Any, array: Any, at: Any) -> Any:
    """The float32 numbers from `at` on, counted through the whole array. Bounds are not checked."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _floats(array, numba.intp), generate


def _store(typing: Any, array: Any, at: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        # Adding 0 keeps LLVM from storing only the lanes that changed, which is several times slower on AMD.
        lanes = builder.fadd(arguments[2], _FLOATS(None))
        builder.store(lanes, _address(context, builder, signature, arguments), align=4)

    return numba.void(array, numba.intp, _floats), generate


def _full(typing: Any, number: Any) -> Any:
    """The same number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_FLOATS(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _floats(numba.float32), generate


def _whole(typing: Any, lanes: Any) -> Any:
    """Without their fractions."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sitofp(builder.fptosi(arguments[0], ir.VectorType(ir.IntType(32), LANES)), _FLOATS)

    return _floats(_floats), generate


def _where(typing: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    return _floats(_mask, _floats, _floats), lambda context, builder, signature, arguments: builder.select(*arguments)


def _anywhere(typing: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.icmp_unsigned("!=", builder.bitcast(arguments[0], ir.IntType(LANES)), ir.IntType(LANES)(0))

    return numba.boolean(_mask), generate


load: Kernel = intrinsic(_load)
store: Kernel = intrinsic(_store)
full: Kernel = intrinsic(_full)
whole: Kernel = intrinsic(_whole)
where: Kernel = intrinsic(_where)
anywhere: Kernel = intrinsic(_anywhere)
