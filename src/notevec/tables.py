"""Result tables as CSV: rounded so that they repeat, and safe to open in a spreadsheet."""

from pathlib import Path
from typing import Any

import pandas as pd

from notevec.files import FORMULA, write_text

DECIMALS = 4
_TEXT_COLUMNS = (
    "model corpus other benchmark subset label word term neighbour group query pair step status reason caption "
    "parameter setting near grouping family other_model specialty representation method evaluation terms "
    "recommendations colouring category patient date system level parent phenotype ranker title id visit"
)


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) else value
    if isinstance(value, float) and value == value:
        return f"{value + 0.0:.10g}"
    return value


def table_text(table: pd.DataFrame, *, rounded: bool = True) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    table = table.astype(dict.fromkeys(table.select_dtypes("float32"), float)).round(DECIMALS) if rounded else table
    cells = pd.DataFrame(
        {_cell(name): [_cell(value) for value in table[name].tolist()] for name in table}, dtype=object
    )
    return cells.to_csv(index=False, lineterminator="\n")


def write_table(path: Path, table: pd.DataFrame, *, rounded: bool = True, columns: list[str] | None = None) -> None:
    """`columns` chooses and orders them."""
    write_text(path, table_text(table.reindex(columns=columns) if columns else table, rounded=rounded))


def read_table(path: Path) -> pd.DataFrame:
    """Words such as "null" and "007" stay the text that they were."""
    table = pd.read_csv(path, dtype=dict.fromkeys(_TEXT_COLUMNS.split(), str), keep_default_na=False, na_values=[""])
    for name in set(_TEXT_COLUMNS.split()) & set(table):
        table[name] = table[name].fillna("").str.replace(rf"^'({FORMULA.pattern})", r"\1", regex=True)
    return table
