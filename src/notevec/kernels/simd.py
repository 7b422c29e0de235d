"""Sixteen float32 lanes as one numba value, and memory by raw address.

Every operation is exactly rounded and every sum has a fixed order, so the same bytes come out whether
LLVM compiles a vector to one AVX-512 register or to several narrower ones. Addresses are plain integers,
which cost no reference counts; the caller keeps the arrays alive.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

LANES = 16
VECTOR_BYTES = 4 * LANES

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INT32 = ir.IntType(32)
_INTS = ir.VectorType(_INT32, LANES)


class _Vector(types.Type):  # type: ignore[misc]
    """Numba's name for the LLVM vector."""


vector = _Vector("float32x16")
register_model(_Vector)(lambda manager, numba_type: models.PrimitiveModel(manager, numba_type, _FLOATS))


def aligned_rows(rows: int, width: int) -> NDArray[np.float32]:
    """Zeros, each row padded to whole vectors and starting on a cache line."""
    padded = -(-width // LANES) * LANES
    memory = np.zeros(rows * padded + LANES, np.float32)
    skip = -memory.ctypes.data % VECTOR_BYTES // 4
    return memory[skip : skip + rows * padded].reshape(rows, padded)


def _operation(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make `emit(builder, *values)` callable from kernels."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            result = emit(builder, *values)
            return context.get_dummy_value() if signature.return_type is types.void else result

        typers: list[Callable[..., Any]] = [
            lambda _, a: (signature, generate),
            lambda _, a, b: (signature, generate),
            lambda _, a, b, c: (signature, generate),
        ]
        return intrinsic(typers[len(signature.args) - 1])

    return define


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    shape = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), values)


def _shuffle(builder: Any, a: Any, b: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(_INT32, len(lanes)), lanes))


def _loader(value_type: Any, llvm_type: Any) -> Any:
    return _operation(value_type(types.int64))(
        lambda builder, address: builder.load(builder.inttoptr(address, llvm_type.as_pointer()), align=4)
    )


def _storer(value_type: Any) -> Any:
    return _operation(types.void(types.int64, value_type))(
        lambda builder, address, value: builder.store(
            value, builder.inttoptr(address, value.type.as_pointer()), align=4
        )
    )


load = _loader(vector, _FLOATS)
load_float = _loader(types.float32, ir.FloatType())
load_address = _loader(types.int64, ir.IntType(64))
store = _storer(vector)

_binary = _operation(vector(vector, vector))
add = _binary(lambda builder, a, b: builder.fadd(a, b))
subtract = _binary(lambda builder, a, b: builder.fsub(a, b))
multiply = _binary(lambda builder, a, b: builder.fmul(a, b))
divide = _binary(lambda builder, a, b: builder.fdiv(a, b))
# A NaN in `a` passes through both, so that a diverged model cannot hide it.
minimum = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", b, a), b, a))
maximum = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", b, a), b, a))


@_operation(vector(vector, vector, vector))
def fma(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return _call(builder, "llvm.fma.v16f32", _FLOATS, a, b, c)


@_operation(vector(types.float32))
def splat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.Constant(_FLOATS, ir.Undefined), value, _INT32(0))
    return _shuffle(builder, first, first, [0] * LANES)


@_operation(types.void(types.int64))
def prefetch(builder: Any, address: Any) -> Any:
    pointer = builder.inttoptr(address, ir.IntType(8).as_pointer())
    return _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, _INT32(0), _INT32(3), _INT32(1))


@_operation(types.float32(vector))
def total(builder: Any, lanes: Any) -> Any:
    for half in (8, 4, 2, 1):
        low, high = (_shuffle(builder, lanes, lanes, list(range(at, at + half))) for at in (0, half))
        lanes = builder.fadd(low, high)
    return builder.extract_element(lanes, _INT32(0))


def _fold(builder: Any, a: Any, b: Any, run: int) -> Any:
    """Add neighbouring runs of lanes, so that the partial sums of `a` and `b` share one vector."""
    from_a = [lane // run % 2 == 0 for lane in range(LANES)]
    low = [lane if own else LANES + lane - run for lane, own in enumerate(from_a)]
    high = [lane + run if own else LANES + lane for lane, own in enumerate(from_a)]
    return builder.fadd(_shuffle(builder, a, b, low), _shuffle(builder, a, b, high))


_six = types.UniTuple(vector, 6)


def _half_totals(builder: Any, six: Any) -> Any:
    """Lanes k and 8 + k hold the sums of the two halves of the k-th vector."""
    a, b, c, d, e, f = cgutils.unpack_tuple(builder, six)
    first = _fold(builder, _fold(builder, a, b, 1), _fold(builder, c, d, 1), 2)
    last = _fold(builder, e, f, 1)
    return _fold(builder, first, _fold(builder, last, last, 2), 4)


@_operation(vector(_six, _six))
def totals(builder: Any, first: Any, second: Any) -> Any:
    """Twelve horizontal sums at once, in lanes 0-5 and 8-13."""
    return _fold(builder, _half_totals(builder, first), _half_totals(builder, second), 8)


@_operation(vector(vector, vector))
def scale_by_low_bits(builder: Any, value: Any, power: Any) -> Any:
    """`value` times 2**n, where n is the integer in the lowest bits of `power`."""
    exponent = builder.shl(builder.bitcast(power, _INTS), ir.Constant(_INTS, [23] * LANES))
    return builder.bitcast(builder.add(builder.bitcast(value, _INTS), exponent), _FLOATS)


@_operation(vector(vector))
def rough_inverse_root(builder: Any, value: Any) -> Any:
    """1/sqrt within 4%, by halving the exponent. The processors' own estimates differ from each other."""
    halved = builder.lshr(builder.bitcast(value, _INTS), ir.Constant(_INTS, [1] * LANES))
    return builder.bitcast(builder.sub(ir.Constant(_INTS, [0x5F375A86] * LANES), halved), _FLOATS)
