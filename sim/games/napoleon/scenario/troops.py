"""Army lists: what a command and its guards require, and each unit's men and worth as it takes the field."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sim.engine.game import Data
from sim.engine.scenario import Army, Fielded
from sim.games.napoleon.enums import MOST_GUARDS, RANK, Arm
from sim.games.napoleon.rules.profiles import size_of
from sim.games.napoleon.scenario.schema import SMALL_COMMAND, STAFF, Command, PlacedUnit, Spec, Unit
from sim.shapes import Point
from sim.words import counted

_LEAST_MEN = {"infantry": 20, "cavalry": 7, "artillery": 1}
_REQUIRED = {
    STAFF: {"infantry": 3, "cavalry": 3, "artillery": 3},
    SMALL_COMMAND: {"infantry": 2, "cavalry": 2, "artillery": 1},
}


@dataclass
class Troop:
    """A fielded unit. `size` is its starting size, which a unit placed in mid-game may already be below."""

    fielded: Fielded
    profile: Unit
    size: int
    men: int
    points_a_man: float

    @property
    def arm(self) -> Arm:
        return Arm[self.profile.arm.upper()]

    @property
    def placed(self) -> PlacedUnit | None:
        return self.fielded.placed if isinstance(self.fielded.placed, PlacedUnit) else None

    @property
    def is_marching(self) -> bool:
        return self.placed is not None and self.placed.formation == "march"

    @property
    def footprint(self) -> Point:
        return size_of(self.arm, self.men, float(self.profile.model_size), self.is_marching)


def lacks(command_unit: str, units: Iterable[Unit]) -> Iterator[str]:
    """What an army is short of for a command unit. Guards do not count as its infantry."""
    arms: list[str] = [unit.arm for unit in units if not unit.guard and unit.models >= _LEAST_MEN.get(unit.arm, 0)]
    for arm, needed in _REQUIRED[command_unit].items():
        if (found := arms.count(arm)) < needed:
            noun, size = ("gun", "") if arm == "artillery" else (f"{arm} unit", f" of {_LEAST_MEN[arm]} or more")
            yield f"{counted(needed - found, f'more {noun}')}{size} (it has {found} of {needed})"


def guards_allowed(has_command: bool, units: Iterable[Unit]) -> int:
    """Each guard needs a command unit or a gun of its own to protect."""
    return min(MOST_GUARDS, has_command + sum(unit.arm == "artillery" for unit in units))


def muster(spec: Spec, side: int, army: Army) -> Data | None:
    """A side's keys for a generated army, under the best command up to its own for which the army qualifies."""
    units, own = [spec.units[name] for name, count in army.items() for _ in range(count)], spec.side(side).command
    command: Command = "none"
    if own == "staff" and not any(lacks(STAFF, units)):
        command = own
    elif own != "none" and not any(lacks(SMALL_COMMAND, units)):
        command = "double_actions" if own == "staff" else own
    if sum(unit.guard for unit in units) > guards_allowed(command != "none", units):
        return None
    return {"army": army, "units": {}, "command": command}


def price_of_command(spec: Spec, side: int) -> float:
    prices = {STAFF: spec.rules.staff_price, SMALL_COMMAND: spec.rules.small_command_price, None: 0.0}
    return prices[spec.side(side).command_unit]


def troops_of(spec: Spec, side: int) -> tuple[list[Troop], bool]:
    """A side's units once its command is paid for, and whether it could be paid for in full."""
    troops, rate = [], _usual_rate(spec)
    for unit in (unit for unit in spec.fielded() if unit.side == side):
        profile = spec.units[unit.type]
        men = (unit.placed and unit.placed.models_left) or profile.models
        points_a_man = rate if profile.points is None else profile.points / profile.models
        if profile.arm == "command":
            points_a_man = price_of_command(spec, side) / profile.models
        troops.append(Troop(unit, profile, profile.models, men, points_a_man))
    return troops, _pay(troops, price_of_command(spec, side))


def _usual_rate(spec: Spec) -> float:
    """The points of a man in a unit that has none: the mean of the fielded men that have some."""
    fielded = (spec.units[unit.type] for unit in spec.fielded())
    priced = [unit for unit in fielded if unit.points is not None and unit.arm != "command"]
    return sum(unit.points or 0 for unit in priced) / sum(unit.models for unit in priced) if priced else 1.0


def _pay(troops: list[Troop], price: float) -> bool:
    """Leave infantrymen behind, to the nearest man: each from the largest unit of the army, which keeps one rank."""
    payers = [t for t in troops if t.arm == Arm.INFANTRY and t.points_a_man and not (t.profile.guard or t.placed)]
    while price > 0 and payers:
        largest = max(payers, key=lambda troop: troop.size)
        if price < largest.points_a_man / 2:
            return True
        if largest.size <= RANK:
            break
        largest.size = largest.men = largest.size - 1
        price -= largest.points_a_man
    return price <= 0


def shares_a_man(troops: list[Troop]) -> list[float]:
    """What each unit's men count for in a side's losses. In an army with no points at all, every man counts alike."""
    rates = [troop.points_a_man for troop in troops]
    if not any(rates):
        rates = [float(troop.arm != Arm.COMMAND) for troop in troops]
    total = sum(rate * troop.size for rate, troop in zip(rates, troops, strict=True))
    return [rate / total for rate in rates]
