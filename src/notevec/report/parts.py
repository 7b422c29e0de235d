"""An optional section's part of the report."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import pandas as pd

from notevec.report.markup import TextTable
from notevec.report.tables import interval

Read = Callable[[str], pd.DataFrame]  # a table of results/ by its name
TESTED = {
    "holdout": "on held-out patients",
    "cross_validated": "in cross-validation by patient",
    "transductive": "on patients whose notes the vectors saw (transductive; set `holdout` to avoid that)",
}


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


def left_out(counts: dict[str, float], names: dict[str, str]) -> list[str]:
    """A sentence, if any of the named counts is above zero."""
    skipped = [f"{counts[name]:,.0f} {text}" for name, text in names.items() if counts.get(name)]
    return [f"Left out: {listing(skipped)}."] if skipped else []


def cell(rows: pd.DataFrame, metric: str) -> str:
    """A metric with its interval, or why it has none; empty if the rows lack it."""
    return next((interval(row, "value") for row in rows[rows["metric"] == metric].to_dict("records")), "")
