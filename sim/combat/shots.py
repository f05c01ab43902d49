"""The use of a weapon, reduced to chances. Equal shots share their distributions."""

import functools
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sim.dice.exact import Chances

Amounts = tuple[tuple[int, float], ...]
"""Whole numbers from 0, lowest first, each with its chance."""

ONCE: Amounts = ((1, 1.0),)
NEVER: Amounts = ((0, 1.0),)


class Roll(NamedTuple):
    """What one step does to one die: the chances that it stops, goes on, or goes on as a critical."""

    stops: float
    goes_on: float
    critical: float = 0.0
    extra: int = 0
    skips: int = 0


NOT_ROLLED = Roll(0.0, 1.0)


class Line(NamedTuple):
    """One kind of damage: how much it is each time, and the rolls that each point of it then faces."""

    each: Amounts
    rolls: tuple[Roll, ...]
    spill: bool
    reported: bool = True  # whether odds count it as damage; it removes wounds either way

    @property
    def most(self) -> int:
        return self.each[-1][0]

    @property
    def can_hurt(self) -> bool:
        return self.most > 0 and all(roll.goes_on for roll in self.rolls)

    @property
    def can_waste(self) -> bool:
        """Whether damage can be lost on a model, which makes it matter how hurt that model already is."""
        return not self.spill and self.most > 1


class StepMeans(NamedTuple):
    """What a step does in one pool, on average."""

    name: str
    counts: dict[str, float]  # by "dice", "passed", "critical", "failed" and the names of its scores
    needs: frozenset[float]  # the thresholds that its dice can face
    is_rolled: bool
    rerolls: bool


class PoolMeans(NamedTuple):
    """For the workings of `sim odds`."""

    attacks: Amounts  # of a model, or of the whole pool if that is larger than an attack
    steps: tuple[StepMeans, ...]
    lines: tuple[tuple[int, float, Line], ...]  # for each line that can hurt: its place in the rules, and its times


@dataclass(frozen=True)
class Pool:
    """What comes of dice that go through the steps together: the chance of each tuple of the lines' times."""

    shape: tuple[int, ...]
    data: bytes
    most_dice: int
    means: PoolMeans = field(compare=False)

    @functools.cached_property
    def times(self) -> Chances:
        """It has an axis for each line."""
        return np.frombuffer(self.data).reshape(self.shape)


class Shot(NamedTuple):
    """One model's use of one weapon. Each attack is a die that goes alone through `rolls`, or else is a `pool`.

    A pool of a whole weapon or unit is one attack by one model.
    """

    attacks: Amounts
    rolls: tuple[Roll, ...]
    lines: tuple[Line, ...]
    pool: Pool | None = None

    @property
    def most_dice(self) -> int:
        """The most dice that a model can come to roll in one step, extras included."""
        if self.pool:
            return self.attacks[-1][0] * self.pool.most_dice
        most = [1] * (len(self.rolls) + 1)  # for a die that enters each step
        for index, roll in reversed(list(enumerate(self.rolls))):
            skipped_to = min(index + 1 + roll.skips, len(self.rolls))
            most[index] = max(most[index + 1], most[skipped_to] + roll.extra * most[index + 1])
        return self.attacks[-1][0] * most[0]

    @property
    def most_damage(self) -> int:
        """Of a model."""
        if not self.pool:
            return self.most_dice * self.lines[0].most
        each = ((length - 1) * line.most for length, line in zip(self.pool.shape, self.lines, strict=True))
        return self.attacks[-1][0] * sum(each)

    @property
    def can_waste(self) -> bool:
        return any(line.can_waste for line in self.lines)

    @property
    def can_hurt(self) -> bool:
        if not (self.attacks[-1][0] and any(line.can_hurt for line in self.lines)):
            return False
        reached = {0}  # the steps that a die can come to
        for index, roll in enumerate(self.rolls):
            if index in reached:
                if roll.goes_on or roll.extra:
                    reached.add(index + 1)
                if roll.critical:
                    reached.add(index + 1 + roll.skips)
        return max(reached) >= len(self.rolls)


Volley = tuple[tuple[Shot, int], ...]
"""One unit's attack: each weapon that it uses, in order, with the number of models that use it."""
