"""Ranking the records by a question, by known papers and by the reviewer's marks, and exporting them."""

import codecs
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rispy
from numpy.typing import NDArray

from notevec.config.documents import Screening
from notevec.documents.linear import Svm
from notevec.files import write_json
from notevec.screening.citations import DECISION_COLUMNS, DECISION_NOTES, read_citations
from notevec.screening.features import load_features
from notevec.screening.learner import learn
from notevec.screening.records import Papers, load_papers
from notevec.screening.sheets import publish
from notevec.tables import write_table

COLUMNS = ["rank", "included", "title", "abstract", "authors", "year", "journal", "doi", "pmid", "score", "notevec_key"]


def read_marks(files: Sequence[Path], papers: Papers, counts: Counter[str]) -> dict[int, bool]:
    """By row. Where files disagree, the later wins."""
    marks: dict[int, bool] = {}
    for path in files:
        for record in read_citations(path, DECISION_COLUMNS):
            if record.decision is not None:
                if found := papers.find(record):
                    counts["marks_changed"] += marks.get(found[1], record.decision) != record.decision
                    marks[found[1]] = record.decision
                else:
                    counts["marks_without_a_record"] += 1
    return marks


def _scores(folder: Path, settings: Screening, records: int, decided: dict[int, bool]) -> tuple[str, NDArray[Any]]:
    rows, included = np.array(list(decided), np.int64), np.array(list(decided.values()), np.bool_)
    if not included.any():
        return "nothing", np.zeros(records)
    if not included.all():
        svm = Svm(load_features(folder, settings.compared[0]))
        return "marks", learn(svm, rows, included, settings.learner).margins(np.arange(records))
    features = load_features(folder, settings.for_cosines)
    lengths = np.sqrt(features.squares) + 1e-12
    return "cosine", (features.mean_product(rows, 1 / lengths[rows]) / lengths)[:records]


def _write_ris(table: pd.DataFrame, path: Path) -> None:
    entries = [
        {
            name: value
            for name, value in {
                "type_of_reference": "JOUR",
                "title": row["title"],
                "authors": row["authors"].split("; ") if row["authors"] else [],
                "abstract": row["abstract"],
                "year": row["year"],
                "secondary_title": row["journal"],
                "doi": row["doi"],
                "accession_number": row["pmid"],
                "name_of_database": "PubMed" * bool(row["pmid"]),
                "id": row["notevec_key"],
                "notes": [DECISION_NOTES[None if pd.isna(row["included"]) else bool(row["included"])]],
            }.items()
            if value
        }
        for row in table.to_dict("records")
    ]
    with path.open("w", encoding="utf-8", newline="\n") as file:
        rispy.dump(entries, file, implementation=_PlainWriter)


class _PlainWriter(rispy.RisWriter):  # type: ignore[misc]
    def set_header(self, count: int) -> str:
        """rispy numbers the records, which is no part of RIS."""
        return ""


def rank_records(*, folder: Path, settings: Screening, marked: Sequence[Path], sheets: Path) -> None:
    """The records that are not yet marked come first, the likeliest on top."""
    table, examples = pd.read_parquet(folder / "records.parquet"), pd.read_parquet(folder / "examples.parquet")["row"]
    counts = Counter({"marks_changed": 0, "marks_without_a_record": 0})
    marks = dict.fromkeys(examples[examples >= 0].tolist(), True) | read_marks(
        marked, load_papers(folder / "records.parquet"), counts
    )
    outside = dict.fromkeys((len(table) + np.flatnonzero(examples < 0)).tolist(), True)
    basis, scores = _scores(folder, settings, len(table), dict(sorted((marks | outside).items())))
    table = table.assign(score=scores, included=pd.Series(marks, dtype=float), notevec_key=table["key"])
    table = table.iloc[np.lexsort((-scores, table["included"].notna()))]
    table["rank"] = pd.Series(np.arange(len(table)) + 1.0, table.index).where(table["included"].isna())

    drafts = [folder / "draft.csv", folder / "draft.ris"]
    write_table(drafts[0], table, columns=COLUMNS)
    drafts[0].write_bytes(codecs.BOM_UTF8 + drafts[0].read_bytes())  # without it, Excel garbles accents
    _write_ris(table, drafts[1])
    print(f"The sheet to mark is {publish(drafts, sheets)}", file=sys.stderr)
    totals = {"marked_included": sum(marks.values()), "marked_excluded": len(marks) - sum(marks.values())}
    write_json(folder / "ranking.json", {"basis": basis, "counts": totals | counts})
