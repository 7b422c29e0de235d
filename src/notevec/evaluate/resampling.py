"""Weights for a benchmark's items: as they are, in bootstrap replicates, and in random halves.

A unit's weights come from a hash of its terms. A pair that two benchmarks share is therefore resampled,
and split, the same way in both, and no result depends on what else the study holds.
"""

import hashlib
import math
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from notevec.evaluate.items import Items

REPLICATES, SPLITS = 1000, 20
POINT = 0
BOOTSTRAP = slice(1, 1 + REPLICATES)
HALVES = slice(1 + REPLICATES, 1 + REPLICATES + 2 * SPLITS)  # each half is followed by its complement
_POISSON = np.searchsorted(
    np.cumsum([math.exp(-1) / math.factorial(times) for times in range(12)]), (np.arange(2**16) + 0.5) / 2**16
).astype(np.uint8)


@cache
def _unit_weights(key: str) -> NDArray[np.uint8]:
    draws = np.frombuffer(hashlib.shake_128(key.encode()).digest(2 * (REPLICATES + SPLITS)), "<u2")
    side = draws[REPLICATES:] % 2
    return np.concatenate([[1], _POISSON[draws[:REPLICATES]], np.column_stack([side, 1 - side]).ravel()]).astype(
        np.uint8
    )


def _numbered(keys: list[str]) -> tuple[list[str], NDArray[np.int64]]:
    places: dict[str, int] = {}
    numbers = [places.setdefault(key, len(places)) for key in keys]
    return list(places), np.array(numbers, np.int64)


def _membership(groups: NDArray[np.int64]) -> sparse.csr_array:
    """Groups by items, from each item's row of groups."""
    items = np.repeat(np.arange(len(groups)), groups.shape[1])
    return sparse.csr_array((np.ones(groups.size), (groups.ravel(), items)))


@dataclass(frozen=True)
class Design:
    """How some items hang together."""

    keys: list[str]  # of the units that are resampled
    units: NDArray[np.int64]  # for each item, its one or two units
    terms: NDArray[np.int64] | None = None  # for each rated pair, its two terms

    @classmethod
    def of(cls, items: Items) -> "Design":
        """A rated pair is its own unit; an analogy has its two source pairs, and the rest a group or first term."""
        rows = [[items.keys[term] for term in row] for row in items.rows]
        rows = [[group] for group in items.groups] or rows
        spans = {"pairs": [(0, 2)], "analogies": [(0, 2), (2, 4)]}.get(items.kind, [(0, 1)])
        keys, units = _numbered(["\t".join(sorted(row[start:stop])) for row in rows for start, stop in spans])
        terms = _numbered([term for row in rows for term in row])[1].reshape(-1, 2) if items.kind == "pairs" else None
        return cls(keys, units.reshape(len(rows), -1), terms)

    def restrict(self, chosen: NDArray[np.bool_]) -> "Design":
        used, units = np.unique(self.units[chosen], return_inverse=True)
        terms = None if self.terms is None else self.terms[chosen]
        return Design([self.keys[unit] for unit in used], units.reshape(-1, self.units.shape[1]), terms)

    @cached_property
    def weights(self) -> NDArray[np.float32]:
        """Items by columns: POINT, BOOTSTRAP and HALVES."""
        table = np.array([_unit_weights(key) for key in self.keys])
        return np.asarray(table[self.units].prod(axis=1, dtype=np.uint8), np.float32)

    @cached_property
    def freedom(self) -> float:
        """Degrees of freedom. Pairs that share a few terms hold no more evidence than those terms."""
        if self.terms is None:
            return max(len(self.keys) - 1.0, 1.0)
        uses = np.bincount(self.terms.ravel()).astype(float)
        return max(min(len(self.keys), uses.sum() ** 2 / (uses**2).sum()) - 2.0, 1.0)

    def variances(self, influence: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """For each row of items' influences: the variance that resampling pairs sees, and the true one.

        The second adds the covariance of pairs that share a term (Fafchamps and Gubert 2007).
        """
        assert self.terms is not None
        by_pair, by_term = (
            ((_membership(groups) @ influence.T) ** 2).sum(axis=0) for groups in (self.units, self.terms)
        )
        return by_pair, by_term - by_pair
