"""Builds the starting state of a battle from a valid scenario."""

import math
import zlib
from typing import Any, get_args

import numpy as np

from sim.dice.tables import Shelf
from sim.engine.identity_cache import by_identity, by_tables
from sim.engine.match import Match
from sim.engine.scenario import Fielded
from sim.engine.state import NOBODY
from sim.engine.tallies import Schema, Series, UnitEntry, names_of, standard_series
from sim.engine.weights import packed_weights
from sim.games.fire_and_sword import state
from sim.games.fire_and_sword.ai.set_ups import SetUp, set_ups
from sim.games.fire_and_sword.ai.unit_power import power_of
from sim.games.fire_and_sword.enums import (
    VICTORY_POINTS,
    Arm,
    Counter,
    Ending,
    Modifier,
    MoraleState,
    Obstacles,
    Order,
    Rank,
    WeaponKind,
)
from sim.games.fire_and_sword.rules.constants import DRILL_DIVISORS, FOOT_FLIGHT
from sim.games.fire_and_sword.rules.rolls import dice_tables
from sim.games.fire_and_sword.scenario import schema
from sim.games.fire_and_sword.scenario.deployment import colonel_of, officers_of
from sim.games.fire_and_sword.scenario.position import POSITION_KEYS, apply_position
from sim.games.fire_and_sword.scenario.schema import DEFAULT_ORDER_POINTS, SIDEARM, Ability, Band, Spec
from sim.games.fire_and_sword.state import ALL_UNITS, Battle
from sim.games.fire_and_sword.turn import play_trials
from sim.jit import as_numpy, dtype_of, fill, new, pack
from sim.tabletop.blocks import Block
from sim.tabletop.geometry import length, packed_footprint
from sim.tabletop.set_up_draw import set_up_table
from sim.tabletop.terrain import TerrainMap, area_set, packed_terrain
from sim.tabletop.unit_index import packed_unit_index

_COVERS = {"none": 0, "cover": Modifier.COVER, "works": Modifier.WORKS}


def prepare(spec: Spec) -> Match[Battle]:
    start, choices, shelf = new(Battle), set_ups(spec), Shelf()
    shelf.put(dice_tables(), "dice")  # the rolls look for them at the start
    placed = [(unit, choices[unit.side][0][unit.id]) for unit in spec.fielded()]
    sides, units = zip(*(_side(spec, side, placed, choices[side], shelf) for side in range(2)), strict=True)
    fill(start, "settings", _settings(spec, len(placed)))
    fill(start, "sides", b"".join(sides))
    fill(start, "objectives", b"".join(_objective(spec, objective) for objective in spec.objectives.values()))
    fill(start, "terrain", packed_terrain(spec.table, spec.terrain))
    fill(start, "unit_index", packed_unit_index([block for _, block in placed]))
    active = [spec.fights(spec.units[unit.type]) and spec.as_placed(unit).state != "fleeing" for unit, _ in placed]
    fill(start, "active_fighters", np.array(active, np.float32).tobytes())
    fill(start, "units", b"".join(units))
    fill(start, "weights", weights := packed_weights(spec))
    fixed = dtype_of(TerrainMap).itemsize + len(weights)
    unused = (ALL_UNITS - len(placed)) * dtype_of(state.Unit).itemsize
    apply_position(spec, as_numpy(start)[0])
    return Match(play_trials, spec, _schema(spec), start, shelf.words(), unused, fixed)


def _schema(spec: Spec) -> Schema:
    units = tuple(UnitEntry(unit.side, unit.id, unit.type, spec.bases_at_start(unit)) for unit in spec.fielded())
    most = spec.rules.loss_points + sum(objective.victory_points for objective in spec.objectives.values())
    most += max(side.starting_points for side in spec.sides.values())
    series = *standard_series(units, "Bases"), Series("victory_points", "Victory points", most)
    endings, counters, rules = names_of(Ending), names_of(Counter), spec.rules
    return Schema(spec.side_names, rules.start_turn, rules.turns, endings, counters, series, units, VICTORY_POINTS)


def _settings(spec: Spec, unit_count: int) -> bytes:
    rules, table, terrain = spec.rules, spec.table, spec.terrain
    return pack(
        state.Settings,
        **rules.model_dump(
            exclude={"turns", "start_turn", "bid_from", "first_move", "saddle_shot", "deployment_depth", *POSITION_KEYS}
        ),
        first_turn=rules.start_turn,
        last_turn=rules.turns,
        unit_count=unit_count,
        objective_count=len(spec.objectives),
        bids_leftovers=rules.bid_from == "leftovers",
        winner_chooses=rules.first_move == "choice",
        works=area_set(table, terrain, lambda kind: kind.cover == "works"),
        smoke=area_set(table, terrain, lambda kind: kind.poor_visibility),
        heights=np.array([terrain[area.type].height for area in table.areas.values()], np.float64).tobytes(),
    )


