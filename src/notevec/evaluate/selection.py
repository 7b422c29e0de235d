"""Which models may be the best, and what the winner is worth once its choice is paid for."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import ndtr, polygamma, psi, stdtrit

from notevec.evaluate.estimates import CONFIDENCE, Estimate, Floats, seed_variance
from notevec.evaluate.resampling import HALVES

_LEAST_VARIANCE = 1e-12


def _moderated(variances: Floats, freedom: int) -> tuple[Floats, float]:
    """Shrink the models' seed variances towards each other as far as their spread allows (Smyth 2004).

    Three seeds say little about one model's noise, and a grid says much about it.
    """
    noisy = variances > _LEAST_VARIANCE
    if noisy.sum() < 4:
        return variances, max(freedom, 1)
    logs = np.log(variances[noisy]) - psi(freedom / 2) + np.log(freedom / 2)
    most = freedom * (noisy.sum() - 1)  # what pooling them all would give
    excess = max(logs.var(ddof=1) - polygamma(1, freedom / 2), polygamma(1, most / 2))
    prior = 2 * brentq(lambda half: polygamma(1, half) - excess, 1e-6, most)
    centre = np.exp(logs.mean() + psi(prior / 2) - np.log(prior / 2))
    shrunk = np.where(noisy, (prior * centre + freedom * variances) / (prior + freedom), 0)
    # Never downwards: one unsteady model in a steady grid must not be dropped for its bad luck.
    return np.maximum(shrunk, variances), prior + freedom


def best_set(estimate: Estimate) -> NDArray[np.bool_]:
    """Hsu's comparisons with the best: a model stays unless another beats it by more than chance allows
    the luckiest of its rivals."""
    means = estimate.points.mean(axis=1)
    if len(means) == 1:
        return np.ones(1, np.bool_)
    by_items = estimate.deviations(estimate.contrast_inflation).mean(axis=1)
    by_seeds, seed_freedom = _moderated(seed_variance(estimate.points), estimate.points.shape[1] - 1)
    chance = by_items + np.sqrt(by_seeds)[:, None] * np.random.default_rng(0).standard_normal(by_items.shape)
    stays = np.empty(len(means), np.bool_)
    for model in range(len(means)):
        rivals = np.arange(len(means)) != model
        items, seeds = (by_items[rivals] - by_items[model]).var(axis=1), by_seeds[rivals] + by_seeds[model]
        variance = items + seeds + _LEAST_VARIANCE
        luckiest = ((chance[rivals] - chance[model]) / np.sqrt(variance)[:, None]).max(axis=0)
        level = ndtr(np.quantile(luckiest, CONFIDENCE))
        # The variances are themselves estimates, so the normal quantile becomes Student's.
        share = seeds / variance
        needed = share * stdtrit(seed_freedom, level) + (1 - share) * stdtrit(estimate.freedom, level)
        stays[model] = (means[rivals] - means[model] <= needed * np.sqrt(variance) + 1e-9).all()
    return stays


def cross_validated_best(estimate: Estimate) -> float:
    """The score of a winner chosen on half the items and all seeds but one, and scored on the rest.

    Correlations on few items run low, so the winner is measured as its lead over the grid's mean.
    """
    halves = estimate.values[..., HALVES]
    halves = np.nan_to_num(halves - halves.mean(axis=(0, 1)))
    seeds, columns = halves.shape[1], np.arange(halves.shape[2])
    leads = []
    for seed in range(seeds):
        winners = (np.delete(halves, seed, axis=1) if seeds > 1 else halves).mean(axis=1).argmax(axis=0)
        leads.append(halves[winners, seed, columns ^ 1])
    return float(min(estimate.points.mean() + np.mean(leads), estimate.points.mean(axis=1).max()))
