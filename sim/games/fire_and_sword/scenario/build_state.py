"""Builds the starting state of a battle from a valid scenario."""

import functools
import math
import zlib
from typing import Any, NamedTuple, get_args

import numpy as np

from sim.dice.tables import Shelf
from sim.engine.identity_cache import by_identity, by_tables
from sim.engine.match import Match
from sim.engine.packing import Packer, packer, state_of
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
from sim.games.fire_and_sword.scenario.deployment import colonel_of
from sim.games.fire_and_sword.scenario.position import POSITION_KEYS, apply_position
from sim.games.fire_and_sword.scenario.schema import DEFAULT_ORDER_POINTS, SIDEARM, Ability, Band, Spec
from sim.games.fire_and_sword.scenario.troops import Armies, Troop, armies_of, officers_among
from sim.games.fire_and_sword.state import ALL_UNITS, Battle
from sim.games.fire_and_sword.turn import play_trials
from sim.jit import as_numpy, dtype_of, pack
from sim.tabletop.blocks import Block
from sim.tabletop.geometry import Footprint, length
from sim.tabletop.set_up_draw import set_up_table
from sim.tabletop.terrain import TerrainMap, area_set, packed_terrain
from sim.tabletop.unit_index import packed_unit_index

_COVERS = {"none": 0, "cover": Modifier.COVER, "works": Modifier.WORKS}
_NAMES = names_of(Ending), names_of(Counter)
_UNIT_BYTES, _TERRAIN_BYTES = dtype_of(state.Unit).itemsize, dtype_of(TerrainMap).itemsize

_footprint, _packed_terrain = packer(Footprint, Block._fields), by_identity(packed_terrain)


class _Record(NamedTuple):
    """What the state takes from a troop, as far as that does not depend on the rest of its side."""

    unit: Packer
    entry: UnitEntry
    is_active: bool  # whether it fights, and is not in flight
    has_wagons: bool


def prepare(spec: Spec) -> Match[Battle]:
    return Builder(spec).match(spec, armies_of(spec), set_ups(spec))


class Builder:
    """Builds the matches of scenarios that differ only in their sides. It makes each record once."""

    def __init__(self, spec: Spec) -> None:
        self._settings, self._terrain = _settings(spec), _packed_terrain(spec.table, spec.terrain)
        self._objectives = b"".join(_objective(spec, objective) for objective in spec.objectives.values())
        self._record = functools.lru_cache(maxsize=4096)(functools.partial(_record, spec))

    def match(self, spec: Spec, armies: Armies, choices: list[list[SetUp]]) -> Match[Battle]:
        shelf, sides, units, records = Shelf(), b"", b"", list[_Record]()
        shelf.put(dice_tables(), "dice")  # the rolls look for them at the start
        for side, troops in enumerate(armies):
            ours = list(map(self._record, troops))
            its_record, its_units = _side(spec, side, len(records), troops, ours, choices[side], shelf)
            sides, units, records = sides + its_record, units + its_units, records + ours
        start = state_of(
            Battle,
            settings=self._settings(len(records)),
            sides=sides,
            objectives=self._objectives,
            terrain=self._terrain,
            unit_index=packed_unit_index([choices[side][0][each.id] for side in range(2) for each in armies[side]]),
            active_fighters=np.array([record.is_active for record in records], np.float32).tobytes(),
            units=units,
            weights=(weights := packed_weights(spec)),
        )
        apply_position(spec, as_numpy(start)[0])
        unused, fixed = (ALL_UNITS - len(records)) * _UNIT_BYTES, _TERRAIN_BYTES + len(weights)
        entries = tuple(record.entry for record in records)
        return Match(play_trials, spec, _schema(spec, entries), start, shelf.words(), unused, fixed)


