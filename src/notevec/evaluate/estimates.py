"""A metric for some models and seeds on the same items, with its replicates and its interval."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from notevec.evaluate.resampling import BOOTSTRAP, POINT, Design
from notevec.jit import kernel

Floats = NDArray[np.float64]
CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    values: Floats  # models by seeds by the columns of the weights
    inflation: Floats  # for each model: true variance over the bootstrap's
    contrast_inflation: float  # the same for differences between these models
    freedom: float
    scale: str  # correlation or share, whose intervals respect their bounds; or mean

    @property
    def points(self) -> Floats:
        """Models by seeds."""
        return self.values[..., POINT]

    def of_model(self, model: int) -> "Estimate":
        return replace(self, values=self.values[[model]], inflation=self.inflation[[model]])

    def deviations(self, inflation: Floats | float) -> Floats:
        """How far each replicate is from the replicates' mean, at the true spread."""
        replicates = self.values[..., BOOTSTRAP]
        usable = np.isfinite(replicates)
        centre = np.where(usable, replicates, 0).sum(-1, keepdims=True) / np.maximum(usable.sum(-1, keepdims=True), 1)
        deviations: Floats = np.where(usable, replicates - centre, 0) * np.sqrt(np.reshape(inflation, (-1, 1, 1)))
        return deviations


@kernel
def _centre(values: Floats, weights: NDArray[np.float32], by_rank: bool) -> Floats:
    """Each item's value, or its mid-rank under each column of weights, less their weighted mean."""
    centred = np.empty(weights.shape)
    total, moment, below = np.zeros(weights.shape[1]), np.zeros(weights.shape[1]), np.zeros(weights.shape[1])
    for item in range(len(values)):
        for column in range(weights.shape[1]):
            total[column] += weights[item, column]
            moment[column] += weights[item, column] * values[item]
    order, start = np.argsort(values), 0
    for stop in range(1, len(values) + 1):
        if stop == len(values) or values[order[stop]] != values[order[start]]:
            row = centred[order[start]]
            for column in range(weights.shape[1]):
                row[column] = below[column]
            for item in order[start:stop]:
                for column in range(weights.shape[1]):
                    below[column] += weights[item, column]
            for column in range(weights.shape[1]):
                rank = (row[column] + below[column] - total[column]) / 2
                row[column] = rank if by_rank else values[order[start]] - moment[column] / total[column]
            for item in order[start + 1 : stop]:
                for column in range(weights.shape[1]):
                    centred[item, column] = row[column]
            start = stop
    return centred


@kernel
def _correlate(x: Floats, y: Floats, weights: NDArray[np.float32]) -> Floats:
    xx, xy, yy = np.zeros(weights.shape[1]), np.zeros(weights.shape[1]), np.zeros(weights.shape[1])
    for item in range(len(x)):
        for column in range(weights.shape[1]):
            weight = weights[item, column]
            xx[column] += weight * x[item, column] * x[item, column]
            xy[column] += weight * x[item, column] * y[item, column]
            yy[column] += weight * y[item, column] * y[item, column]
    for column in range(weights.shape[1]):
        xy[column] = xy[column] / np.sqrt(xx[column] * yy[column]) if min(xx[column], yy[column]) > 1e-20 else np.nan
    return xy


def correlations(similarities: NDArray[np.float32], ratings: Floats, design: Design, *, by_rank: bool) -> Estimate:
    """Spearman's or Pearson's, of each model's and seed's similarities with the ratings."""
    weights = design.weights
    values = np.empty((*similarities.shape[:2], weights.shape[1]))
    influence = np.zeros((len(similarities), len(ratings)))
    y = _centre(ratings, weights, by_rank)
    with np.errstate(invalid="ignore", divide="ignore"):
        v = y[:, POINT] / y[:, POINT].std()
        for model, seed in np.ndindex(values.shape[:2]):
            x = _centre(similarities[model, seed].astype(np.float64), weights, by_rank)
            values[model, seed] = _correlate(x, y, weights)
            u = x[:, POINT] / x[:, POINT].std()
            influence[model] += np.nan_to_num(u * v - values[model, seed, POINT] * (u * u + v * v) / 2)
        seen, true = design.variances(influence)
        seen_apart, true_apart = design.variances(influence - influence.mean(axis=0))
        contrast = float(np.fmax(true_apart.sum() / seen_apart.sum(), 1))
        return Estimate(values, np.fmax(true / seen, 1), contrast, design.freedom, "correlation")


