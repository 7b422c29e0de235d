"""From a path in the study to the files that it means."""

import glob
import re
from pathlib import Path

from notevec.errors import UserError, without_home

DELIMITED = (".csv", ".tsv", ".tab", ".psv")
EXCEL = (".xlsx", ".xlsm", ".xls", ".ods")
JSON = (".jsonl", ".ndjson", ".json")
PARQUET = (".parquet", ".pq")
R_DATA = (".rda", ".rdata", ".rds")
TABLES = DELIMITED + EXCEL + JSON + PARQUET + R_DATA
TEXT_FILES = (".txt", ".text", ".md")


def format_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def find_files(pattern: str, endings: tuple[str, ...] = ()) -> list[Path]:
    """A file, the readable files below a folder, or a glob's matches, in one order everywhere.

    Without `endings`, a folder gives its tables or its text files.
    """
    path = Path(pattern).expanduser()
    if path.is_file():
        return [path]
    matches = [path] if path.is_dir() else [Path(name) for name in glob.glob(str(path), recursive=True)]  # noqa: PTH207
    files = {match for match in matches if match.is_file()}
    for folder in (match for match in matches if match.is_dir()):
        visible = (
            file for file in folder.rglob("*") if not re.search(r"(^|/)(\.|~\$)", file.relative_to(folder).as_posix())
        )
        below = [file for file in visible if file.is_file()]
        # A README beside tables is no note, and an index beside text files is no table of notes.
        kinds = [endings] if endings else [TABLES, TEXT_FILES]
        groups = ([file for file in below if format_of(file) in kind] for kind in kinds)
        files.update(max(groups, key=lambda group: sum(file.stat().st_size for file in group)))
    if not files:
        cause = "holds no tables or text files" if path.is_dir() else "was not found"
        raise UserError(
            f"{without_home(pattern)} {cause}; correct the path, which starts at the folder that the run is in"
        )
    return sorted(files, key=Path.as_posix)
