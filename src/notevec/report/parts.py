"""An optional section's part of the report."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd

from notevec.report.markup import TextTable
from notevec.report.tables import interval


class Part(NamedTuple):
    title: str
    findings: list[str]
    tables: list[TextTable]  # the first is also written for a paper
    methods: str
    references: list[str]


def listing(items: Iterable[Any]) -> str:
    *first, last = map(str, items)
    return f"{', '.join(first)} and {last}" if first else last


def measures(rows: pd.DataFrame) -> dict[str, float]:
    return dict(zip(rows["metric"], rows["value"], strict=True))


def cell(rows: pd.DataFrame, metric: str) -> str:
    """A metric with its interval, or why it has none; empty if the rows lack it."""
    return next((interval(row, "value") for row in rows[rows["metric"] == metric].to_dict("records")), "")
