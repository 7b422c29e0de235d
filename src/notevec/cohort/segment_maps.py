"""The data of the maps of visits, and of the correspondence analysis of clusters against diagnoses."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from notevec.cohort.segment_scores import Segmented, SegmentScorer
from notevec.corpus import icd
from notevec.documents.counts import membership
from notevec.evaluate.choice import Audience
from notevec.evaluate.projection import MEASURES, from_products, project
from notevec.layout import Layout
from notevec.tables import write_table

MAPPED_VISITS, BINS, CODES = 800, 9, 15
MIXED = "mixed"
MAP_COLUMNS = ["corpus", "specialty", "colouring", "group", "x", "y", "patients", *MEASURES]
AXES_COLUMNS = ["corpus", "specialty", "kind", "label", "x", "y", "x_inertia", "y_inertia"]


def _letter(token: str) -> str:
    """ICD-9 has no letters, so there it is the chapter."""
    system, _, code = token.partition(":")
    return code[0] if system == icd.ICD10 else icd.lineage(token)[0][0].partition("-")[2] if system == icd.ICD9 else ""


def project_visits(own: Segmented, scorer: SegmentScorer) -> pd.DataFrame:
    """A row for each visit and colouring."""
    rows, vectors = own.rows[:MAPPED_VISITS], own.vectors[:MAPPED_VISITS]
    vectors = from_products((vectors @ vectors.T).toarray()) if sparse.issparse(vectors) else vectors
    points, measures = project("tsne", vectors, own.clusters)
    names = {
        "ICD letter": [_letter(token) for token in scorer.diagnoses.names],
        "doctor": [f"doctor {rank}" for rank in scorer.doctor_ranks],
    }
    groups = {"cluster": np.array([f"cluster {number + 1}" for number in own.clusters[: len(rows)]])}
    for (colouring, known), labels in zip(names.items(), (scorer.diagnoses, scorer.doctors), strict=True):
        groups[colouring] = np.array([*known, ""])[labels.of(rows).first()]
    cells: dict[str, Any] = {"x": points[:, 0], "y": points[:, 1], "owner": scorer.records.owners(rows)} | measures
    table = pd.DataFrame(cells).assign(specialty=own.specialty)
    table = pd.concat([table.assign(colouring=colouring, group=group) for colouring, group in groups.items()])
    return table[table["group"] != ""]


def _binned(points: pd.DataFrame, fewest: int) -> Iterator[dict[str, Any]]:
    """Squares with enough patients, each with its commonest group if that has enough too."""
    for _, own in points.groupby("specialty", sort=False):
        cells = {axis: (own[axis] - own[axis].min()) / (np.ptp(own[axis]) * 1.001 + 1e-9) * BINS // 1 for axis in "xy"}
        for _, square in own.assign(**cells).groupby(["colouring", "x", "y"], sort=True):
            if (patients := square["owner"].nunique()) >= fewest:
                sizes = square.groupby("group")["owner"].nunique()
                group = sizes.idxmax() if sizes.max() >= fewest else MIXED
                yield {str(name): cell for name, cell in square.iloc[0].items()} | {
                    "group": group,
                    "patients": patients,
                }


def correspondence(own: Segmented, scorer: SegmentScorer, fewest: int) -> pd.DataFrame:
    """Principal coordinates of the clusters and the commonest diagnoses that have enough patients."""
    diagnoses, owners = scorer.diagnoses.of(own.rows), scorer.records.owners(own.rows)
    visits = pd.DataFrame({"cluster": own.clusters, "code": diagnoses.first(), "owner": owners})
    # A table with a cell of one patient could be worked back from the coordinates.
    visits = visits[
        (visits["code"] >= 0) & (visits.groupby(["cluster", "code"])["owner"].transform("nunique") >= fewest)
    ]
    is_public = visits["code"].map(lambda code: fewest == 1 or icd.is_icd(diagnoses.names[code])).astype(bool)
    visits = visits[
        is_public & visits["code"].isin(visits["code"].value_counts(sort=False).sort_index().nlargest(CODES).index)
    ]
    (clusters, row), (codes, column) = (np.unique(visits[name], return_inverse=True) for name in ("cluster", "code"))
    if min(len(clusters), len(codes)) < 2:
        return pd.DataFrame(columns=AXES_COLUMNS)
    shares = (membership(row) @ membership(column).T).toarray().astype(np.float64) / len(visits)
    row_mass, column_mass = shares.sum(axis=1, keepdims=True), shares.sum(axis=0, keepdims=True)
    left, strengths, right = np.linalg.svd((shares - row_mass * column_mass) / np.sqrt(row_mass * column_mass), False)
    points = np.vstack([left / np.sqrt(row_mass), (right / np.sqrt(column_mass)).T])[:, :2] * strengths[:2]
    points *= np.sign(points[np.abs(points).round(6).argmax(axis=0), [0, 1]])
    inertia = strengths**2 / max((strengths**2).sum(), 1e-12)
    labels = [*(str(number + 1) for number in clusters), *(diagnoses.names[code].partition(":")[2] for code in codes)]
    table = pd.DataFrame({"kind": ["cluster"] * len(clusters) + ["code"] * len(codes), "label": labels})
    return table.assign(
        specialty=own.specialty, x=points[:, 0], y=points[:, 1], x_inertia=inertia[0], y_inertia=inertia[1]
    )


def write_maps(layout: Layout, points: list[pd.DataFrame], axes: list[pd.DataFrame], audience: Audience) -> None:
    def write(name: str, tables: list[pd.DataFrame], columns: list[str], *, shared: bool = True) -> None:
        table = pd.concat([own for own in tables if len(own)] or [pd.DataFrame()]).assign(corpus=audience.title)
        write_table(layout.figure(name, shared=shared), table, columns=columns)

    write("segments-map", points, MAP_COLUMNS, shared=not audience.shareable)
    if audience.shareable:
        write("segments-map", [pd.DataFrame(_binned(own, audience.min_patients)) for own in points], MAP_COLUMNS)
    write("segments-correspondence", axes, AXES_COLUMNS)