def shares(outcomes: NDArray[np.float32], design: Design) -> Estimate:
    """The mean of each model's and seed's outcomes, which lie between 0 and 1."""
    whole = np.array_equal(outcomes, outcomes.round())  # then float32 sums are exact
    flat: NDArray[Any] = outcomes.reshape(-1, outcomes.shape[-1]).astype(np.float32 if whole else np.float64)
    with np.errstate(invalid="ignore"):
        values = (flat @ design.weights) / design.weights.sum(axis=0, dtype=np.float64)
    return Estimate(values.reshape(*outcomes.shape[:2], -1), np.ones(len(outcomes)), 1.0, design.freedom, "share")


def combine(estimates: Sequence[Estimate]) -> Estimate:
    """The plain mean of several benchmarks' metrics."""
    if len(estimates) == 1:
        return estimates[0]
    variances = np.array([estimate.deviations(1.0).mean(axis=1).var(axis=-1) for estimate in estimates]) + 1e-30
    share = variances / variances.sum(axis=0)
    inflation = (share * np.array([estimate.inflation for estimate in estimates])).sum(axis=0)
    contrast = float(share.mean(axis=1) @ [estimate.contrast_inflation for estimate in estimates])
    freedom = 1 / float(share.mean(axis=1) ** 2 @ [1 / estimate.freedom for estimate in estimates])
    return Estimate(np.mean([estimate.values for estimate in estimates], axis=0), inflation, contrast, freedom, "mean")


def seed_variance(points: Floats) -> Floats:
    """Of the mean over seeds; nothing can be said of it from one seed."""
    seeds = points.shape[-1]
    variance: Floats = points.var(axis=-1, ddof=1) / seeds if seeds > 1 else np.zeros(points.shape[:-1])
    return variance


def _bounds(point: Floats, items: Floats, seeds: Floats, estimate: Estimate) -> Floats:
    """Value, low and high from the two variances, each with its own Student quantile."""
    tail, count = (1 + CONFIDENCE) / 2, estimate.values.shape[1]
    item_t, seed_t = stdtrit(estimate.freedom, tail), stdtrit(max(count - 1, 1), tail)
    with np.errstate(invalid="ignore", divide="ignore"):
        # Welch's degrees of freedom cover too little when a few seeds dominate, and Banerjee's bound too much
        # when they do not; weighting the quantiles by the variances (Cochran and Cox) lies between.
        share = np.nan_to_num(seeds / (items + seeds))
        reach = (share * seed_t + (1 - share) * item_t) * np.sqrt(items + seeds)
        if estimate.scale == "correlation":
            inside = np.clip(point, -1 + 1e-9, 1 - 1e-9)
            low, high = (np.tanh(np.arctanh(inside) + sign * reach / (1 - inside**2)) for sign in (-1, 1))
        elif estimate.scale == "share":
            # Wilson's interval for the sample size that gives this variance; at 0 or 1, for the number of units.
            ratio = np.where(reach > 1e-9, reach**2 / (point * (1 - point)), item_t**2 / (estimate.freedom + 1))
            spread = np.sqrt(ratio * point * (1 - point) + ratio**2 / 4)
            low, high = ((point + ratio / 2 + sign * spread) / (1 + ratio) for sign in (-1, 1))
        else:
            low, high = point - reach, point + reach
    return np.stack([point, low, high], axis=-1)


def pooled_intervals(estimate: Estimate) -> Floats:
    """For each model: its mean over seeds, and an interval that takes in both items and seeds."""
    items = estimate.deviations(estimate.inflation).mean(axis=1).var(axis=-1)
    return _bounds(estimate.points.mean(axis=1), items, seed_variance(estimate.points), estimate)


def seed_intervals(estimate: Estimate) -> Floats:
    """For each model and seed: its value, and an interval over the items alone."""
    items = estimate.deviations(estimate.inflation).var(axis=-1)
    return _bounds(estimate.points, items, np.zeros_like(items), estimate)
