"""Ranking the models of a corpus, and comparing corpora with each other."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from notevec.evaluate import downstream
from notevec.evaluate.estimates import Estimate, combine, pooled_intervals
from notevec.evaluate.results import MIN_ITEMS, Results, Scorer, covered_by_all
from notevec.evaluate.selection import best_set, cross_validated_best

COLUMNS = [
    "model",
    "corpus",
    "rank",
    "score",
    "in_best_set",
    "ci_low",
    "ci_high",
    "cross_validated",
    "label",
    "benchmarks",
    "n_used",
    "n_total",
    "seeds",
    "status",
    "synthetic",
]
OVERLAP_COLUMNS = [
    "benchmark",
    "metric",
    "corpus",
    "other",
    "model",
    "other_model",
    "n_used",
    "n_total",
    "value",
    "other_value",
    "difference",
    "ci_low",
    "ci_high",
    "status",
]
MIN_OVERLAP = 30


def rank_models(
    scorers: Sequence[Scorer], models: Mapping[str, Results], classified: Sequence[downstream.Stored] = ()
) -> Iterator[dict[str, Any]]:
    """The score is the plain mean of each benchmark's headline metric, on the items that all the models cover.

    If the models have `classified` notes, their macro-F1 counts as one more benchmark.
    """
    estimates, used, total = {}, 0, 0
    for scorer in scorers if models else ():
        values = scorer.headline_values(list(models.values()), "common")
        common = covered_by_all(values)
        if common.sum() >= MIN_ITEMS:
            estimate = scorer.estimates({scorer.headline: values}, common)[scorer.headline]
            if np.isfinite(estimate.points).all():
                estimates[scorer.name] = estimate
                used, total = used + int(common.sum()), total + scorer.size
    if classified:
        estimates[downstream.NAME] = downstream.estimate_of(classified, "f1")
        used, total = (count + int(classified[0]["tested"]) for count in (used, total))
    if not estimates:
        status = "too_few_items" if scorers else "no_benchmark"
        yield from ({"model": name, "in_best_set": False, "status": status} for name in models)
        return
    overall = combine(list(estimates.values()))
    bounds, stays = pooled_intervals(overall), best_set(overall)
    scores = bounds[:, 0].round(9)
    shared = {"benchmarks": " ".join(estimates), "n_used": used, "n_total": total, "status": "ok"}
    for place in np.argsort(-scores, kind="stable"):
        rank = 1 + int((scores > scores[place]).sum())
        yield shared | {
            "model": list(models)[place],
            "rank": rank,
            **dict(zip(("score", "ci_low", "ci_high"), bounds[place], strict=True)),
            "in_best_set": bool(stays[place]),
            "cross_validated": cross_validated_best(overall) if rank == 1 else np.nan,
            "seeds": overall.points.shape[1],
        }


def compare_on_overlap(scorer: Scorer, best: Mapping[str, tuple[str, Results]], seeds: int) -> Iterator[dict[str, Any]]:
    """Each two corpora's best models, on the items that both cover."""
    for (corpus, (name, results)), (other, (other_name, other_results)) in combinations(best.items(), 2):
        # A reference has no seeds, and stands for every one.
        sides = [scorer.headline_values([side], "own")[0] for side in (results, other_results)]
        values = np.array([np.broadcast_to(side, (seeds, scorer.size)) for side in sides])
        overlap = covered_by_all(values)
        row: dict[str, Any] = {
            "benchmark": scorer.name,
            "metric": scorer.headline,
            "corpus": corpus,
            "other": other,
        }
        row |= {
            "model": name,
            "other_model": other_name,
            "n_used": int(overlap.sum()),
            "n_total": scorer.size,
        }
        if overlap.sum() < MIN_OVERLAP:
            yield row | {"status": "too_few_items"}
            continue
        both = scorer.estimates({scorer.headline: values}, overlap)[scorer.headline]
        inflation = np.array([both.contrast_inflation])
        difference = Estimate(both.values[:1] - both.values[1:], inflation, 1.0, both.freedom, "mean")
        numbers = [*both.points.mean(axis=1), *pooled_intervals(difference)[0]]
        row |= dict(zip(("value", "other_value", "difference", "ci_low", "ci_high"), numbers, strict=True))
        yield row | {"status": "ok" if np.isfinite(numbers).all() else "no_variation"}
