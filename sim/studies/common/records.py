"""The base classes of the findings that balance, price and tune store, and their scores as columns and text."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

from sim.report.document import Column, Curve, Style, estimate_columns
from sim.report.numbers import Rounded, rounded


class Record(BaseModel):
    """A part of a study's findings. Its fields are the keys of the JSON, and of the stored file."""

    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)


class Scored(Record):
    score: float
    low: float
    high: float


def score_fields(estimate: Iterable[Any]) -> dict[str, Any]:
    """A score and the two ends of its interval, as the fields of a `Scored`."""
    return dict(zip(Scored.model_fields, map(float, estimate), strict=True))


def field(records: Sequence[Record | None], key: str) -> list[Any]:
    """One field of each record, with None for a record that is missing."""
    return [record and getattr(record, key) for record in records]


def record_column(
    records: Sequence[Record], key: str, heading: str | None = None, style: Style = "text", **formatters: Any
) -> Column:
    return Column(key, field(records, key), heading, style, **formatters)


def scored_columns(records: Sequence[Scored], mark: float | None = None) -> list[Column]:
    return estimate_columns("percent", (field(records, key) for key in Scored.model_fields), "Score", mark=mark)


def record_curve(label: str, records: Sequence[Record | None], *keys: str) -> Curve:
    """`keys` name the value, and perhaps the two ends of its interval. The default is those of a score."""
    value, *ends = (np.array(field(records, key), float).tolist() for key in keys or Scored.model_fields)
    return Curve(label, value, *ends)


def rounded_score(record: Scored, mark: float | None = None) -> Rounded:
    """With its interval. `mark` is the score that it is judged against, if that is not 50%."""
    return rounded("percent", record.score, record.low, record.high, mark=mark)