def _schema(spec: Spec, units: tuple[UnitEntry, ...]) -> Schema:
    most = spec.rules.loss_points + sum(objective.victory_points for objective in spec.objectives.values())
    most += max(side.starting_points for side in spec.sides.values())
    series = *standard_series(units, "Bases"), Series("victory_points", "Victory points", most)
    return Schema(spec.side_names, spec.rules.start_turn, spec.rules.turns, *_NAMES, series, units, VICTORY_POINTS)


def _settings(spec: Spec) -> Packer:
    rules, table, terrain = spec.rules, spec.table, spec.terrain
    return packer(
        state.Settings,
        ("unit_count",),
        **rules.model_dump(
            exclude={"turns", "start_turn", "bid_from", "first_move", "saddle_shot", "deployment_depth", *POSITION_KEYS}
        ),
        first_turn=rules.start_turn,
        last_turn=rules.turns,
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


def _colonels(spec: Spec, troops: list[Troop], officers: list[Troop], choices: list[SetUp]) -> list[list[int]]:
    """For each set-up and each unit, its colonel's index among the officers."""
    colonels = {officer.id: index for index, officer in enumerate(officers) if officer.unit.rank == "colonel"}

    def in_set_up(set_up: SetUp) -> list[int]:
        names = (colonel_of(spec, troop.fielded, list(colonels), set_up) if colonels else None for troop in troops)
        return [colonels[name] if name else NOBODY for name in names]

    return list(map(in_set_up, choices)) if len(colonels) > 1 else [in_set_up(choices[0])] * len(choices)


def _side(
    spec: Spec, side: int, first: int, troops: list[Troop], records: list[_Record], choices: list[SetUp], shelf: Shelf
) -> tuple[bytes, bytes]:
    """The packed records of a side and of its units, which are numbered from `first`."""
    given, officers = spec.sides[spec.side_names[side]], officers_among(troops)
    colonels, shares, units = _colonels(spec, troops, officers, choices), _shares(troops), []
    for place, (troop, record) in enumerate(zip(troops, records, strict=True)):
        at, tactics = _footprint(*choices[0][troop.id]), _unit_tactics(spec, troop.unit, given.tactics)
        units.append(record.unit(at, tactics, first + place, colonels[0][place], shares[place]))
    unseen = DEFAULT_ORDER_POINTS if given.order_points is None else given.order_points
    staff = [_officer(officer.unit, first + troops.index(officer)) for officer in officers]
    staff = staff or [pack(state.Officer, unit=NOBODY, rank=Rank.COMMANDER, rating=unseen)]
    centres = [[set_up[troop.id][:2] for troop in troops] for set_up in choices]
    packed = pack(
        state.Side,
        first=first,
        end=first + len(troops),
        forward=1 - 2 * side,
        is_surprised=given.surprised,
        has_wagons=any(record.has_wagons for record in records),
        has_officers=bool(officers),
        set_ups=shelf.put(set_up_table(centres)) if len(choices) > 1 else 0,
        colonels=shelf.put(np.ravel(colonels)),
        fighters=sum(troop.fights for troop in troops),
        survivors=sum(troop.bases for troop in troops),
        tactics=_tactics(given.tactics),
        officer_count=len(staff),
        officers=b"".join(staff),
    )
    return packed, b"".join(units)


def _officer(unit: schema.Unit, number: int) -> bytes:
    return pack(state.Officer, unit=number, rank=Rank[(unit.rank or "").upper()], rating=unit.order_points)


def _shares(troops: list[Troop]) -> list[float]:
    """Each unit's share of the side's points, per base. If the army has no points, all bases count alike."""
    each = [(troop.unit.points or 0) / troop.unit.models for troop in troops]
    each = each if any(each) else [1.0] * len(troops)
    total = sum(points * troop.bases for points, troop in zip(each, troops, strict=True))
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


def _record(spec: Spec, troop: Troop) -> _Record:
    unit, fielded, radius = troop.unit, troop.fielded, length(troop.size[0] / 2, troop.size[1] / 2)
    values = _profile(spec, unit) | _starting_values(spec, fielded)
    return _Record(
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
