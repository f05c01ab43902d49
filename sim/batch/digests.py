"""The digest: the few sums that a sweep or a comparison keeps of each variant's tallies."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine.tallies import Schema, Tallies


def digest_length(schema: Schema) -> int:
    return 3 + len(schema.endings) + 1 + 2 * len(schema.series) + 2 * len(schema.counters)


def digest(tallies: Tallies) -> NDArray[Any]:
    results = tallies.results
    by_ending = results.sum(axis=0)
    parts = [results.sum(axis=(1, 2)), by_ending.sum(axis=1), [_weighted(by_ending).sum()]]
    parts += [_weighted(tallies.finals(series)).sum(axis=1) for series in range(len(tallies.schema.series))]
    return np.concatenate([*parts, tallies.counters.ravel()])


def _weighted(histogram: NDArray[Any]) -> Any:
    return histogram @ np.arange(histogram.shape[-1])


@dataclass(frozen=True)
class Digests:
    """Named views of digests, one a row."""

    schema: Schema
    rows: NDArray[Any]

    @property
    def outcomes(self) -> NDArray[Any]:
        return self.rows[:, :3]

    def sums(self) -> dict[str, NDArray[Any]]:
        """Everything after the outcomes, by its name in tables."""
        schema = self.schema
        names = [f"ending.{ending}" for ending in schema.endings] + ["turns"]
        measures = [*(series.name for series in schema.series), *schema.counters]
        names += [f"{measure}.{side}" for measure in measures for side in schema.sides]
        return dict(zip(names, self.rows[:, 3:].T, strict=True))
