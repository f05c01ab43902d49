"""Each unit's men and points at the start, after the price of its side's command has been paid in infantrymen."""

import functools
from dataclasses import dataclass, field
from operator import attrgetter
from typing import cast

from sim.engine.identity_cache import by_identity
from sim.engine.scenario import Fielded
from sim.games.napoleon.enums import RANK, Arm
from sim.games.napoleon.rules.formations import size_of
from sim.games.napoleon.scenario.schema import SMALL_COMMAND, STAFF, PlacedUnit, Spec, Unit
from sim.shapes import Point

_ARMS = {arm.name.lower(): arm for arm in Arm}
_size_of = functools.lru_cache(maxsize=4096)(size_of)


@dataclass(slots=True)
class Troop:
    """A fielded unit. `size` is its starting size, which a unit placed in mid-game may already be below."""

    fielded: Fielded
    profile: Unit
    size: int
    men: int
    points_per_man: float
    arm: Arm
    placed: PlacedUnit | None
    footprint: Point = field(init=False)  # `measure` sets it, once the command is paid for

    @property
    def is_marching(self) -> bool:
        return self.placed is not None and self.placed.formation == "march"

    def measure(self) -> None:
        self.footprint = _size_of(self.arm, self.men, float(self.profile.model_size), self.is_marching)


def price_of_command(spec: Spec, side: int) -> float:
    prices = {STAFF: spec.rules.staff_price, SMALL_COMMAND: spec.rules.small_command_price, None: 0.0}
    return prices[spec.side(side).command_unit]


@by_identity  # each check asks again
def fielded_by_side(spec: Spec) -> tuple[list[Fielded], list[Fielded]]:
    sides: tuple[list[Fielded], list[Fielded]] = [], []
    for unit in spec.fielded():
        sides[unit.side].append(unit)
    return sides


def troops_of(spec: Spec, side: int) -> tuple[list[Troop], bool]:
    """A side's units once its command is paid for, and whether it could be paid for in full."""
    troops, price = [], price_of_command(spec, side)
    for unit in fielded_by_side(spec)[side]:
        profile, placed = spec.profile_of(unit), cast("PlacedUnit | None", unit.placed)
        men = (placed and placed.models_left) or profile.models
        if profile.arm == "command":
            points_per_man = price / profile.models
        else:
            points_per_man = _mean_points_per_man(spec) if profile.points is None else profile.points / profile.models
        troops.append(Troop(unit, profile, profile.models, men, points_per_man, _ARMS[profile.arm], placed))
    is_paid = _pay(troops, price)
    for troop in troops:
        troop.measure()
    return troops, is_paid


def armies_of(spec: Spec) -> list[list[Troop]]:
    return [troops_of(spec, side)[0] for side in range(2)]


def _mean_points_per_man(spec: Spec) -> float:
    """The points of a man in a unit that has none: the mean of the fielded men that have some."""
    fielded = (spec.units[unit.type] for unit in spec.fielded())
    priced = [unit for unit in fielded if unit.points is not None and unit.arm != "command"]
    return sum(unit.points or 0 for unit in priced) / sum(unit.models for unit in priced) if priced else 1.0


def _pay(troops: list[Troop], price: float) -> bool:
    """Leave infantrymen behind, to the nearest man: each from the largest unit of the army, which keeps one rank."""
    payers = [t for t in troops if t.arm == Arm.INFANTRY and t.points_per_man and not (t.profile.guard or t.placed)]
    while price > 0 and payers:
        largest = max(payers, key=attrgetter("size"))
        if price < largest.points_per_man / 2:
            return True
        if largest.size <= RANK:
            break
        largest.size = largest.men = largest.size - 1
        price -= largest.points_per_man
    return price <= 0


def shares_per_man(troops: list[Troop]) -> list[float]:
    """What each unit's men count for in a side's losses. In an army with no points at all, every man counts alike."""
    rates = [troop.points_per_man for troop in troops]
    if not any(rates):
        rates = [float(troop.arm != Arm.COMMAND) for troop in troops]
    total = sum(rate * troop.size for rate, troop in zip(rates, troops, strict=True))
    return [rate / total for rate in rates]
