"""From a checked scenario to the state and tables that the kernels start from."""

from typing import Any

import numpy as np

from sim.dice.tables import Shelf
from sim.engine.match import Match
from sim.engine.scenario import MOST_UNITS, Fielded
from sim.engine.state import NOBODY
from sim.engine.tallies import Schema, Series, UnitEntry, names_of, standard_series
from sim.games.memoir44 import lore, state
from sim.games.memoir44.cards import AIR_POWER_DICE, COPIES, Card
from sim.games.memoir44.deployment import Deployment, deployment
from sim.games.memoir44.hexes import OFF_BOARD, Position, cell
from sim.games.memoir44.layout import Layout, lay_out, shelter
from sim.games.memoir44.picture import ground_of
from sim.games.memoir44.scenario import Objective, Spec
from sim.games.memoir44.state import Battle
from sim.games.memoir44.terms import MEDALS, Arm, Award, Counter, Ending, Face
from sim.games.memoir44.terrain import ARMS, SANDBAGS, WIRE, Site, Sites, homeward, sites_of
from sim.games.memoir44.turn import play_trials
from sim.jit import as_numpy, dtype_of, fill, new, pack, pack_ints


def prepare(spec: Spec) -> Match[Battle]:
    units, shelf, start = deployment(spec, sites_of(spec)), Shelf(), new(Battle)
    sites = sites_of(spec, units)
    layout, battle = lay_out(spec, sites), as_numpy(start)[0]
    fill(start, "rules", _rules(spec, len(units), 8 * shelf.put(layout.routes, "routes")))
    fill(start, "sides", _side(spec, 0, sites, units) + _side(spec, 1, sites, units))
    fill(start, "units", b"".join(_unit(spec, number, *unit, layout, shelf) for number, unit in enumerate(units)))
    fill(start, "objectives", b"".join(_objective(spec, each, units, shelf) for each in spec.objectives.values()))
    battle["deck"], battle["deck_cards"] = COPIES, COPIES.sum()
    battle["hexes"], battle["sandbags"] = layout.hexes, layout.hexes["sandbags"].sum()
    battle["units"]["plan"]["target"] = NOBODY
    _mark_hexes(battle["hexes"], spec, units)
    unused = (2 * MOST_UNITS - len(units)) * dtype_of(state.Unit).itemsize
    return Match(play_trials, spec, _schema(spec), start, shelf.words(), unused)


def _cells(positions: list[Position]) -> list[int]:
    return [cell(position) for position in positions]


def _schema(spec: Spec) -> Schema:
    units = tuple(UnitEntry(unit.side, unit.id, unit.type, spec.figures_at_start(unit)) for unit in spec.fielded())
    medals = Series("medals", "Medals", max(side.medals for side in spec.sides.values()))
    endings, counters = names_of(Ending), names_of(Counter)
    series, rules = (*standard_series(units, "Figures"), medals), spec.rules
    return Schema(
        spec.side_names, rules.start_turn, rules.turns, endings, counters, series, units, MEDALS, ground_of(spec)
    )


def _rules(spec: Spec, unit_count: int, routes_at: int) -> bytes:
    rules, wire = spec.rules, spec.terrain[WIRE]
    winner = rules.empty_deck.partition("_")[0]
    return pack(
        state.Rules,
        first_turn=rules.start_turn,
        last_turn=rules.turns,
        first_side=spec.side_names.index(rules.first),
        empty_deck_winner=spec.side_names.index(winner) if winner in spec.sides else NOBODY,
        sandbag_supply=rules.sandbags,
        sandbags=np.array(shelter(Site((spec.terrain[SANDBAGS],)), "either"), dtype_of(state.Shelter)).tobytes(),
        wire_stops=wire.stop,
        wire_penalty=bytes(getattr(wire.penalty, arm) for arm in ARMS),
        has_fire_blockers=any(terrain.blocks_fire for terrain in spec.terrain.values()),
        objective_count=len(spec.objectives),
        unit_count=unit_count,
        routes_at=routes_at,
    )


