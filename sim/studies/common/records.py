"""The base classes of the findings that balance, price and tune store, and their scores as columns and text."""

from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

from sim.report.document import Column, estimate_columns
from sim.report.numbers import rounded


class Record(BaseModel):
    """A part of a study's findings. Its fields are the keys of the JSON, and of the stored file."""

    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)


class Scored(Record):
    score: float
    low: float
    high: float


def scored_columns(records: Sequence[Scored], heading: str = "Score", mark: float | None = None) -> list[Column]:
    estimate = ([getattr(record, key) for record in records] for key in ("score", "low", "high"))
    return estimate_columns("percent", estimate, heading, mark=mark)


def score_in_words(record: Scored, mark: float | None = None) -> str:
    """With its interval. `mark` is the score that it is judged against, if that is not 50%."""
    return str(rounded("percent", record.score, record.low, record.high, mark=mark))
