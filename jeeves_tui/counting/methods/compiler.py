"""What the compiled loops share. Importing this loads numba."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic, register_jitable

LANES = 8  # worked on side by side: sums, each with its own modulus and z, or the particles of annealing

Kernel = Callable[..., Any]


def compiled(signature: str) -> Callable[[Kernel], Kernel]:
    """Compile a function now, or load it from numba's cache."""

    def compile_(function: Kernel) -> Kernel:
        try:
            return numba.njit(signature, nogil=True, cache=True, error_model="numpy")(function)
        except (RuntimeError, OSError):  # nowhere to write the cache
            return numba.njit(signature, nogil=True, error_model="numpy")(function)

    return compile_


@register_jitable
def reduced(value: int, modulus: int, reciprocal: float) -> int:
    """The residue nearest zero, or very nearly: far quicker than a division."""
    return value - modulus * np.int64(np.rint(value * reciprocal))  # type: ignore[return-value]


def _add_products(typing: Any, sums: Any, at: Any, table: Any, first: Any, second: Any) -> Any:
    """sums[at + lane] += table[first + lane] * table[second + lane] in every lane, for int64 sums and an int32 table.

    It is written as one vector operation because numba leaves so short a loop unvectorised.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def lanes(array: int, offset: int, bits: int) -> Any:
            data = context.make_array(signature.args[array])(context, builder, arguments[array]).data
            vector = ir.VectorType(ir.IntType(bits), LANES)
            return builder.bitcast(builder.gep(data, [arguments[offset]]), vector.as_pointer())

        wide = ir.VectorType(ir.IntType(64), LANES)
        factors = [builder.sext(builder.load(lanes(2, offset, 32), align=4), wide) for offset in (3, 4)]
        target = lanes(0, 1, 64)
        builder.store(builder.add(builder.load(target, align=8), builder.mul(*factors)), target, align=8)

    return numba.void(sums, at, table, first, second), generate


add_products: Kernel = intrinsic(_add_products)
