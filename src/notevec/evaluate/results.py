"""Models' per-item results as estimates: what each covers, and its metrics on any of those items."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from notevec.evaluate import analogies, retrieval
from notevec.evaluate.estimates import Estimate, correlations, shares
from notevec.evaluate.items import Items
from notevec.evaluate.resampling import Design

Results = Mapping[str, NDArray[Any]]  # one model's, as `score_model` wrote them
Mask = NDArray[np.bool_]
MIN_ITEMS = 20  # below this no score is given
HEADLINES = {"pairs": "spearman", "analogies": "accuracy", "odd-one-out": "accuracy", "retrieval": "recall"}


class Scorer:
    """One benchmark's metrics."""

    def __init__(self, name: str, items: Items) -> None:
        self.name, self.items, self.headline = name, items, HEADLINES[items.kind]
        self.size = len(items.rows)

    @cached_property
    def _design(self) -> Design:
        return Design.of(self.items)

    @cached_property
    def sections(self) -> dict[str, Mask]:
        sections = np.array(self.items.sections)
        return {name: sections == name for name in dict.fromkeys(self.items.sections) if name != "all"}

    def per_item(
        self, models: Sequence[Results], view: str, *, headline_only: bool = False
    ) -> dict[str, NDArray[np.float32]]:
        """By metric, models by seeds by items, with NaN for what is not covered.

        In the `common` view, the candidates are the words that all these models have.
        """
        if self.items.kind in ("analogies", "retrieval"):
            smallest = min(int(results["vocabulary"].min()) for results in models)
            candidates = smallest if view == "common" else analogies.CANDIDATES
            rivals = np.array([results[f"{self.name}/rivals"] for results in models])
            if self.items.kind == "retrieval":
                return {self.headline: retrieval.outcomes(rivals, candidates)}
            return analogies.outcomes(rivals[:, :, :1, :, :1] if headline_only else rivals, candidates)
        values = np.array([results[f"{self.name}/{'subword' if view == 'subword' else 'own'}"] for results in models])
        both = self.items.kind == "pairs" and not headline_only
        return dict.fromkeys([self.headline, "pearson"] if both else [self.headline], values)

    def headline_values(self, models: Sequence[Results], view: str) -> NDArray[np.float32]:
        return self.per_item(models, view, headline_only=True)[self.headline]

    def estimates(self, values: Mapping[str, NDArray[np.float32]], chosen: Mask) -> dict[str, Estimate]:
        design = self._design.restrict(chosen)
        if self.items.kind != "pairs":
            return {metric: shares(outcomes[..., chosen], design) for metric, outcomes in values.items()}
        ratings = np.array(self.items.ratings)[chosen]
        return {
            metric: correlations(similarities[..., chosen], ratings, design, by_rank=metric == "spearman")
            for metric, similarities in values.items()
        }


def covered(values: NDArray[np.float32]) -> Mask:
    """Models by items: what every seed covers."""
    return np.asarray(~np.isnan(values).any(axis=1))


def covered_by_all(values: NDArray[np.float32]) -> Mask:
    return np.asarray(covered(values).all(axis=0))
