"""Estimates over visits or notes, of which one patient may have many: patients are what is resampled."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from notevec.documents.counts import membership
from notevec.evaluate.estimates import Estimate, Floats, pooled_intervals
from notevec.evaluate.resampling import Design
from notevec.jit import kernel

UNITS = 2_000  # more patients than this are dealt into as many lots, which gives the same spread
RECALLS = (0.1, 0.5, 0.9)
RANKING_METRICS = ("auc_roc", "auc_pr", "r_precision", *(f"precision_at_recall_{100 * at:.0f}" for at in RECALLS))


@cache
def _lot_weights() -> NDArray[np.float32]:
    return Design([f"lot {lot}" for lot in range(UNITS)], np.arange(UNITS)[:, None]).weights


@dataclass(frozen=True)
class Grouped:
    """Items with the numbers of their patients. A patient has the same weights in every estimate."""

    patients: NDArray[np.int64]

    @cached_property
    def lots(self) -> NDArray[np.int64]:
        return self.patients % UNITS

    @property
    def weights(self) -> NDArray[np.float32]:
        """Items by columns."""
        return _lot_weights()[self.lots]

    @cached_property
    def freedom(self) -> float:
        return max(len(np.unique(self.lots)) - 1.0, 1.0)

    def estimate(self, values: Floats, scale: str) -> Estimate:
        """From models by seeds by columns of weights."""
        return Estimate(values, np.ones(len(values)), 1.0, self.freedom, scale)

    def totals(self, table: Any, power: int = 1) -> Floats:
        """For each row of a table over the items, its sum under each column of weights."""
        return np.asarray((table @ membership(self.lots, UNITS).T) @ _lot_weights().astype(np.float64) ** power)

    def means(self, values: NDArray[Any]) -> Estimate:
        """Of models by items, each between 0 and 1."""
        with np.errstate(invalid="ignore"):
            means = self.totals(values.astype(np.float64)) / self.totals(np.ones((1, len(self.lots))))
        return self.estimate(means[:, None], "share")

    def ranking(self, scores: NDArray[Any], is_case: NDArray[np.bool_]) -> dict[str, Estimate]:
        """From models by seeds by items, higher for a likelier case. Ties count as their mean over all orders."""
        values = np.empty((len(RANKING_METRICS), *scores.shape[:2], _lot_weights().shape[1]))
        cases, others = self.totals(np.array([is_case, ~is_case], np.float64))
        for model, seed in np.ndindex(scores.shape[:2]):
            order = np.argsort(-scores[model, seed], kind="stable")
            ends = np.append(np.flatnonzero(np.diff(scores[model, seed][order])) + 1, len(order))
            values[:, model, seed] = _ranking(self.lots[order], is_case[order], ends, _lot_weights(), cases, others)
        rarer = Grouped(self.patients[is_case == (is_case.mean() < 0.5)])  # which sets how much is known
        return {name: rarer.estimate(own, "share") for name, own in zip(RANKING_METRICS, values, strict=True)}

    def _pairs(self, labels: sparse.csr_array) -> Floats:
        """How many pairs of different items share a label."""
        keys: dict[bytes, int] = {}
        rows = np.split(labels.indices, labels.indptr[1:-1])
        kinds = np.array([keys.setdefault(row.tobytes(), len(keys)) for row in rows])
        examples = labels[np.unique(kinds, return_index=True)[1]]
        sizes = self.totals(membership(kinds))
        shared = ((examples @ examples.T) > 0).astype(np.float64)
        pairs: Floats = (sizes * (shared @ sizes)).sum(axis=0) - self.totals(np.ones((1, len(kinds))), 2)[0]
        return pairs

    def agreement(self, clusters: NDArray[np.integer], labels: sparse.csr_array) -> Estimate:
        """The adjusted Rand index, from items by labels. It is Cohen's kappa over pairs of items, so it extends to
        items with several labels: two are alike if they share one."""
        within = np.unique(
            labels.indices + labels.shape[1] * np.repeat(clusters.astype(np.int64), np.diff(labels.indptr)),
            return_inverse=True,
        )[1]
        both, together, alike, every = (
            self._pairs(table)
            for table in (
                sparse.csr_array((labels.data, within, labels.indptr)),
                membership(clusters).T.tocsr(),
                labels,
                sparse.csr_array(np.ones((len(clusters), 1))),
            )
        )
        with np.errstate(invalid="ignore", divide="ignore"):
            chance = together * alike / every
            return self.estimate(((both - chance) / ((together + alike) / 2 - chance))[None, None], "correlation")


@kernel
def _ranking(
    lots: NDArray[np.int64], is_case: NDArray[np.bool_], ends: NDArray[np.int64], weights: NDArray[np.float32],
    cases: Floats, others: Floats,
) -> Floats:  # fmt: skip
    """The items come best first, and `ends` closes each run of equal scores."""
    columns = weights.shape[1]
    values, passed, run = np.zeros((3 + len(RECALLS), columns)), np.zeros((2, columns)), np.zeros((2, columns))
    start = 0
    for stop in ends:
        has_case = is_case[start:stop].any()
        for item in range(start, stop):
            sums = run[np.int64(is_case[item])] if has_case else passed[0]
            for column in range(columns):
                sums[column] += weights[lots[item], column]
        start = stop
        for column in range(columns if has_case else 0):
            wrong, right, new_wrong, new_right = passed[0, column], passed[1, column], run[0, column], run[1, column]
            if new_right:
                seen, size = wrong + right, new_wrong + new_right
                values[0, column] += new_right * (1 - (wrong + new_wrong / 2) / others[column])
                values[1, column] += new_right * (right + new_right) / (seen + size)
                values[2, column] += new_right * min(max((cases[column] - seen) / size, 0), 1)
                for at in range(len(RECALLS)):
                    wanted = np.ceil(RECALLS[at] * cases[column] - 1e-9)
                    if right < wanted <= right + new_right:
                        values[3 + at, column] = cases[column] * wanted / (seen + (wanted - right) / new_right * size)
            passed[0, column], passed[1, column] = wrong + new_wrong, right + new_right
            run[0, column] = run[1, column] = 0
    return values / cases


def lead(estimate: Estimate, model: int, other: int) -> Estimate:
    """One model less another, on the same items."""
    return Estimate(estimate.values[[model]] - estimate.values[[other]], np.ones(1), 1.0, estimate.freedom, "mean")


def bounds(estimate: Estimate, model: int = 0) -> dict[str, Any]:
    """As the cells of a table's row."""
    numbers = pooled_intervals(estimate)[model]
    cells = dict(zip(("value", "ci_low", "ci_high"), numbers.tolist(), strict=True))
    return cells | {"status": "ok" if np.isfinite(numbers[0]) else "no_variation"}
