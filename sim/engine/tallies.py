"""What is counted over a run: one flat array of integers, and the names of its parts.

Tallies add up, so any split of the trials gives the same array, whose length does not depend on
how many there are. The kernels that write it are in `recording`.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.shapes import Picture, Point, points

DRAWN = 2  # outcomes are 0 and 1 for the side that won, and this
MAX_SERIES = 12


class Fate(IntEnum):
    """How a unit ends a battle."""

    SURVIVED = 0
    DESTROYED = 1
    FLED = 2
    WITHDRAWN = 3


# A unit's columns: two sums, then for each fate how often it came, then the models left when it did.
KILLS, LOSSES, FATES = 0, 1, 2
MODELS_LEFT = FATES + len(Fate)
UNIT_COLUMNS = MODELS_LEFT + len(Fate)

# A battle's lost points are a share of the army's. It is summed in fixed point, and rounded before it is squared.
SHARE_BITS, SQUARED_SHARE_BITS = 40, 11

CASUALTIES, SURVIVORS = 0, 1  # every game's first two series


class Series(NamedTuple):
    """A whole number from 0 to `most` that each side has at every moment, such as its casualties."""

    name: str
    label: str
    most: int


class UnitEntry(NamedTuple):
    side: int
    id: str
    type: str
    models: int


class Place(NamedTuple):
    name: str
    corners: tuple[Point, ...]


class Ground(NamedTuple):
    """Counters that are kept for each place on the field, and the picture that a map of them is drawn on."""

    counters: tuple[str, ...]
    places: tuple[Place, ...]
    backdrop: Picture

    def as_json(self) -> dict[str, Any]:
        return {"counters": self.counters, "places": dict(self.places), "backdrop": self.backdrop.as_json()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Ground":
        places = tuple(Place(name, points(corners)) for name, corners in stored["places"].items())
        return cls(tuple(stored["counters"]), places, Picture.from_json(stored["backdrop"]))


def names_of(members: type[IntEnum]) -> tuple[str, ...]:
    """What results call a game's endings or counters."""
    return tuple(member.name.lower() for member in members)


def standard_series(units: tuple[UnitEntry, ...], piece: str = "Models") -> tuple[Series, Series]:
    """The two series that every game begins with."""
    models = [0, 0]
    for unit in units:
        models[unit.side] += unit.models
    most = max(models)
    return Series("casualties", f"{piece} lost", most), Series("survivors", f"{piece} still fighting", most)


@dataclass(frozen=True)
class Schema:
    """What a scenario's battles count. Kernels refer to each entry by its place in its tuple."""

    sides: tuple[str, str]
    first_turn: int
    last_turn: int
    endings: tuple[str, ...]
    counters: tuple[str, ...]
    series: tuple[Series, ...]
    units: tuple[UnitEntry, ...]
    score_series: int | None = None  # in a game that keeps score, the series that holds it
    ground: Ground | None = None

    def name_of(self, unit: int) -> str:
        """A unit as a log names it, or nothing for an index below 0."""
        return f"{self.sides[self.units[unit].side]} {self.units[unit].id}" if unit >= 0 else ""

    def as_json(self) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in self.__dataclass_fields__}
        plain["ground"] = self.ground and self.ground.as_json()
        return plain | {name: [item._asdict() for item in plain[name]] for name in ("series", "units")}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Schema":
        fields: dict[str, Any] = stored | {name: tuple(stored[name]) for name in ("sides", "endings", "counters")}
        fields["series"] = tuple(Series(**item) for item in stored["series"])
        fields["units"] = tuple(UnitEntry(**item) for item in stored["units"])
        fields["ground"] = stored.get("ground") and Ground.from_json(stored["ground"])
        return cls(**fields)

    @cached_property
    def parts(self) -> dict[str, tuple[int, tuple[int, ...]]]:
        """Where each part of the array begins, and its shape."""
        scores = 0 if self.score_series is None else self.series[self.score_series].most + 1
        places = (len(self.ground.counters), 2, len(self.ground.places)) if self.ground else (0, 2, 0)
        sizes = self.last_turn + 1, len(self.endings), len(self.counters), len(self.units), scores
        return _parts(*sizes, places, tuple([series.most for series in self.series]))

    @cached_property
    def length(self) -> int:
        start, shape = next(reversed(self.parts.values()))
        return start + prod(shape)


