"""Amounts of army points, in words and in tables."""

import math
from collections.abc import Sequence

from sim.report.document import Column
from sim.report.numbers import MISSING
from sim.studies.staged import Record


def in_points(value: float | None) -> str:
    """To one decimal, or to three figures if it is small."""
    if not value:
        return MISSING if value is None else "0"
    text = f"{value:,.{min(max(2 - math.floor(math.log10(abs(value))), 1), 6)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def points_columns(records: Sequence[Record], **headings: str | None) -> list[Column]:
    return [
        Column(key, [getattr(r, key) for r in records], text, "number", in_points) for key, text in headings.items()
    ]
