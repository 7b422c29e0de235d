"""A blinded sheet of neighbours for clinicians to rate, and each model's score from the filled sheets."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from notevec.config.corpus import TableFile
from notevec.config.study import Ratings
from notevec.corpus.tokens import PHRASE_JOINER
from notevec.errors import UserError
from notevec.evaluate.estimates import pooled_intervals, shares
from notevec.evaluate.items import Items
from notevec.evaluate.prepare import clean_terms
from notevec.evaluate.queries import best_models, read_queries
from notevec.evaluate.resampling import Design
from notevec.evaluate.results import MIN_ITEMS
from notevec.files import short_hash, write_text
from notevec.layout import Layout
from notevec.notes.files import find_files
from notevec.notes.names import folded
from notevec.notes.sources import table_with
from notevec.notes.table import cell_text
from notevec.tables import write_table

Pair = tuple[str, str]
BEST_RATING = 3
_COLUMNS = [
    "model",
    "corpus",
    "label",
    "metric",
    "value",
    "ci_low",
    "ci_high",
    "n_used",
    "n_total",
    "raters",
    "agreement",
    "status",
]
_INSTRUCTIONS = """\
Save your own copy of the sheet. For each row, rate how closely the neighbour is related to the term:
0 unrelated, 1 loosely related, 2 closely related, 3 the same meaning. Leave a row empty if you cannot judge it.
"""


def _key(term: str, neighbour: str) -> Pair:
    return folded(term).lstrip("'"), folded(neighbour).lstrip("'")


def _write_sheet(folder: Path, pairs: Iterable[Pair]) -> None:
    """Each pair once, in an order that hides its model and rank. A sheet that exists is never written again."""
    rows = sorted(set(pairs), key=lambda pair: (pair[0], short_hash(pair)))
    sheet = folder / f"sheet-{short_hash(rows, 8)}.csv"
    if not sheet.exists():
        write_table(sheet, pd.DataFrame(rows, columns=["term", "neighbour"]).assign(rating=""))
        write_text(sheet, "\ufeff" + sheet.read_text(encoding="utf-8"))  # without it, Excel garbles accents
    write_text(folder / "instructions.txt", f"The current sheet is {sheet.name}.\n{_INSTRUCTIONS}")


def _read_sheet(path: Path) -> dict[Pair, float]:
    table, ratings = table_with(path, TableFile(), ["neighbour"]), {}
    places = [table.place(name) for name in ("term", "neighbour", "rating")]
    for number, row in table.rows:
        term, neighbour, text = (cell_text(row[place]).strip() for place in places)
        if text:
            rating = float(text.replace(",", ".")) if text.replace(",", ".").replace(".", "", 1).isdecimal() else np.nan
            if not 0 <= rating <= BEST_RATING:
                raise UserError(
                    f"{path.name}, row {number}: the rating is not a number from 0 to {BEST_RATING}; mend or empty it"
                )
            ratings[_key(term, neighbour)] = rating
    return ratings


def agreement(units: Iterable[Sequence[float]]) -> float:
    """Krippendorff's alpha for interval data, from each item's ratings."""
    rated = [np.array(unit) for unit in units if len(unit) > 1]
    pooled = np.concatenate([np.empty(0), *rated])
    if len(set(pooled)) < 2:
        return np.nan
    return float(1 - sum(len(unit) * unit.var(ddof=1) for unit in rated) / len(pooled) / pooled.var(ddof=1))


def _score(pairs: Sequence[Pair], given: dict[Pair, list[float]]) -> dict[str, Any]:
    rated = [key for key in (_key(*pair) for pair in pairs) if key in given]
    row: dict[str, Any] = {"metric": "rating", "n_used": len(rated), "n_total": len(pairs)}
    if len(rated) < MIN_ITEMS or len({term for term, _ in rated}) < 2:
        return row | {"status": "too_few_items" if given else "not_rated"}
    means = np.array([[[np.mean(given[key]) / BEST_RATING for key in rated]]], np.float32)
    bounds = BEST_RATING * pooled_intervals(shares(means, Design.of(Items.of("ratings", rated))))[0]
    return row | dict(zip(("value", "ci_low", "ci_high"), bounds, strict=True)) | {"status": "ok"}


def rate_neighbours(*, layout: Layout, settings: Ratings, seed: int) -> None:
    terms, proposed = read_queries(settings.terms), []
    for subject in best_models(layout, settings.models, seed, ()):
        found = (subject.everything.neighbours(term, settings.count) for term in clean_terms(terms, subject.cleaning))
        pairs = [
            (term, word.replace(PHRASE_JOINER, " "))
            for term, words in zip(terms, found, strict=True)
            for word, _ in words
        ]
        proposed.append((subject.names, pairs))
    _write_sheet(layout.work / "ratings", (pair for _, pairs in proposed for pair in pairs))

    sheets, given = (
        [_read_sheet(path) for pattern in settings.sheets for path in find_files(pattern)],
        defaultdict(list),
    )
    for sheet in sheets:
        for key, rating in sheet.items():
            given[key].append(rating)
    overall = {"raters": sum(map(bool, sheets)), "agreement": agreement(given.values())}
    rows = [names | overall | _score(pairs, given) for names, pairs in proposed]
    write_table(layout.table("ratings"), pd.DataFrame(rows, columns=_COLUMNS))
