"""Builds the starting state of a battle from a valid scenario."""

import functools

import numpy as np

from sim.dice.tables import Shelf
from sim.engine.identity_cache import by_identity
from sim.engine.match import Match
from sim.engine.packing import Packer, packer, state_of
from sim.engine.state import NOBODY
from sim.engine.tallies import Schema, Series, UnitEntry, names_of, standard_series
from sim.engine.weights import packed_weights
from sim.games.fire_and_sword import state
from sim.games.fire_and_sword.ai.set_ups import SetUp, set_ups
from sim.games.fire_and_sword.enums import (
    VICTORY_POINTS,
    Counter,
    Ending,
    Rank,
)
from sim.games.fire_and_sword.rules.rolls import dice_tables
from sim.games.fire_and_sword.scenario import schema
from sim.games.fire_and_sword.scenario.deployment import colonel_of
from sim.games.fire_and_sword.scenario.position import POSITION_KEYS, apply_position
from sim.games.fire_and_sword.scenario.schema import DEFAULT_ORDER_POINTS, Spec
from sim.games.fire_and_sword.scenario.troops import Armies, Troop, armies_of, officers_among
from sim.games.fire_and_sword.scenario.unit_records import UnitRecord, unit_record, unit_tactics
from sim.games.fire_and_sword.state import ALL_UNITS, Battle
from sim.games.fire_and_sword.turn import play_trials
from sim.jit import as_numpy, dtype_of, pack
from sim.tabletop.blocks import Block
from sim.tabletop.geometry import Footprint
from sim.tabletop.set_up_draw import set_up_table
from sim.tabletop.terrain import TerrainMap, area_set, packed_terrain
from sim.tabletop.unit_index import packed_unit_index

_NAMES = names_of(Ending), names_of(Counter)
_UNIT_BYTES, _TERRAIN_BYTES = dtype_of(state.Unit).itemsize, dtype_of(TerrainMap).itemsize

_footprint, _packed_terrain = packer(Footprint, Block._fields), by_identity(packed_terrain)


def prepare(spec: Spec) -> Match[Battle]:
    return Builder(spec).match(spec, armies_of(spec), set_ups(spec))


class Builder:
    """Builds the matches of scenarios that differ only in their sides. It makes each record once."""

    def __init__(self, spec: Spec) -> None:
        self._settings, self._terrain = _settings(spec), _packed_terrain(spec.table, spec.terrain)
        self._objectives = b"".join(_objective(spec, objective) for objective in spec.objectives.values())
        self._record = functools.lru_cache(maxsize=4096)(functools.partial(unit_record, spec))

    def match(self, spec: Spec, armies: Armies, choices: list[list[SetUp]]) -> Match[Battle]:
        shelf, sides, units, records = Shelf(), b"", b"", list[UnitRecord]()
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
    spec: Spec,
    side: int,
    first: int,
    troops: list[Troop],
    records: list[UnitRecord],
    choices: list[SetUp],
    shelf: Shelf,
) -> tuple[bytes, bytes]:
    """The packed records of a side and of its units, which are numbered from `first`."""
    given, officers = spec.sides[spec.side_names[side]], officers_among(troops)
    colonels, shares, units = _colonels(spec, troops, officers, choices), _shares(troops), []
    for place, (troop, record) in enumerate(zip(troops, records, strict=True)):
        at, tactics = _footprint(*choices[0][troop.id]), unit_tactics(spec, troop.unit, given.tactics)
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
