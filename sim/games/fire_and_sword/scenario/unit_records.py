"""The record of a unit, from its profile and the way that it starts."""

import math
import zlib
from typing import Any, NamedTuple, get_args

from sim.engine.identity_cache import by_tables
from sim.engine.packing import Packer, packer
from sim.engine.scenario import Fielded
from sim.engine.state import NOBODY
from sim.engine.tallies import UnitEntry
from sim.games.fire_and_sword import state
from sim.games.fire_and_sword.ai.unit_power import power_of
from sim.games.fire_and_sword.enums import (
    Arm,
    Modifier,
    MoraleState,
    Obstacles,
    Order,
    Rank,
    WeaponKind,
)
from sim.games.fire_and_sword.rules.constants import DRILL_DIVISORS, FOOT_FLIGHT
from sim.games.fire_and_sword.scenario import schema
from sim.games.fire_and_sword.scenario.schema import SIDEARM, Ability, Band, Spec
from sim.games.fire_and_sword.scenario.troops import Troop
from sim.jit import pack
from sim.tabletop.geometry import length

_COVERS = {"none": 0, "cover": Modifier.COVER, "works": Modifier.WORKS}


class UnitRecord(NamedTuple):
    """What the state takes from a troop, as far as that does not depend on the rest of its side."""

    unit: Packer
    entry: UnitEntry
    is_active: bool  # whether it fights, and is not in flight
    has_wagons: bool


@by_tables("weapons")
def unit_tactics(spec: Spec, unit: schema.Unit, tactics: schema.Tactics) -> bytes:
    ranges = _ranges(spec, unit.weapon)
    return pack(
        state.UnitTactics,
        open_fire=ranges[tactics.open_fire],
        close_to=min(ranges[tactics.close_to], ranges[tactics.open_fire]),
        salvo="salvo" in unit.abilities and tactics.drill in ("best", "salvo"),
        countermarch="countermarch" in unit.abilities and tactics.drill in ("best", "countermarch"),
        caracole="caracole" in unit.abilities and tactics.caracole != "never",
    )


def unit_record(spec: Spec, troop: Troop) -> UnitRecord:
    unit, fielded, radius = troop.unit, troop.fielded, length(troop.size[0] / 2, troop.size[1] / 2)
    values = _profile(spec, unit) | _starting_values(spec, fielded)
    return UnitRecord(
        packer(state.Unit, ("at", "tactics", "number", "colonel", "share"), **values, radius=radius),
        UnitEntry(fielded.side, fielded.id, fielded.type, troop.bases),
        is_active=troop.fights and spec.as_placed(fielded).state != "fleeing",
        has_wagons="wagon" in (troop.arm, spec.arm_of(unit, mounted=True)),
    )


def _starting_values(spec: Spec, fielded: Fielded) -> dict[str, Any]:
    unit, placed = spec.units[fielded.type], spec.as_placed(fielded)
    bases, frontage = spec.bases_at_start(fielded), spec.frontage_at_start(fielded)
    speeds = _speed(spec, unit, False), _speed(spec, unit, True)
    return {
        "is_present": True,
        "side": fielded.side,
        "dice_key": 2 * zlib.crc32(fielded.id.encode("utf-8", "replace")) + fielded.side,
        **dict.fromkeys(("bases", "bases_left", "start_bases"), bases),
        "wounds": bases * unit.wounds,
        "frontage": frontage,
        "ranks": math.ceil(bases / frontage),
        "mounted": placed.mounted,
        "speed": speeds[placed.mounted],
        "speeds": b"".join(speeds),
        "morale_state": MoraleState[placed.state.upper()],
        "order": Order[placed.order.upper()],
        "ammunition": unit.ammunition if placed.ammunition is None else placed.ammunition,
        "foe": NOBODY,
        "turn_flags": pack(state.TurnFlags, target=NOBODY, charged_by=NOBODY),
        "ai": pack(state.AiScratch, objective=NOBODY),
    }


@by_tables("rules", "speeds", "weapons", "obstacles")
def _profile(spec: Spec, unit: schema.Unit) -> dict[str, Any]:
    speed, blade = spec.speeds[unit.speed], spec.weapons[unit.melee_weapon]
    obstacle, is_gun = spec.obstacles.get(unit.obstacles or ""), speed.arm == "gun"
    return {
        **unit.model_dump(include={"skill", "morale", "resistance", "melee", "shots", "impetus"}),
        **{ability: ability in unit.abilities for ability in get_args(Ability)},
        "saddle_shot": spec.has_saddle_shot(unit),
        "power": power_of(spec, unit),
        "is_officer": unit.rank is not None,
        "rank": Rank[(unit.rank or "commander").upper()],
        "fights": spec.fights(unit),
        "full_bases": unit.models,
        "wounds_each": unit.wounds,
        "usual_frontage": unit.frontage,
        "full_ammunition": unit.ammunition,
        "melee_effectiveness": (spec.weapons[SIDEARM] if blade.kind == "lance" else blade).effectiveness,
        "lance_effectiveness": blade.effectiveness,
        **dict.fromkeys(("is_lancer", "has_lance"), blade.kind == "lance"),
        "has_pikes": blade.kind == "pike",
        "mounting_cost": speed.limbering * (speed.towed > 0) if is_gun else int(unit.rides is not None),
        "obstacles": Obstacles.CARRIED if obstacle else Obstacles.NONE,
        "obstacles_cost": obstacle.manoeuvres if obstacle else 0,
        "obstacles_cover": _COVERS[obstacle.cover] if obstacle else 0,
        "turns_about": speed.turns_about,
        "weapon": _weapon(spec, unit.weapon),
    }


@by_tables("speeds")
def _speed(spec: Spec, unit: schema.Unit, mounted: bool) -> bytes:
    speed = spec.speeds[unit.rides if mounted and unit.rides else unit.speed]
    if mounted and speed.arm == "gun":
        speed = speed.model_copy(update={"move": speed.towed})
    is_slow = speed.arm in ("foot", "wagon") and not speed.extra
    return pack(
        state.Speed,
        **speed.model_dump(include={"move", "extra", "march"}),
        arm=Arm[speed.arm.upper()],
        flight=max(FOOT_FLIGHT, speed.move) if is_slow else speed.move + speed.extra,
        manoeuvre_cost=math.ceil(speed.move / DRILL_DIVISORS[unit.drill]),
    )


def _ranges(spec: Spec, weapon: str | None) -> dict[str, float]:
    """The range of each band. A band that the weapon lacks ends where its last one does."""
    given = spec.weapons[weapon].ranges if weapon else [0.0]
    return dict(zip(get_args(Band), [*given, given[-1], given[-1]], strict=False))


def _weapon(spec: Spec, name: str | None) -> bytes:
    if name is None:
        return pack(state.Weapon, number=NOBODY)
    weapon = spec.weapons[name]
    number, kind = list(spec.weapons).index(name), WeaponKind[weapon.kind.upper()]
    return pack(state.Weapon, number=number, kind=kind, effectiveness=weapon.effectiveness, **_ranges(spec, name))
