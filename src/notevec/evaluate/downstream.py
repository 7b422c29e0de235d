"""A model's stored classification results as estimates, for the leaderboard and for their own table."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from notevec.evaluate.estimates import Estimate, pooled_intervals

NAME = "classification"
METRICS = {"macro_f1": "f1", "auc": "auc"}
Stored = Mapping[str, Any]  # as classify/scoring.py wrote it


def estimate_of(models: Sequence[Stored], metric: str, label: int | None = None) -> Estimate:
    """Of one label, or the plain mean over all."""
    values = np.array([stored[metric] for stored in models])
    values = (
        values[:, label] if label is not None else np.nansum(values, axis=1) / np.isfinite(values).sum(axis=1).clip(1)
    )
    return Estimate(values, np.ones(len(models)), 1.0, float(models[0]["freedom"]), "share")


def score_cells(stored: Stored) -> Iterator[tuple[str, list[float]]]:
    """Each metric with its value and interval."""
    for name, metric in METRICS.items():
        yield name, pooled_intervals(estimate_of([stored], metric))[0].tolist()
