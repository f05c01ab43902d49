"""The digest: the few sums that a sweep or a comparison keeps of each variant's tallies.

It holds the outcomes, the endings and the sum of each measure. Then come the number of battles whose squares are
known, and each measure's sum of squares. A stored digest may end before those.
"""

import functools
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine.tallies import Schema, Tallies


def sums_length(schema: Schema) -> int:
    """Where the squares begin."""
    return 3 + len(schema.endings) + _measure_count(schema)


def digest_length(schema: Schema) -> int:
    return sums_length(schema) + 1 + _measure_count(schema)


def _measure_count(schema: Schema) -> int:
    """The last turn, and by side each series' final level and each counter."""
    return 1 + 2 * len(schema.series) + 2 * len(schema.counters)


def digest(tallies: Tallies) -> NDArray[Any]:
    places, weights, starts = _digest_weights(tuple(tallies.schema.parts.items()))
    return np.add.reduceat(tallies.flat.take(places) * weights, starts)


@functools.lru_cache(maxsize=64)
def _digest_weights(parts: tuple[tuple[str, tuple[int, tuple[int, ...]]], ...]) -> tuple[NDArray[np.intp], ...]:
    """Each number of a digest sums a block of tallies, weighted by a power of their level. It is cached for sweeps."""
    wanted = {name: part for name, part in parts if not name.startswith("changes")}
    places = {name: start + np.arange(prod(shape)).reshape(shape) for name, (start, shape) in wanted.items()}
    results, finals = places["results"], [block for name, block in places.items() if name.startswith("finals")]
    histograms = results, *(side for series in finals for side in series)
    sums = [(block, 0) for block in (*results, *results.swapaxes(0, 1))]
    sums += [(block, 1) for block in histograms]
    sums += [(block, 0) for block in (*places["counters"].reshape(-1, 1), places["squares"][:1])]
    sums += [(block, 2) for block in histograms]
    sums += [(block, 0) for block in places["counter products"][:, :2].reshape(-1, 1)]
    weights = [np.indices(block.shape)[-1] ** power for block, power in sums]
    starts = np.cumsum([0, *(block.size for block, _ in sums[:-1])])
    return np.concatenate([block for block, _ in sums], axis=None), np.concatenate(weights, axis=None), starts


@dataclass(frozen=True)
class Digests:
    """Named views of digests, one a row. The names are those of columns in tables."""

    schema: Schema
    rows: NDArray[Any]

    @property
    def outcomes(self) -> NDArray[Any]:
        return self.rows[:, :3]

    @property
    def squared_battles(self) -> NDArray[Any]:
        return self.rows[:, sums_length(self.schema)]

    def counts(self) -> dict[str, NDArray[Any]]:
        """Battles by outcome, and by ending."""
        schema = self.schema
        names = [*(f"wins.{side}" for side in schema.sides), "draws", *(f"ending.{name}" for name in schema.endings)]
        return dict(zip(names, self.rows.T, strict=False))

    def sums(self) -> dict[str, NDArray[Any]]:
        return self._by_measure(3 + len(self.schema.endings))

    def squares(self) -> dict[str, NDArray[Any]]:
        return self._by_measure(sums_length(self.schema) + 1)

    def _by_measure(self, first_column: int) -> dict[str, NDArray[Any]]:
        schema = self.schema
        measures = [*(series.name for series in schema.series), *schema.counters]
        names = ["turns", *(f"{measure}.{side}" for measure in measures for side in schema.sides)]
        return dict(zip(names, self.rows[:, first_column:].T, strict=False))
