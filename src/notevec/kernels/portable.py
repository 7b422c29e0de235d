"""Functions built from exactly rounded steps alone. libm's and NumPy's differ between processors."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from notevec.jit import inner
from notevec.kernels import simd
from notevec.kernels.simd import fma, multiply, splat

LN2 = 0.6931471805599453
_ROUNDER = 1.5 * 2**23  # adding it leaves the nearest integer in a float32's lowest bits


def log(values: NDArray[Any]) -> NDArray[np.float64]:
    mantissa, exponent = np.frexp(values.astype(np.float64))
    ratio = (mantissa - 1) / (mantissa + 1)
    square, series = ratio * ratio, np.zeros_like(ratio)
    for odd in range(21, 0, -2):
        series = series * square + 1 / odd
    logarithm: NDArray[np.float64] = 2 * ratio * series + exponent * LN2
    return logarithm


def power(values: NDArray[Any], exponent: float) -> NDArray[np.float64]:
    logarithm = exponent * log(values)
    whole = np.rint(logarithm / LN2)
    rest, series = logarithm - whole * LN2, np.zeros_like(logarithm)
    for term in range(10, -1, -1):
        series = series * rest + 1 / math.factorial(term)
    result: NDArray[np.float64] = np.ldexp(series, whole.astype(np.int32))
    return result


@inner
def random_bits(state: np.uint64, draw: int) -> np.uint64:
    """The `draw`-th number of the SplitMix64 stream that starts at `state`."""
    bits = state + np.uint64(draw + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inner
def below(bits: np.uint64, limit: int) -> int:
    """An integer in [0, limit) from the upper half of `bits`."""
    return np.int64(((bits >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))  # type: ignore[return-value]


@inner
def clip(lanes: Any, limit: float) -> Any:
    return simd.minimum(simd.maximum(lanes, splat(-limit)), splat(limit))


@inner
def _scaled_exponential(lanes: Any, scale: float) -> Any:
    exponent = multiply(clip(lanes, 16.0), splat(scale / LN2))
    rounded = simd.add(exponent, splat(_ROUNDER))
    rest = simd.subtract(exponent, simd.subtract(rounded, splat(_ROUNDER)))
    series = fma(fma(fma(splat(0.0551717), rest, splat(0.2426111)), rest, splat(0.6932610)), rest, splat(0.9999281))
    return simd.scale_by_low_bits(series, rounded)


@inner
def exponential(lanes: Any) -> Any:
    """Within 0.01%, between -16 and 16."""
    return _scaled_exponential(lanes, 1.0)


@inner
def sigmoid(lanes: Any) -> Any:
    """Within 1e-4 of the logistic function."""
    return simd.divide(splat(1.0), simd.add(splat(1.0), _scaled_exponential(lanes, -1.0)))


@inner
def inverse_root(lanes: Any) -> Any:
    """Within 0.2% of 1/sqrt, which is ample for a learning rate, and several times as fast."""
    guess = simd.rough_inverse_root(lanes)
    return multiply(guess, fma(multiply(lanes, splat(-0.5)), multiply(guess, guess), splat(1.5)))
