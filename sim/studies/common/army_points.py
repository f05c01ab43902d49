"""Amounts of army points, in sentences and in tables."""

import math
from collections.abc import Sequence

from sim.report.document import Column
from sim.report.numbers import MISSING, Rounded, rounded
from sim.studies.common.records import Record, field, record_column


def exact_points(value: float | None) -> str:
    """A price or a cost, to two decimals, or to three significant figures if it is small. No trailing zeros."""
    if not value:
        return MISSING if value is None else "0"
    text = f"{value:,.{min(max(2 - math.floor(math.log10(abs(value))), 2), 6)}f}"
    return text.rstrip("0").rstrip(".")


def estimated_points(value: float | None, low: float | None, high: float | None) -> Rounded:
    """With the digits that the interval supports. An anchor's price has no error, and is shown as it is listed."""
    if low is not None and high is not None and math.isclose(low, high):
        return Rounded(*[exact_points(value)] * 3)
    if value is not None and low is not None and high is not None and low < 0 < high:
        is_about_zero = rounded("number", value, width=high - low).value.startswith(("<", ">"))
        value = 0.0 if is_about_zero else value  # `rounded` would add digits to tell it from 0, which it may well be
    return rounded("number", value, low, high)


def exact_points_column(records: Sequence[Record], key: str, heading: str | None) -> Column:
    return record_column(records, key, heading, "number", formatter=exact_points)


def estimated_points_columns(records: Sequence[Record], key: str, heading: str) -> list[Column]:
    """The estimate under `key`, and the two ends of its interval."""
    headings = {key: heading, "low": "95% from", "high": "to"}
    texts = list(map(estimated_points, *(field(records, name) for name in headings)))
    return [
        Column(name, field(records, name), title, "number", row_formatter=[text[part] for text in texts].__getitem__)
        for part, (name, title) in enumerate(headings.items())
    ]
