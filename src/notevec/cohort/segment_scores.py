"""Scores of a segmentation: against labels, against doctors, and by what it recommends."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from notevec.cohort.clustering import Numbers, silhouette
from notevec.cohort.records import Labels, Records
from notevec.cohort.segmentation import ALL
from notevec.cohort.visits import Visits
from notevec.config.cohort import Segments
from notevec.corpus import icd
from notevec.documents.counts import membership, presence
from notevec.documents.vectoriser import Matrix
from notevec.errors import UserError
from notevec.evaluate.estimates import Estimate, combine
from notevec.evaluate.grouped import Grouped, bounds, lead
from notevec.evaluate.results import MIN_ITEMS

Row = dict[str, Any]
_WITH_SEVERAL_LABELS = 5_000  # visits are scored, since their pairs are counted one by one
_FOLDS = 5


@dataclass(frozen=True)
class Segmented:
    """One specialty's clusters, by one representation and one method."""

    specialty: str
    representation: str
    method: str
    rows: Numbers  # the visits that were clustered, in a random order
    vectors: Matrix
    clusters: Numbers
    centres: NDArray[np.float32]
    held: Numbers  # held-out visits
    held_clusters: Numbers

    def row(self, metric: str, estimate: Estimate | None = None, **cells: Any) -> Row:
        names = {"specialty": self.specialty, "representation": self.representation, "method": self.method}
        numbers = bounds(estimate) | {"estimate": estimate} if estimate else {"status": "ok"}
        return names | {"metric": metric, "n_used": len(self.rows)} | numbers | cells


def _commonest(shares: Any, count: int) -> NDArray[np.bool_]:
    top = np.zeros(shares.shape, np.bool_)
    np.put_along_axis(top, np.argsort(-shares, axis=1, kind="stable")[:, :count], True, axis=1)
    return top


def _hits(
    advice: sparse.csr_array, clusters: Numbers, tested: sparse.csr_array, theirs: Numbers, terms: int
) -> NDArray[Any]:
    """For each tested visit, the share of its cluster's recommendations that it holds."""
    counts = (membership(clusters, int(max(clusters.max(), theirs.max())) + 1) @ advice).toarray().astype(np.float64)
    top = _commonest(counts + counts.sum(axis=0) / (counts.sum() + 1), terms)  # the specialty settles ties
    visit, word = tested.nonzero()
    return np.bincount(visit, top[theirs[visit], word], len(theirs)) / terms


