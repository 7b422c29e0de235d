"""Do the intervals and the best set hold their 95%? A simulation with a known truth.

python bench/calibration.py

Ratings and similarities are jointly normal. In some worlds each term adds its own effect to every pair that
it is in, and in some a seed moves a model's quality as a whole. The truth is the mean score over a very large
benchmark and over seeds.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import permutations

import numpy as np
from common import print_table, use_one_thread
from scipy.special import ndtr

from notevec.evaluate.estimates import correlations, pooled_intervals, shares
from notevec.evaluate.items import Items
from notevec.evaluate.resampling import Design
from notevec.evaluate.selection import best_set, cross_validated_best

SEEDS, MODELS = 3, 50


@dataclass(frozen=True)
class World:
    pairs: int = 200
    terms: int = 0  # 0: no two pairs share one
    seed_noise: float = 0.0  # standard deviation of a model's quality over seeds
    uneven: bool = False  # whether the best model is three times as noisy as the others

    def draw(self, rng, qualities):
        """Similarities by model and seed, ratings, and the design. Quality is Pearson's correlation."""
        terms = np.arange(2 * self.pairs).reshape(-1, 2)
        if self.terms:
            terms = np.array([rng.choice(self.terms, 2, replace=False) for _ in range(self.pairs)])

        def normal(*shape):
            effects = rng.normal(size=(*shape, terms.max() + 1))[..., terms].sum(axis=-1) / 2
            return effects + rng.normal(size=(*shape, self.pairs)) / np.sqrt(2)

        noise = np.where(np.arange(len(qualities)) == 0, 1 + 2 * self.uneven, 1) * self.seed_noise
        quality = (qualities[:, None] + noise[:, None] * rng.normal(size=(len(qualities), SEEDS)))[..., None].clip(
            -1, 1
        )
        # Models err alike, and the seeds of a model more so.
        error = np.sqrt(0.6) * normal() + np.sqrt(0.35) * normal(len(qualities), 1)
        error = error + np.sqrt(0.05) * rng.normal(size=(len(qualities), SEEDS, self.pairs))
        ratings = normal()
        design = Design.of(Items.of("pairs", terms.astype(str).tolist()))
        return (quality * ratings + np.sqrt(1 - quality**2) * error).astype(np.float32), ratings, design

    def estimate(self, rng, qualities):
        return correlations(*self.draw(rng, np.array(qualities)), by_rank=True)


WORLDS = {
    "200 pairs": World(),
    "25 pairs": World(25),
    "200 pairs that share 60 terms": World(terms=60),
    "seed noise as large as the items'": World(seed_noise=0.08),
    "seed noise dominant": World(800, seed_noise=0.12),
    "the best model three times as noisy": World(seed_noise=0.04, uneven=True),
}


@cache
def truth(quality, noise):
    qualities = (quality + noise * np.random.default_rng(0).normal(size=200_000)).clip(-1, 1)
    return np.mean(6 / np.pi * np.arcsin(qualities / 2))  # Spearman's, for normal variables


def interval_covers(world, run):
    _, low, high = pooled_intervals(world.estimate(np.random.default_rng(run), [0.5]))[0]
    return low <= truth(0.5, world.seed_noise * (1 + 2 * world.uneven)) <= high


def selection(world, run):
    """With all but one model tied for best, the hardest case: whether the first stays, whether the one that is
    0.4 worse goes, and how far the winner's plain and cross-validated scores are above the truth."""
    estimate = world.estimate(np.random.default_rng(run), [0.5] * (MODELS - 1) + [0.1])
    stays, best = best_set(estimate), truth(0.5, world.seed_noise)
    return stays[0], not stays[-1], estimate.points.mean(axis=1).max() - best, cross_validated_best(estimate) - best


def analogy_interval_covers(_, run):
    """All questions from 25 source pairs, some of which are easier than others."""
    rng, asked = np.random.default_rng(run), np.array(list(permutations(range(25), 2)))
    ease = rng.normal(size=25)[asked] @ [0.5, 1.0] + rng.normal(size=len(asked)) * 0.8
    right = ease + rng.normal(size=(1, SEEDS, len(asked))) * 0.6 > 0.8
    design = Design.of(Items.of("analogies", [[f"{side}{pair}" for pair in row for side in "ab"] for row in asked]))
    _, low, high = pooled_intervals(shares(right.astype(np.float32), design))[0]
    return low <= ndtr(-0.8 / 1.5) <= high


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000, help="for intervals; a fifth as many for the best set")
    runs = parser.parse_args().runs
    use_one_thread()
    with ProcessPoolExecutor() as pool:

        def mean(trial, world, count):
            return np.mean(list(pool.map(trial, [world] * count, range(count), chunksize=20)), axis=0)

        rows = []
        for name, world in WORLDS.items():
            stays, dropped, plain, validated = mean(selection, world, runs // 5)
            rates = [f"{rate:.1%}" for rate in (mean(interval_covers, world, runs), stays, dropped)]
            rows.append([name, *rates, f"{plain:+.3f}", f"{validated:+.3f}"])
        rows.append(["analogies from 25 source pairs", f"{mean(analogy_interval_covers, None, runs):.1%}", *[""] * 4])
    print_table(
        ["world", "interval covers", "best stays", "worse is dropped", "winner's bias", "cross-validated"], rows
    )


if __name__ == "__main__":
    main()
