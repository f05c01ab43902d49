"""Each unit's men and points at the start, after the price of its side's command has been paid in infantrymen."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import cast

from sim.engine.fielding import Troops
from sim.engine.identity_cache import by_tables
from sim.engine.scenario import Fielded
from sim.games.napoleon.enums import RANK, Arm
from sim.games.napoleon.rules.formations import size_of
from sim.games.napoleon.scenario.schema import SMALL_COMMAND, STAFF, PlacedUnit, Spec, Unit, fielded_command
from sim.shapes import Point


@dataclass(slots=True, eq=False)
class Troop:
    """A fielded unit. `size` is its starting size, which a unit placed in mid-game may already be below.

    Pairings share their troops, and cache by them, so none may be changed.
    """

    fielded: Fielded
    profile: Unit
    size: int
    men: int
    points_per_man: float
    arm: Arm
    placed: PlacedUnit | None
    footprint: Point = field(init=False)

    def __post_init__(self) -> None:
        self.footprint = size_of(self.arm, self.men, float(self.profile.model_size), self.is_marching)

    @property
    def is_marching(self) -> bool:
        return self.placed is not None and self.placed.formation == "march"


_changed = functools.lru_cache(maxsize=4096)(replace)


def price_of_command(spec: Spec, kind: str | None) -> float:
    return {STAFF: spec.rules.staff_price, SMALL_COMMAND: spec.rules.small_command_price, None: 0.0}[kind]


def paid_armies(spec: Spec, known: Troops[Troop] | None = None) -> list[tuple[list[Troop], bool]]:
    """By side: its units once its command is paid for, and whether it could be paid for in full."""
    armies, paid, surplus = (known or Troops()).of(spec, functools.partial(_troop, spec)), [], spec.surplus_guards()
    for index, (side, troops) in enumerate(zip(spec.sides.values(), armies, strict=True)):
        for place, troop in enumerate(troops):
            if surplus and troop.fielded in surplus:
                troop = troops[place] = _as_ordinary_infantry(troop)
            if troop.profile.points is None:
                troops[place] = _changed(troop, points_per_man=_mean_points_per_man(spec))
        if kind := side.command_unit:
            troops.append(_command(spec, index, kind, side.command_position))
        paid.append((troops, _pay(troops, price_of_command(spec, kind))))
    return paid


def armies_of(spec: Spec) -> list[list[Troop]]:
    return [troops for troops, _ in paid_armies(spec)]


def _troop(spec: Spec, unit: Fielded) -> Troop:
    profile, placed = spec.units[unit.type], cast("PlacedUnit | None", unit.placed)
    men, points = (placed and placed.models_left) or profile.models, profile.points or 0.0
    return Troop(unit, profile, profile.models, men, points / profile.models, Arm[profile.arm.upper()], placed)


@by_tables("rules", "units")
def _command(spec: Spec, side: int, kind: str, position: Point | None) -> Troop:
    troop = _troop(spec, fielded_command(side, kind, position))
    return replace(troop, points_per_man=price_of_command(spec, kind) / troop.size)


@functools.lru_cache(maxsize=64)
def _as_ordinary_infantry(guard: Troop) -> Troop:
    return replace(guard, profile=guard.profile.model_copy(update={"guard": False}))


def _mean_points_per_man(spec: Spec) -> float:
    """The points of a man in a unit that has none: the mean of the fielded men that have some."""
    fielded = (spec.units[unit.type] for unit in spec.fielded())
    priced = [unit for unit in fielded if unit.points is not None and unit.arm != "command"]
    return sum(unit.points or 0 for unit in priced) / sum(unit.models for unit in priced) if priced else 1.0


def _pay(troops: list[Troop], price: float) -> bool:
    """Leave infantrymen behind, to the nearest man: each from the largest unit of the army, which keeps one rank."""
    sizes = {place: troop.size for place, troop in enumerate(troops) if price and _can_pay(troop)}
    while price > 0 and sizes:
        largest = max(sizes, key=sizes.__getitem__)
        if price < troops[largest].points_per_man / 2:
            price = 0.0
        elif sizes[largest] > RANK:
            sizes[largest] -= 1
            price -= troops[largest].points_per_man
        else:
            break
    for place, size in sizes.items():
        troops[place] = _changed(troops[place], size=size, men=size)
    return price <= 0


def _can_pay(troop: Troop) -> bool:
    return troop.arm == Arm.INFANTRY and troop.points_per_man > 0 and not (troop.profile.guard or troop.placed)


def shares_per_man(troops: Sequence[Troop]) -> list[float]:
    """What each unit's men count for in a side's losses. In an army with no points at all, every man counts alike."""
    rates = [troop.points_per_man for troop in troops]
    if not any(rates):
        rates = [float(troop.arm != Arm.COMMAND) for troop in troops]
    total = sum([rate * troop.size for rate, troop in zip(rates, troops, strict=True)])
    return [rate / total for rate in rates]
