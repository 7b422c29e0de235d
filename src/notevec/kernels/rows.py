"""Arithmetic on whole rows of `aligned_rows`, given by address."""

from typing import Any

from notevec.jit import inner
from notevec.kernels.simd import VECTOR_BYTES, fma, load, prefetch, splat, store, total


@inner
def dot(one: int, other: int, row_bytes: int) -> Any:
    lanes = splat(0.0)
    for at in range(0, row_bytes, VECTOR_BYTES):
        lanes = fma(load(one + at), load(other + at), lanes)
    return total(lanes)


@inner
def add_scaled(target: int, source: int, scale: float, row_bytes: int) -> None:
    for at in range(0, row_bytes, VECTOR_BYTES):
        store(target + at, fma(splat(scale), load(source + at), load(target + at)))


@inner
def prefetch_row(row: int, row_bytes: int) -> None:
    for at in range(0, row_bytes, VECTOR_BYTES):
        prefetch(row + at)
