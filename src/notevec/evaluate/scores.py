"""The rows of scores.csv."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from notevec.evaluate.estimates import pooled_intervals, seed_intervals
from notevec.evaluate.results import MIN_ITEMS, Mask, Results, Scorer, covered

COLUMNS = [
    "model",
    "seed",
    "task",
    "benchmark",
    "subset",
    "items",
    "metric",
    "value",
    "ci_low",
    "ci_high",
    "n_used",
    "n_total",
    "status",
]
Row = tuple[Any, ...]


def unscored_row(model: str, benchmark: str, kind: str, metric: str, total: int | None, status: str) -> Row:
    return model, None, kind, benchmark, "all", "own", metric, np.nan, np.nan, np.nan, 0, total, status


def _rows(
    scorer: Scorer, names: Sequence[str], values: Mapping[str, NDArray[np.float32]], chosen: Mask, total: int,
    subset: str, view: str, seeds: Sequence[int],
) -> Iterator[Row]:  # fmt: skip
    used = int(chosen.sum())
    estimates = scorer.estimates(values, chosen) if used >= MIN_ITEMS else {}
    for metric in values:
        bounds = np.full((len(names), 1 + len(seeds), 3), np.nan)
        if estimates:
            bounds[:, 0] = pooled_intervals(estimates[metric])
            bounds[:, 1:] = seed_intervals(estimates[metric])[:, : len(seeds)]
        for name, model_bounds in zip(names, bounds.tolist(), strict=True):
            for seed, (value, low, high) in zip([None, *seeds], model_bounds, strict=True):
                status = "ok" if value == value else "no_variation" if estimates else "too_few_items"
                yield (
                    name,
                    seed,
                    scorer.items.kind,
                    scorer.name,
                    subset,
                    view,
                    metric,
                    value,
                    low,
                    high,
                    used,
                    total,
                    status,
                )


def score_rows(
    scorer: Scorer, models: Mapping[str, Results], seeds: Sequence[int], views: Sequence[str]
) -> Iterator[Row]:
    """For models of one corpus. Sections get the headline metric alone; only `own` gets every row for each seed."""
    for view in views:
        names = [name for name in models if view != "subword" or f"{scorer.name}/subword" in models[name]]
        if not names:
            continue
        values = scorer.per_item([models[name] for name in names], view)
        masks = covered(values[scorer.headline])
        if view == "common":
            masks[:] = masks.all(axis=0)
        alike: dict[bytes, list[int]] = defaultdict(list)  # models that cover the same items share the resampling
        for place, mask in enumerate(masks):
            alike[mask.tobytes()].append(place)
        for places in alike.values():
            group, mask = [names[place] for place in places], masks[places[0]]
            own = {metric: array[places] for metric, array in values.items()}
            for row in _rows(scorer, group, own, mask, scorer.size, "all", view, seeds):
                if row[1] is None or view == "own" or row[6] in (scorer.headline, "pearson"):
                    yield row
            headline = {scorer.headline: own[scorer.headline]}
            for section, inside in scorer.sections.items():
                shown = seeds if view == "own" else ()
                yield from _rows(scorer, group, headline, mask & inside, int(inside.sum()), section, view, shown)
