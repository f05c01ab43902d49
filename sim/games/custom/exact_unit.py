"""One unit's part in the exact solution: its moves, attacks and morale, as arrays by wounds left."""

import functools
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from sim.combat import damage
from sim.combat.morale import flight_chances
from sim.combat.range_bands import EPSILON, UNLIMITED, ticks
from sim.combat.shots import Volley
from sim.dice import exact
from sim.games.custom.ai.weights import TIE_RATIO
from sim.games.custom.scenario.forces import Forces

Matrix = NDArray[np.float64]
Result = TypeVar("Result")


class ExactUnit:
    def __init__(self, forces: Forces, side: int) -> None:
        spec, fielded = forces.spec, forces.units[side]
        self.side, self.profile, self.start = side, spec.units[fielded.type], spec.models_at_start(fielded)
        self.start_wounds = spec.wounds_at_start(fielded)
        self.models = -(-np.arange(self.start * self.profile.wounds + 1) // self.profile.wounds)
        self.grid = forces.grid(spec, forces.kinds[side], forces.kinds[1 - side])
        self.move = ticks(self.profile.move) if forces.moving and forces.may_move(forces.kinds[side]) else 0
        self.stance = forces.sides[side].tactics.stance
        self.ratio_to_close = TIE_RATIO + forces.sides[side].weights.gain_to_close
        flight = flight_chances(spec, fielded.type)
        self.flight = np.full((self.profile.models + 1,) * 2, np.nan) if flight is None else flight

    def wounds_with(self, models: int) -> slice:
        """The wounds left that amount to so many models."""
        return slice((models - 1) * self.profile.wounds + 1, models * self.profile.wounds + 1)

    def band(self, gap: float) -> int:
        return next(index for index, band in enumerate(self.grid.bands) if int(gap + 0.5) <= band.far)

    def stops_at(self, enemy: "ExactUnit") -> NDArray[np.int64]:
        """The range that it closes to, by its own wounds left and the enemy's."""
        stops = np.full((len(self.models), len(enemy.models)), 0 if self.stance == "advance" else UNLIMITED)
        if not self.move or self.stance != "best_range":
            return stops
        most, wounds = np.zeros(stops.shape), enemy.profile.wounds
        for band in reversed(range(len(self.grid.bands))):
            means = np.zeros(stops.shape)
            for models in range(1, self.start + 1):
                for targets in range(1, enemy.start + 1):
                    volleys = self._volleys(band, False, models, targets)
                    by_hurt = _by_hurt([damage.mean_damage(volley, wounds) for volley in volleys], wounds)
                    means[self.wounds_with(models), enemy.wounds_with(targets)] = by_hurt[::-1]
            better = means > most * self.ratio_to_close
            stops[better], most[better] = self.grid.bands[band].far, means[better]
        return stops

    def strike(self, band: int, moved: bool, models: int, targets: int) -> tuple[Matrix, slice]:
        """Its attack on so many models: from each of their states (rows), to each of a slice of wounds left."""
        matchup = self.grid.matchup
        return _strike(self._volleys(band, moved, models, targets), matchup.targets, matchup.wounds, targets)

    def _volleys(self, band: int, moved: bool, models: int, targets: int) -> tuple[Volley, ...]:
        """By the wounds that the first target has lost; or one for all, if no rule reads that."""
        return tuple(self.grid.volley(band, moved, models, targets, hurt) for hurt in range(self.grid.shape[3]))

    def flight_after(self, models: int, wounds_left: slice) -> Matrix:
        """The chance that it flees, having begun the turn with so many models. NaN where it does not test."""
        left = self.models[wounds_left]
        return self.flight[left, models - left]


def _by_hurt(of_volleys: Sequence[Sequence[Result]], wounds: int) -> list[Result]:
    """Each volley's result for the state in which it is fired. Where a sequence has one entry, that is for all."""
    of_states = (of_volleys[hurt % len(of_volleys)] for hurt in range(wounds))
    return [results[hurt % len(results)] for hurt, results in enumerate(of_states)]


@functools.lru_cache(maxsize=4096)
def _strike(volleys: tuple[Volley, ...], full: int, wounds: int, targets: int) -> tuple[Matrix, slice]:
    by_hurt = _by_hurt([damage.wounds_removed(volley, full, wounds) for volley in volleys], wounds)
    most = targets * wounds
    least = max(most - (wounds - 1) - (max(map(len, by_hurt)) - 1), 0)
    matrix = np.zeros((wounds, most + 1 - least))
    for hurt in range(wounds):
        removed = exact.capped(by_hurt[hurt], most - hurt)
        end = most - hurt + 1 - least
        matrix[wounds - 1 - hurt, end - len(removed) : end] = removed[::-1]
    return matrix, slice(least, most + 1)


def close_in(gap: float, moves: tuple[int, int], stops: tuple[int, int]) -> tuple[float, tuple[bool, bool]]:
    """The range after both have moved, and whether each did. See `rules.movement` for the rule."""

    def closing() -> list[int]:
        return [side for side in range(2) if moves[side] and gap >= stops[side] + 2 * EPSILON]

    moved, time_left = closing(), 1.0
    while time_left > 0 and (sides := closing()):
        speed = sum(moves[side] for side in sides)
        time = min(time_left, (gap - max(stops[side] for side in sides)) / speed)
        gap, time_left = gap - speed * time, time_left - time
    return round(gap, 3), (0 in moved, 1 in moved)
