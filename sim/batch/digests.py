"""The digest: the few sums that a sweep or a comparison keeps of each variant's tallies."""

import functools
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine.tallies import Schema, Tallies


def digest_length(schema: Schema) -> int:
    return 3 + len(schema.endings) + 1 + 2 * len(schema.series) + 2 * len(schema.counters)


def digest(tallies: Tallies) -> NDArray[Any]:
    """The outcomes, the endings, the sum of last turns, each series' final levels summed, and the counters."""
    places, weights, starts = _digest_weights(tuple(tallies.schema.parts.items()))
    return np.add.reduceat(tallies.flat.take(places) * weights, starts)


@functools.lru_cache(maxsize=64)
def _digest_weights(parts: tuple[tuple[str, tuple[int, tuple[int, ...]]], ...]) -> tuple[NDArray[np.intp], ...]:
    """Each number of a digest is a weighted sum of tallies. The places and weights are cached for a sweep's cells."""
    wanted = {name: part for name, part in parts if not name.startswith("changes")}
    places = {name: start + np.arange(prod(shape)).reshape(shape) for name, (start, shape) in wanted.items()}
    results, finals = places["results"], [block for name, block in places.items() if name.startswith("finals")]
    sums = [(block, False) for block in (*results, *results.swapaxes(0, 1))]
    sums += [(block, True) for block in (results, *(side for series in finals for side in series))]
    sums += [(block, False) for block in places["counters"].reshape(-1, 1)]
    weights = [np.indices(block.shape)[-1] if by_level else np.ones_like(block) for block, by_level in sums]
    starts = np.cumsum([0, *(block.size for block, _ in sums[:-1])])
    return np.concatenate([block for block, _ in sums], axis=None), np.concatenate(weights, axis=None), starts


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
