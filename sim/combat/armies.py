"""What the games that use these dice have in common about their sides: points, conditions, initiative and dice keys."""

import functools
import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

from sim.combat.schema import Spec
from sim.engine.scenario import Fielded
from sim.errors import KeyPath


def points_of(spec: Spec, name: str, units: Iterable[Fielded]) -> float:
    """A unit with no points is valued by its wounds, at the mean rate of the fielded `units` that have some."""
    unit = spec.units[name]
    if unit.points is not None:
        return unit.points
    fielded = [spec.units[other.type] for other in units]
    wounds = sum(other.models * other.wounds for other in fielded if other.points is not None)
    rate = sum(other.points or 0 for other in fielded) / wounds if wounds else 1.0
    return rate * unit.models * unit.wounds


def given_conditions(sides: Mapping[str, Any]) -> dict[KeyPath, list[str]]:
    """The `conditions` of the sides and of their placed units, by their places in the file."""
    given: dict[KeyPath, list[str]] = {}
    for name, side in sides.items():
        given["sides", name, "conditions"] = side.conditions
        given |= {("sides", name, "units", key, "conditions"): unit.conditions for key, unit in side.units.items()}
    return given


def roll_off_chance(sides: int, lead: int) -> float:
    """The chance that a die with `lead` added beats another of as many sides, ties being rolled again."""
    ways = {margin + lead: sides - abs(margin) for margin in range(1 - sides, sides)}
    ways.pop(0, None)
    return sum(count for margin, count in ways.items() if margin > 0) / sum(ways.values())


@functools.lru_cache(maxsize=4096)
def dice_key(side: int, unit_id: str) -> int:
    """Its low 16 bits are free for the turn and the purpose, and it is never 0, which the initiative uses."""
    digest = hashlib.sha256(f"{side}/{unit_id}".encode()).digest()
    return (int.from_bytes(digest[:6]) >> 2 | 1) << 16
