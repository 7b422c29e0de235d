"""A table of text as Markdown or LaTeX, in which text stays text."""

import re
from typing import NamedTuple

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
}
_LATEX |= {">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
_LATEX |= {mark: f"\\{mark}" for mark in "&%$#_{}"}


class TextTable(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[str]]


def _markdown(text: str) -> str:
    text = " ".join(text.split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[\\`*_\[\]|~$]", r"\\\g<0>", text)


def _latex(text: str) -> str:
    return re.sub(
        r"(?<![\w.])-(?=\d)",
        "$-$",
        "".join(_LATEX.get(character, character) for character in " ".join(text.split())),
    )


def as_markdown(table: TextTable) -> str:
    rows = [[_markdown(cell) for cell in row] for row in [table.header, ["---"] * len(table.header), *table.rows]]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + f"\n{_markdown(table.caption)}\n"


def as_latex(table: TextTable) -> str:
    """A `tabular` for the booktabs package, with its caption as a comment."""
    header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in [table.header, *table.rows])
    opening = rf"\begin{{tabular}}{{{'l' * len(table.header)}}}"
    return "\n".join(
        [
            f"% {_latex(table.caption)}",
            opening,
            r"\toprule",
            header,
            r"\midrule",
            *rows,
            r"\bottomrule",
            "\\end{tabular}\n",
        ]
    )
