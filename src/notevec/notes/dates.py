"""Dates in any common spelling. The order of day and month is settled by the whole column, or by the user."""

import re
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from dateutil import parser

from notevec.errors import UserError

_YEAR_LAST = re.compile(r"(\d{1,2})[./ -] ?(\d{1,2})[./ -] ?\d{2}")
_EXCEL_SERIAL = re.compile(r"\d{5}(\.\d+)?")
_EXCEL_EPOCH = datetime(1899, 12, 30)


def _is_day_first(spellings: Sequence[str], locate: Callable[[str], str]) -> bool:
    fields = {text: (int(found[1]), int(found[2])) for text in spellings if (found := _YEAR_LAST.match(text))}
    day_first = any(first > 12 for first, _ in fields.values())
    open_cases = [text for text, (first, second) in fields.items() if first != second]
    if open_cases and all(max(pair) <= 12 for pair in fields.values()):
        raise UserError(
            f"{locate(open_cases[0])}: the date could be day first or month first; "
            "set `date_order: day-first` or `date_order: month-first`"
        )
    return day_first


def _parse(text: str, day_first: bool) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if _EXCEL_SERIAL.fullmatch(text):
        return _EXCEL_EPOCH + timedelta(float(text))
    found = _YEAR_LAST.match(text)
    # dateutil fills a missing field from its default, so a whole date is one that two defaults agree on.
    one, other = (
        parser.parse(text, default=default, dayfirst=day_first and bool(found), ignoretz=True)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if one != other or (found and one.day != int(found[1 if day_first else 2])):
        raise ValueError
    return one


def parse_dates(spellings: Sequence[str], order: str | None, locate: Callable[[str], str]) -> list[datetime | None]:
    """Each distinct spelling as local time. `locate` names the file and row where one first stands."""
    day_first = order == "day-first" if order else _is_day_first(spellings, locate)
    dates = []
    for text in spellings:
        try:
            with warnings.catch_warnings(action="ignore"):
                dates.append(_parse(text, day_first).replace(tzinfo=None) if text else None)
        except (ValueError, OverflowError):
            raise UserError(
                f"{locate(text)}: the date is not a whole date, or has day and month in another order than "
                "the rest; write it as YYYY-MM-DD"
            ) from None
    return dates
