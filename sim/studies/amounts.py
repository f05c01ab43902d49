"""Amounts of army points, in sentences and in tables."""

import math
from collections.abc import Sequence

from sim.report.document import Column, estimate_columns
from sim.report.numbers import MISSING, Rounded, rounded
from sim.studies.staged import Record


def exact_points(value: float | None) -> str:
    """A price or a cost, to two decimals, or to three significant figures if it is small. No trailing zeros."""
    if not value:
        return MISSING if value is None else "0"
    text = f"{value:,.{min(max(2 - math.floor(math.log10(abs(value))), 2), 6)}f}"
    return text.rstrip("0").rstrip(".")


def estimated_points(value: float | None, low: float | None, high: float | None) -> Rounded:
    return rounded("number", value, low, high)


def exact_points_column(records: Sequence[Record], key: str, heading: str | None) -> Column:
    return Column(key, [getattr(record, key) for record in records], heading, "number", exact_points)


def estimated_points_columns(records: Sequence[Record], key: str, heading: str) -> list[Column]:
    """The estimate under `key`, and the ends of its interval, with the digits that the interval supports."""
    keys = (key, "low", "high")
    return estimate_columns("number", ([getattr(record, each) for record in records] for each in keys), heading, keys)
