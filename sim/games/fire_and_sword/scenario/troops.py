"""The units of each side as they take the field, and the officers among them."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from sim.engine.fielding import Troops
from sim.engine.identity_cache import by_identity
from sim.engine.scenario import Fielded
from sim.games.fire_and_sword.enums import Rank
from sim.games.fire_and_sword.scenario.schema import Spec, Unit
from sim.shapes import Point


@dataclass(frozen=True, slots=True, eq=False)
class Troop:
    """A fielded unit. Pairings share their troops, and cache by them."""

    fielded: Fielded
    id: str
    unit: Unit
    arm: str
    fights: bool
    bases: int
    size: Point  # its width and depth


Armies = Sequence[list[Troop]]


@by_identity  # validation and set-up both ask
def armies_of(spec: Spec) -> Armies:
    return fielded_armies(spec, Troops())


def fielded_armies(spec: Spec, known: Troops[Troop]) -> Armies:
    return known.of(spec, functools.partial(_troop, spec))


def _troop(spec: Spec, fielded: Fielded) -> Troop:
    unit, bases, frontage = spec.units[fielded.type], spec.bases_at_start(fielded), spec.frontage_at_start(fielded)
    size = frontage * spec.rules.base_size, math.ceil(bases / frontage) * spec.rules.base_size
    return Troop(fielded, fielded.id, unit, spec.arm_of(unit), spec.fights(unit), bases, size)


def officers_among(troops: list[Troop]) -> list[Troop]:
    """By rank and then by order points. The first is the commander-in-chief."""
    return sorted((troop for troop in troops if troop.unit.rank), key=_seniority)


def _seniority(officer: Troop) -> tuple[int, int]:
    return Rank[(officer.unit.rank or "").upper()], -officer.unit.order_points


def officers_of(spec: Spec, side: int) -> list[Fielded]:
    return [officer.fielded for officer in officers_among(armies_of(spec)[side])]