def _objective(spec: Spec, objective: schema.Objective) -> bytes:
    x, y = spec.table.centred(objective.position)
    return pack(state.Objective, x=x, y=y, radius=objective.radius, victory_points=objective.victory_points)


def _colonels(spec: Spec, units: list[Fielded], officers: list[str], set_up: SetUp) -> list[int]:
    """For each unit, its colonel's index among the officers."""
    colonels = sorted((unit.id for unit in units if spec.units[unit.type].rank == "colonel"), key=officers.index)
    names = (colonel_of(spec, unit, colonels, set_up) if colonels else None for unit in units)
    return [officers.index(name) if name else NOBODY for name in names]


def _side(
    spec: Spec, side: int, placed: list[tuple[Fielded, Block]], choices: list[SetUp], shelf: Shelf
) -> tuple[bytes, bytes]:
    """The packed records of a side and of its units."""
    given = spec.sides[spec.side_names[side]]
    ours = [(number, unit, block) for number, (unit, block) in enumerate(placed) if unit.side == side]
    numbers, fielded = {unit.id: number for number, unit, _ in ours}, [unit for _, unit, _ in ours]
    officers = {unit.id: spec.units[unit.type] for unit in officers_of(spec, side)}
    colonels = [_colonels(spec, fielded, list(officers), set_up) for set_up in choices]
    table = set_up_table([[set_up[unit.id] for unit in fielded] for set_up in choices])
    units = []
    for (number, unit, block), share, colonel in zip(ours, _shares(spec, fielded), colonels[0], strict=True):
        values = _profile(spec, spec.units[unit.type]) | _starting_values(spec, unit, block)
        values["tactics"] = _unit_tactics(spec, spec.units[unit.type], given.tactics)
        units.append(pack(state.Unit, **values, number=number, colonel=colonel, share=share))
    unseen = DEFAULT_ORDER_POINTS if given.order_points is None else given.order_points
    records = [
        pack(state.Officer, unit=numbers[name], rank=Rank[(officer.rank or "").upper()], rating=officer.order_points)
        for name, officer in officers.items()
    ] or [pack(state.Officer, unit=NOBODY, rank=Rank.COMMANDER, rating=unseen)]
    profiles = [spec.units[unit.type] for _, unit, _ in ours]
    record = pack(
        state.Side,
        first=ours[0][0],
        end=ours[-1][0] + 1,
        forward=1 - 2 * side,
        is_surprised=given.surprised,
        has_wagons=any(spec.arm_of(unit, mounted) == "wagon" for unit in profiles for mounted in (False, True)),
        has_officers=bool(officers),
        set_ups=shelf.put(table) if len(choices) > 1 else 0,
        colonels=shelf.put(np.ravel(colonels)),
        fighters=sum(map(spec.fights, profiles)),
        survivors=sum(spec.bases_at_start(unit) for _, unit, _ in ours),
        tactics=_tactics(given.tactics),
        officer_count=len(records),
        officers=b"".join(records),
    )
    return record, b"".join(units)


def _shares(spec: Spec, units: list[Fielded]) -> list[float]:
    """Each unit's share of the side's points, per base. If the army has no points, all bases count alike."""
    each = [(spec.units[unit.type].points or 0) / spec.units[unit.type].models for unit in units]
    each = each if any(each) else [1.0] * len(units)
    total = sum(points * spec.bases_at_start(unit) for points, unit in zip(each, units, strict=True))
    return [points / total for points in each]


@by_identity
def _tactics(tactics: schema.Tactics) -> bytes:
    return pack(
        state.Tactics,
        **tactics.model_dump(include={"pursue", "charge_margin", "reserve"}),
        bid=tactics.bid or 0,
        is_bid_fixed=tactics.bid is not None,
        may_stand=tactics.drill != "countermarch",
        seeks_salvo=tactics.drill == "salvo",
        seeks_caracole=tactics.caracole == "always",
        boosts_morale=tactics.keep_for in ("both", "morale"),
        spends_on_fire=tactics.keep_for in ("both", "fire"),
    )


@by_tables("weapons")
def _unit_tactics(spec: Spec, unit: schema.Unit, tactics: schema.Tactics) -> bytes:
    ranges = _ranges(spec, unit.weapon)
    return pack(
        state.UnitTactics,
        open_fire=ranges[tactics.open_fire],
        close_to=min(ranges[tactics.close_to], ranges[tactics.open_fire]),
        salvo="salvo" in unit.abilities and tactics.drill in ("best", "salvo"),
        countermarch="countermarch" in unit.abilities and tactics.drill in ("best", "countermarch"),
        caracole="caracole" in unit.abilities and tactics.caracole != "never",
    )


def _starting_values(spec: Spec, fielded: Fielded, block: Block) -> dict[str, Any]:
    unit, placed = spec.units[fielded.type], spec.as_placed(fielded)
    bases, frontage = spec.bases_at_start(fielded), spec.frontage_at_start(fielded)
    speeds = _speed(spec, unit, False), _speed(spec, unit, True)
    return {
        "at": packed_footprint(block),
        "radius": length(block.half_width, block.half_depth),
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