@lru_cache(maxsize=4096)
def _parts(
    turns: int, endings: int, counters: int, units: int, scores: int, places: tuple[int, ...], mosts: tuple[int, ...]
) -> dict[str, tuple[int, tuple[int, ...]]]:
    shapes: dict[str, tuple[int, ...]] = {
        "results": (3, endings, turns),
        "counters": (counters, 2),
        "units": (units, UNIT_COLUMNS),
        "scores": (3, scores, scores),
        "places": places,
    }
    for index, most in enumerate(mosts):
        shapes[f"changes {index}"] = (2, turns, most + 1)
        shapes[f"finals {index}"] = (2, 3, most + 1)
    # These come last, since stored tallies may end before them. They are then read as zeros, from no battles.
    shapes |= {"squares": (5,), "unit squares": (units, 2), "counter products": (counters, 3)}
    parts, start = {}, 0
    for name, shape in shapes.items():
        parts[name] = start, shape
        start += prod(shape)
    return parts


@dataclass(frozen=True)
class Tallies:
    """Named views of the array. It holds counts for a run, and chances for an exact solution."""

    schema: Schema
    flat: NDArray[Any]

    def _part(self, name: str) -> NDArray[Any]:
        start, shape = self.schema.parts[name]
        return self.flat[start : start + prod(shape)].reshape(shape)

    @property
    def results(self) -> NDArray[Any]:
        """Battles by outcome, ending and last turn."""
        return self._part("results")

    @property
    def outcomes(self) -> NDArray[Any]:
        outcomes: NDArray[Any] = self.results.sum(axis=(1, 2))
        return outcomes

    @property
    def counters(self) -> NDArray[Any]:
        """Events by counter and side."""
        return self._part("counters")

    @property
    def units(self) -> NDArray[Any]:
        """Sums by unit and column."""
        return self._part("units")

    @property
    def scores(self) -> NDArray[Any]:
        """Battles by outcome, the first side's final score and the second's."""
        return self._part("scores")

    @property
    def places(self) -> NDArray[Any]:
        """Events by the ground's counter, side and place."""
        return self._part("places")

    @property
    def squared_battles(self) -> Any:
        """How many battles the sums of squares cover. They give a variance only if that is all of them."""
        return self._part("squares")[0]

    @property
    def lost_shares(self) -> NDArray[Any]:
        """By side: the sum over battles of the share of its points that it lost, and the sum of squares."""
        return self._part("squares")[1:].reshape(2, 2)

    @property
    def unit_squares(self) -> NDArray[Any]:
        """By unit: the sums of squares of a battle's kills and of its losses."""
        return self._part("unit squares")

    @property
    def counter_products(self) -> NDArray[Any]:
        """By counter: each side's sum of squares, and the sum of the products of the two sides' counts."""
        return self._part("counter products")

    def changes(self, series: int) -> NDArray[Any]:
        """By side, turn and level: the battles that came to that level in the turn, less those that left it.

        Storing changes lets a finished battle keep its last level without further work.
        """
        return self._part(f"changes {series}")

    def levels(self, series: int) -> NDArray[Any]:
        """Battles by side, turn, and the level at the end of that turn. Turn 0 is the start."""
        levels = np.cumsum(self.changes(series), axis=1)
        levels[:, :, 0] += self.results.sum()
        return levels

    def finals(self, series: int) -> NDArray[Any]:
        """Battles by side, outcome, and the level at which they ended."""
        return self._part(f"finals {series}")