def _side(spec: Spec, side: int, sites: Sites, units: Deployment) -> bytes:
    name = spec.side_names[side]
    given, tactics = spec.sides[name], spec.sides[name].tactics
    members = [number for number, (unit, position) in enumerate(units) if unit.side == side and position]
    return pack(
        state.Side,
        is_on_top=name == spec.board.top,
        homeward=homeward(spec, name),
        full_hand=given.cards,
        first_hand=given.starting_cards or given.cards,
        air_power_dice=AIR_POWER_DICE[name],
        medals_needed=given.medals,
        drop_zone=_drop_zone(spec, side, sites, units),
        is_drop_zone_fixed=given.paradrop.aim is not None,
        tactics=pack(state.Tactics, **tactics.model_dump(exclude={"focus"})),
        last_card=Card.NOTHING,
        medals=given.starting_medals,
        survivors=sum(spec.figures_at_start(units[number][0]) for number in members),
        standing=len(members),
        line=pack_ints(members),
    )


def _drop_zone(spec: Spec, side: int, sites: Sites, units: Deployment) -> int:
    paradrop = spec.sides[spec.side_names[side]].paradrop
    if not paradrop.units:
        return OFF_BOARD
    if paradrop.aim:
        return cell(paradrop.aim)
    friends, enemies = ([at for unit, at in units if at and unit.side == whose] for whose in (side, 1 - side))
    closed = [position for position, site in sites.items() if spec.units[paradrop.type].arm in site.closed_to]
    return lore.drop_zone(paradrop.units, [*closed, *friends, *enemies], _cells(friends), _cells(enemies))


def _unit(spec: Spec, number: int, fielded: Fielded, at: Position | None, layout: Layout, shelf: Shelf) -> bytes:
    unit, figures = spec.units[fielded.type], spec.figures_at_start(fielded)
    copied = {"move", "move_and_battle", "needs_sight", "takes_ground", "overruns", "battles_on_entry", "retreat"}
    charts, kind = layout.charts(unit, fielded.side), (fielded.type, fielded.side)
    may_exit = any(objective.kind == "exit" for objective in spec.objectives.values())
    return pack(
        state.Unit,
        **unit.model_dump(include={*copied, "medals"}),
        number=number,
        side=fielded.side,
        arm=Arm[unit.arm.upper()],
        start_figures=figures,
        reach=len(unit.dice),
        dice=bytes([0, *unit.dice]),
        hit_by=sum({1 << Face[face.upper()] for face in unit.hit_by}),
        full_figures=unit.models,
        shots_at=8 * shelf.put(charts.shots, ("shots", kind)),
        menace_at=8 * shelf.put(charts.menace, ("menace", kind)),
        walks_at=NOBODY if charts.moves is None or may_exit else shelf.put(charts.moves, ("walks", fielded.type)),
        best_range=lore.best_range(unit),
        hit_chance=lore.hit_chance(unit),
        harm_at=pack_ints([shelf.put(lore.harm_table(unit, side.tactics.focus)) for side in spec.sides.values()]),
        hex=cell(at) if at else OFF_BOARD,
        figures=figures,
    )


def _objective(spec: Spec, objective: Objective, units: Deployment, shelf: Shelf) -> bytes:
    return pack(
        state.Objective,
        kind=Award[objective.kind.upper()],
        is_for=bytes(map(objective.is_for, spec.side_names)),
        hold=objective.hold,
        medals=objective.medals,
        turn_start=objective.turn_start,
        hexes_at=shelf.put(_cells(objective.hexes)),
        hex_count=len(objective.hexes),
        held=pack_ints([sum(unit.side == side and at in objective.hexes for unit, at in units) for side in range(2)]),
    )


def _mark_hexes(hexes: Any, spec: Spec, units: Deployment) -> None:
    for number, (_, position) in enumerate(units):
        if position:
            hexes["unit"][cell(position)] = number
    for index, side in enumerate(spec.sides.values()):
        hexes["is_spotter"][_cells(side.air_spotters), index] = True
    for index, objective in enumerate(spec.objectives.values()):
        hexes["objectives"][_cells(objective.hexes)] |= 1 << index
        if objective.kind == "exit":
            hexes["is_exit"][_cells(objective.hexes)] |= [objective.is_for(side) for side in spec.side_names]