class SegmentScorer:
    def __init__(self, records: Records, settings: Segments, code_system: str | None) -> None:
        self.records, self._terms = records, settings.terms
        category = icd.categoriser(code_system)

        def chapter(written: str) -> str | None:
            token = category(written)
            return icd.lineage(token)[0][0] if token and icd.is_icd(token) and icd.is_known(token) else None

        self.diagnoses, self.doctors = (
            records.labels("codes", category, first=True),
            records.labels("doctor", first=True),
        )
        self.truth = self.diagnoses
        if settings.label == "chapter":
            chapters = records.labels("codes", chapter)
            commonest = chapters.first()
            self.truth = Labels(chapters.names, membership(commonest + 1, len(chapters.names) + 1)[1:].T.tocsr())
        elif settings.label not in (None, "diagnosis"):
            self.truth = records.labels(str(settings.label))
        if settings.label and not self.truth.names:
            raise UserError(f"segments.label: no visit has a {settings.label}; name its column under `columns`")
        # By falling number of visits, so that a pseudonym tells nothing of the id.
        self.doctor_ranks = np.argsort(np.argsort(-self.doctors.table.sum(axis=0), kind="stable")) + 1

    def pseudonyms(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"pseudonym": [f"doctor {rank}" for rank in self.doctor_ranks], "doctor": self.doctors.names}
        )

    def _agreement(self, own: Segmented, metric: str, labels: Labels, *, shuffled: bool = False) -> Iterator[Row]:
        sizes = np.diff(labels.table.indptr)[own.rows]
        places = np.flatnonzero(sizes)[: _WITH_SEVERAL_LABELS if sizes.max() > 1 else None]
        if len(places) >= MIN_ITEMS:
            rows = own.rows[places]
            table = labels.table[np.random.default_rng(0).permutation(rows) if shuffled else rows]
            yield own.row(
                metric, Grouped(self.records.patients[rows]).agreement(own.clusters[places], table), n_used=len(rows)
            )

    def _recommendations(self, own: Segmented, visits: Visits, fewest: int) -> Iterator[Row]:
        """Without a holdout, each fifth of the patients is tested in turn on what the others were advised."""
        is_held_out = bool(self.records.held_out.any())
        rows, clusters = np.append(own.rows, own.held), np.append(own.clusters, own.held_clusters)
        advised = np.diff(visits.advice.indptr)[rows] > 0
        rows, clusters = rows[advised], clusters[advised]
        advice, patients = presence(visits.advice[rows]), self.records.patients[rows]
        folds = [self.records.held_out[rows]] if is_held_out else [patients % _FOLDS == fold for fold in range(_FOLDS)]
        hits = np.full((3, len(rows)), np.nan)
        for fold in (fold for fold in folds if fold.any() and not fold.all()):
            for variant, groups in enumerate([clusters, 0 * clusters, np.random.default_rng(0).permutation(clusters)]):
                hits[variant, fold] = _hits(advice[~fold], groups[~fold], advice[fold], groups[fold], self._terms)
        tested = ~np.isnan(hits[0])
        cells = {"n_used": int(tested.sum()), "evaluation": "holdout" if is_held_out else "transductive"}
        if tested.sum() >= MIN_ITEMS and self.records.patient_count(rows[tested]) >= fewest:
            means = Grouped(patients[tested]).means(hits[:, tested])
            yield own.row("recommendation_precision", means.of_model(0), **cells)
            yield own.row("baseline_precision", means.of_model(1), **cells)
            yield own.row("recommendation_gain", lead(means, 0, 1), **cells)
            yield own.row("recommendation_gain_shuffled", lead(means, 2, 1), **cells)
        elif len(rows):
            yield own.row(
                "recommendation_precision", status="too_few_items", evaluation=cells["evaluation"], n_used=None
            )

    def rows(self, own: Segmented, visits: Visits, fewest: int) -> Iterator[Row]:
        yield own.row("clusters", value=len(own.centres))
        yield own.row("silhouette", value=silhouette(own.vectors, own.clusters))
        truth = list(self._agreement(own, "adjusted_rand", self.truth))
        yield from truth
        yield from self._agreement(own, "adjusted_rand_shuffled", self.truth, shuffled=True)
        by_code = (
            []
            if self.truth is self.diagnoses
            else list(self._agreement(own, "adjusted_rand_diagnosis", self.diagnoses))
        )
        by_doctor = list(self._agreement(own, "adjusted_rand_doctor", self.doctors))
        yield from by_code + by_doctor
        for doctor, diagnosis in zip(by_doctor, by_code or truth, strict=False):
            yield own.row("follows_doctor", value=float(doctor["value"] > diagnosis["value"]))
        yield from self._recommendations(own, visits, fewest)


def overall_rows(rows: list[Row]) -> Iterator[Row]:
    """Each metric's plain mean over the specialties that have it."""
    alike = defaultdict(list)
    for row in rows:
        if np.isfinite(row.get("value", np.nan)):
            alike[row["representation"], row["method"], row["metric"]].append(row)
    for own in alike.values():
        mean = {"value": np.mean([row["value"] for row in own])}
        mean = bounds(combine([row["estimate"] for row in own])) if "estimate" in own[0] else mean
        yield own[0] | mean | {"specialty": ALL, "n_used": sum(row["n_used"] for row in own)}
