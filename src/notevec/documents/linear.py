"""A linear support vector machine that is cheap to refit, on sparse and dense features side by side."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from notevec.jit import inner, kernel
from notevec.kernels.portable import below, random_bits
from notevec.kernels.rows import add_scaled, dot
from notevec.kernels.simd import aligned_rows

_TOLERANCE, _MOST_PASSES = 0.02, 200
Table = tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.float32], NDArray[np.float32]]


@dataclass(frozen=True)
class Features:
    """A row for each document."""

    words: sparse.csr_array
    dense: NDArray[np.float32]

    @classmethod
    def of(cls, *parts: Any) -> "Features":
        rows = parts[0].shape[0]
        words = [part for part in parts if sparse.issparse(part)] or [sparse.csr_array((rows, 0), dtype=np.float32)]
        dense = [part for part in parts if not sparse.issparse(part)] or [np.empty((rows, 0))]
        return cls(
            words[0] if len(words) == 1 else sparse.hstack(words, format="csr"), np.hstack(dense).astype(np.float32)
        )

    def __len__(self) -> int:
        return len(self.dense)

    def __getitem__(self, rows: Any) -> "Features":
        return Features(self.words[rows], self.dense[rows])

    @cached_property
    def squares(self) -> NDArray[np.float64]:
        return np.asarray(self.words.power(2).sum(axis=1) + (self.dense**2).sum(axis=1), np.float64)

    def products(self, others: "Features") -> NDArray[np.float64]:
        return np.asarray((self.words @ others.words.T).toarray() + self.dense @ others.dense.T, np.float64)

    def mean_product(self, rows: NDArray[np.int64], scales: NDArray[np.float64]) -> NDArray[np.float64]:
        """Of every document with these rows, each scaled."""
        shares = (scales / len(rows)).astype(np.float32)
        return np.asarray(
            self.words @ (shares @ self.words[rows]) + self.dense @ (shares @ self.dense[rows]), np.float64
        )

    @cached_property
    def table(self) -> Table:
        """For the kernels; the dense part ends with the intercept's 1."""
        dense = aligned_rows(len(self), self.dense.shape[1] + 1)
        dense[:, : self.dense.shape[1]], dense[:, self.dense.shape[1]] = self.dense, 1
        words = self.words
        return (
            words.indptr.astype(np.int64),
            words.indices.astype(np.int32, copy=False).view(np.uint32),
            words.data.astype(np.float32, copy=False),
            dense,
        )


class Svm:
    """Squared hinge loss, by coordinate descent on the dual (Hsieh et al. 2008). Each fit starts from the last."""

    def __init__(self, features: Features) -> None:
        self._features, self._duals = features, np.zeros(len(features))
        self._weights = np.zeros(features.words.shape[1], np.float32), aligned_rows(1, features.table[3].shape[1])

    def fit(
        self, rows: NDArray[np.int64], is_positive: NDArray[np.bool_], positive_cost: float, negative_cost: float
    ) -> "Svm":
        """`rows` must hold every row of an earlier fit, with the same label."""
        signs, softness = np.where(is_positive, 1.0, -1.0), 0.5 / np.where(is_positive, positive_cost, negative_cost)
        _descend(self._features.table, self._features.squares + 1, rows, signs, softness, self._duals, *self._weights)
        return self

    def margins(self, rows: NDArray[np.int64]) -> NDArray[np.float32]:
        return _margins(self._features.table, rows, *self._weights)


@inner
def _margin(table: Table, row: int, weights: NDArray[np.float32], dense_weights: int) -> Any:
    starts, columns, values, dense = table
    even = dot(np.int64(dense.ctypes.data) + row * dense.strides[0], dense_weights, dense.strides[0])
    odd, start, stop = np.float32(0), np.uint64(starts[row]), np.uint64(starts[row + 1])
    one, two = np.uint64(1), np.uint64(2)
    while start + one < stop:
        even += values[start] * weights[columns[start]]
        odd += values[start + one] * weights[columns[start + one]]
        start += two
    return even + odd + (values[start] * weights[columns[start]] if start < stop else np.float32(0))


@kernel
def _margins(
    table: Table, rows: NDArray[np.int64], weights: NDArray[np.float32], dense_weights: NDArray[np.float32]
) -> NDArray[np.float32]:
    margins = np.empty(len(rows), np.float32)
    for place in range(len(rows)):
        margins[place] = _margin(table, rows[place], weights, np.int64(dense_weights.ctypes.data))
    return margins


@kernel
def _descend(
    table: Table, squares: NDArray[np.float64], rows: NDArray[np.int64], signs: NDArray[np.float64],
    softness: NDArray[np.float64], duals: NDArray[np.float64], weights: NDArray[np.float32],
    dense_weights: NDArray[np.float32],
) -> None:  # fmt: skip
    starts, columns, values, dense = table
    target, order, active = np.int64(dense_weights.ctypes.data), np.arange(len(rows)), len(rows)
    for sweep in range(_MOST_PASSES):
        worst, at, was_whole = 0.0, 0, active == len(rows)
        while at < active:
            other = at + below(random_bits(np.uint64(sweep), at), active - at)
            order[at], order[other] = order[other], order[at]
            place, row = order[at], rows[order[at]]
            slope = signs[place] * _margin(table, row, weights, target) - 1 + softness[place] * duals[row]
            if duals[row] == 0 and slope >= 0:  # beyond the margin: set aside until the rest have settled
                active -= 1
                order[at], order[active] = order[active], order[at]
                continue
            at += 1
            worst, dual = max(worst, abs(slope)), max(duals[row] - slope / (squares[row] + softness[place]), 0.0)
            step = np.float32((dual - duals[row]) * signs[place])
            duals[row], address = dual, np.int64(dense.ctypes.data) + row * dense.strides[0]
            for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                weights[columns[entry]] += step * values[entry]
            add_scaled(target, address, step, dense.strides[0])
        if worst < _TOLERANCE:
            if was_whole:
                break
            active = len(rows)
