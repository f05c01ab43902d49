"""The types that describe a job, its goal, and the spans and shards that it is split into."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.engine.game import Data
from sim.engine.scenario import Spec
from sim.loading.set_syntax import Override

Counts = NDArray[np.int64]
Mask = NDArray[np.bool_]
Variant = Sequence[Override]

Measure = Literal["full", "digest", "paired", "outcomes"]
"""What a cell's vector holds: all the tallies, their digest, the digests and joint scores of its variants, or just
its three outcomes. Variants that a study generates are measured by outcomes: the worker checks each, and leaves at 0
the outcomes of one that the game refuses."""


class CheckedVariant(list[Override]):
    """A variant with the scenario that it gives, which spares a worker in this process from validating it again."""

    def __init__(self, overrides: Variant, spec: Spec) -> None:
        super().__init__(overrides)
        self.spec = spec

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class Span(NamedTuple):
    """A cell's trials from `first` up to, but not including, `last`."""

    cell: int
    first: int
    last: int


class Rows(NamedTuple):
    """Finished spans, a row of (cell, first, last) each, and their vectors."""

    spans: Counts
    vectors: NDArray[Any]

    @classmethod
    def of(cls, spans: Sequence[tuple[int, int, int]], vectors: Sequence[Counts]) -> "Rows":
        """A single vector is not copied, since a run's can be large."""
        return cls(np.array(spans, np.int64), np.stack(vectors) if len(vectors) > 1 else vectors[0][np.newaxis])

    @property
    def trials(self) -> int:
        return int((self.spans[:, 2] - self.spans[:, 1]).sum())


@dataclass(frozen=True)
class Job:
    game: str
    data: Data
    seed: int
    measure: Measure
    variants: Callable[[int], Sequence[Variant]]
    """The variants that a cell plays on the same dice. Unless the measure is outcomes, each has been checked."""
    starts: Sequence[bytes] = ()
    """If given, the one variant is played on from each of these states of a battle, and they count as the variants."""


@dataclass(frozen=True)
class Goal:
    """When a cell is done: after so many trials, or once its 95% interval is narrow enough."""

    cells: int
    width: int  # of a vector
    trials: int | None
    precision: float | None
    half_width: Callable[[Counts], NDArray[np.float64]]  # from vectors, one a row


class Shard(NamedTuple):
    """Part `number`, from 0, of `total`."""

    number: int
    total: int


WHOLE = Shard(0, 1)
