"""The data of the records' maps, in two dimensions and in three."""

from pathlib import Path

import numpy as np
import pandas as pd

from notevec.cohort.clustering import cluster
from notevec.evaluate.projection import MEASURES, from_products, project
from notevec.layout import Layout
from notevec.screening.features import load_features
from notevec.tables import write_table

MAPPED, FEWEST, TOPICS = 1_000, 12, 6
COLUMNS = ["projection", "representation", "dimensions", "group", "x", "y", "z", *MEASURES]


def map_records(*, layout: Layout, folder: Path, representation: str, method: str) -> None:
    """By decision where those are known, and else by k-means topic. Only the copy in work/ has the titles."""
    records, features = pd.read_parquet(folder / "records.parquet"), load_features(folder, representation)
    order = np.random.default_rng(0).permutation(len(records))
    rows = order[features.squares[order] > 0][:MAPPED]
    tables = [pd.DataFrame()]
    if len(rows) >= FEWEST:
        vectors = from_products(features[rows].products(features[rows]))
        topics = cluster("kmeans", vectors, min(TOPICS, len(rows) // 3), 3)[0]
        groups = records["decision"].iloc[rows].map({True: "included", False: "excluded"}).fillna("undecided")
        table = records.iloc[rows][["key", "title"]].assign(projection=method, representation=representation)
        table["group"] = groups if records["decision"].count() else [f"topic {topic + 1}" for topic in topics]
        for dimensions in (2, 3):
            points, measures = project(method, vectors, topics, dimensions)
            tables.append(table.assign(dimensions=dimensions, **dict(zip("xyz", points.T, strict=False)), **measures))
    write_table(layout.figure("screening-map"), pd.concat(tables), columns=COLUMNS)
    write_table(folder / "map.csv", pd.concat(tables), columns=["key", "title", *COLUMNS])
