"""From a checked scenario to the state and tables that the kernels start from."""

from typing import Any

import numpy as np

from sim.dice.tables import Shelf
from sim.engine.match import Match
from sim.engine.scenario import MAX_UNITS, Fielded
from sim.engine.state import NOBODY
from sim.engine.tallies import Schema, Series, UnitEntry, names_of, standard_series
from sim.engine.weights import packed_weights
from sim.games.memoir44 import state
from sim.games.memoir44.ai import drop_zone_choice
from sim.games.memoir44.ai.deployment_choice import SET_UPS
from sim.games.memoir44.ai.precomputed import best_range, loss_table, weight_tables
from sim.games.memoir44.enums import DIE, MEDAL_SERIES, Arm, Counter, Ending, Face, Level, ObjectiveKind
from sim.games.memoir44.rules.cards import AIR_POWER_DICE, COPIES, Card
from sim.games.memoir44.rules.hexes import OFF_BOARD, ON_BOARD, Position, cell
from sim.games.memoir44.rules.terrain import ARMS, SANDBAGS, WIRE, Site, Sites, retreat_direction, sites_of
from sim.games.memoir44.scenario.build_board import BoardTables, build_board, protection_of
from sim.games.memoir44.scenario.deployment import Deployment, deployment, set_ups
from sim.games.memoir44.scenario.piece_schema import MAX_DICE, Unit
from sim.games.memoir44.scenario.position import apply_position, deck_of
from sim.games.memoir44.scenario.schema import DAYLIGHT, MAX_CARDS, Objective, Spec
from sim.games.memoir44.scenario.unit_kinds import kind_of
from sim.games.memoir44.state import Battle
from sim.games.memoir44.turn import play_trials
from sim.games.memoir44.view.render import ground_of
from sim.jit import as_numpy, dtype_of, fill, new, pack, pack_ints

_COPIED = {
    *("move", "move_and_battle", "needs_sight", "takes_ground", "overruns", "battles_on_entry", "retreat", "medals"),
    *("moves_or_battles", "charge", "full_strength_dice", "stars_after_move", "ignore_flag", "must_ignore_flag"),
    *("cuts_wire", "lifts_mines", "ranging_dice", "rerolls_hits"),
}
"""The keys of a unit that its record holds as they are."""
_NOT_IN_QUICK_EVAL = "stars_hit", "cannot_attack", "charge", "full_strength_dice", "moves_or_battles", "ranging_dice"


def prepare(spec: Spec) -> Match[Battle]:
    sites, shelf, start = sites_of(spec), Shelf(), new(Battle)
    units = deployment(spec, sites)
    board, battle = build_board(spec, sites_of(spec, units)), as_numpy(start)[0]
    fill(start, "settings", _settings(spec, len(units), board.hexes))
    fill(start, "sides", b"".join(_side(spec, side, sites, units, board, shelf) for side in range(2)))
    fill(start, "weights", packed_weights(spec))
    fill(start, "weight_tables", b"".join(weight_tables(side.weights) for side in spec.sides.values()))
    is_plain = _is_plain(spec, board.hexes)
    kinds = ((kind_of(spec, sites, unit), unit, at) for unit, at in units)
    fill(start, "units", b"".join(_unit(spec, n, *kind, is_plain, board, shelf) for n, kind in enumerate(kinds)))
    fill(start, "objectives", b"".join(_objective(spec, each, units, shelf) for each in spec.objectives.values()))
    battle["deck"], battle["deck_cards"] = deck_of(spec), COPIES.sum()
    battle["visibility"], battle["mine_tokens"] = spec.rules.visibility, battle["settings"]["mine_tokens"]
    battle["hexes"], battle["sandbags"] = board.hexes, board.hexes["sandbags"].sum()
    for side, (name, given) in enumerate(spec.sides.items()):
        battle["hexes"]["terrain_value"][ON_BOARD, side] = board.terrain_values(name, side, given.weights)
    battle["units"]["plan"]["target"] = NOBODY
    _mark_hexes(battle["hexes"], spec, units)
    unused = (2 * MAX_UNITS - len(units)) * dtype_of(state.Unit).itemsize
    fixed = battle["weights"].nbytes + battle["weight_tables"].nbytes
    apply_position(spec, as_numpy(start)[0])
    return Match(play_trials, spec, _schema(spec), start, shelf.words(), unused, fixed)


def _cells(positions: list[Position]) -> list[int]:
    return [cell(position) for position in positions]


def _schema(spec: Spec) -> Schema:
    units = tuple(UnitEntry(unit.side, unit.id, unit.type, spec.figures_at_start(unit)) for unit in spec.fielded())
    medals = Series("medals", "Medals", max(side.medals for side in spec.sides.values()))
    endings, counters = names_of(Ending), names_of(Counter)
    healed = (entry._replace(models=spec.most_figures(unit)) for entry, unit in zip(units, spec.fielded(), strict=True))
    series, rules = (*standard_series(tuple(healed), "Figures"), medals), spec.rules
    return Schema(
        spec.side_names, rules.start_turn, rules.turns, endings, counters, series, units, MEDAL_SERIES, ground_of(spec)
    )


def _has_hazards(hexes: Any) -> bool:
    return bool(hexes["has_mines"].any() or hexes["hazard_dice"].any() or hexes["headquarters"].max() != NOBODY)


def _is_plain(spec: Spec, hexes: Any) -> bool:
    """Whether the tables of `ai.quick_eval` know all that the board does to a move and an attack."""
    has_exit = any(objective.kind == "exit" for objective in spec.objectives.values())
    has_night = spec.rules.visibility < DAYLIGHT or spec.rules.light == "dusk"
    has_more = any(hexes[key].any() for key in ("roads", "stops_climbers", "bogs")) or Level.SUNKEN in hexes["level"]
    return not (has_exit or has_night or has_more or _has_hazards(hexes))


def _settings(spec: Spec, unit_count: int, hexes: Any) -> bytes:
    rules, wire = spec.rules, spec.terrain[WIRE]
    winner = rules.empty_deck.partition("_")[0]
    return pack(
        state.Settings,
        first_turn=rules.start_turn,
        last_turn=rules.turns,
        first_side=spec.side_names.index(rules.first),
        empty_deck_winner=spec.side_names.index(winner) if winner in spec.sides else NOBODY,
        sandbag_supply=rules.sandbags,
        sandbags=np.array(
            protection_of(Site((spec.terrain[SANDBAGS],)), "either"), dtype_of(state.Protection)
        ).tobytes(),
        wire_stops=wire.stop,
        wire_penalty=bytes(getattr(wire.penalty, arm) for arm in ARMS),
        has_fire_blockers=any(terrain.blocks_fire for terrain in spec.terrain.values()),
        has_half_blockers=hexes["half_blocks_sight"].any(),
        has_hazards=_has_hazards(hexes),
        light_change={"steady": 0, "dawn": 1, "dusk": -1}[rules.light],
        light_side=spec.side_names.index(rules.light_side),
        mine_tokens=np.bincount(rules.mines, minlength=MAX_DICE + 1).astype(np.int16).tobytes(),
        objective_count=len(spec.objectives),
        unit_count=unit_count,
    )


def _side(spec: Spec, side: int, sites: Sites, units: Deployment, board: BoardTables, shelf: Shelf) -> bytes:
    name = spec.side_names[side]
    given, tactics = spec.sides[name], spec.sides[name].tactics
    members = [number for number, (unit, position) in enumerate(units) if unit.side == side and position]
    armies = [[cell(at) for at in army if at] for army in set_ups(spec, sites, side, SET_UPS)]
    routes = board.routes(given.weights)
    return pack(
        state.Side,
        is_on_top=name == spec.board.top,
        retreat_direction=retreat_direction(spec, name),
        full_hand=given.cards,
        first_hand=given.starting_cards or given.cards,
        air_power_dice=AIR_POWER_DICE[name],
        medals_needed=given.medals,
        drop_zone=_drop_zone(spec, side, sites, units),
        is_drop_zone_fixed=given.paradrop.aim is not None,
        army_size=len(armies[0]),
        set_ups=len(armies),
        set_ups_at=shelf.put([at for army in armies for at in army]),
        tactics=pack(state.Tactics, **tactics.model_dump(exclude={"focus", "deployment"})),
        routes_at=8 * shelf.put(routes, id(routes)),
        air_strikes=given.air_strikes,
        commissar=given.commissar,
        extra_orders=given.extra_orders,
        least_cards=given.least_cards or MAX_CARDS,
        overrun_move=given.overrun_move,
        strike_back=given.strike_back,
        commissar_card=Card.NOTHING,
        last_card=Card.NOTHING,
        medals=given.starting_medals,
        survivors=sum(spec.figures_at_start(units[number][0]) for number in members),
        units_left=len(members),
        on_board=pack_ints(members),
    )


def _drop_zone(spec: Spec, side: int, sites: Sites, units: Deployment) -> int:
    given = spec.sides[spec.side_names[side]]
    if not (paradrop := given.paradrop).units:
        return OFF_BOARD
    if paradrop.aim:
        return cell(paradrop.aim)
    friends, enemies = ([at for unit, at in units if at and unit.side == whose] for whose in (side, 1 - side))
    closed = [position for position, site in sites.items() if spec.units[paradrop.type].arm in site.closed_to]
    return drop_zone_choice.choose_drop_zone(
        paradrop.units, _cells(closed), _cells(friends), _cells(enemies), given.weights
    )


def _unit(
    spec: Spec,
    number: int,
    unit: Unit,
    fielded: Fielded,
    at: Position | None,
    is_plain: bool,
    board: BoardTables,
    shelf: Shelf,
) -> bytes:
    figures = spec.figures_at_start(fielded)
    chance, sides = unit.hit_faces * unit.share_of_hits / len(DIE), list(spec.sides.values())
    tables = board.unit_tables(unit, fielded.side, sides[fielded.side].weights, sides[1 - fielded.side].weights)
    views = ((side.tactics.focus, side.weights.figures_over_kill, side.weights.target_medals) for side in sides)
    losses = [loss_table(unit.models, chance, unit.medals, *view) for view in views]
    is_special = any(getattr(unit, key) for key in _NOT_IN_QUICK_EVAL) or min(unit.cover_limits) < MAX_DICE
    moves = tables.moves if is_plain and not is_special else None
    return pack(
        state.Unit,
        **unit.model_dump(include=_COPIED),
        number=number,
        side=fielded.side,
        arm=Arm[unit.arm.upper()],
        start_figures=figures,
        most_figures=spec.most_figures(fielded),
        max_range=len(unit.dice),
        dice=bytes([0, *unit.dice]),
        hit_by=sum({1 << Face[face.upper()] for face in unit.hit_by}),
        cover_limit=bytes(unit.cover_limits),
        stars_hit=sum(1 << arm for arm in Arm if ARMS[arm] in unit.stars_hit),
        may_attack=bytes(arm not in unit.cannot_attack for arm in ARMS),
        full_figures=unit.models,
        dice_at=8 * shelf.put(tables.dice, id(tables.dice)),
        threat_at=8 * shelf.put(tables.threat, id(tables.threat)),
        reach_at=8 * shelf.put(tables.reach, id(tables.reach)),
        moves_at=NOBODY if moves is None else shelf.put(moves, id(moves)),
        best_range=best_range(unit, sides[fielded.side].weights),
        threat_range=unit.attack_move + len(unit.dice),
        hit_chance=chance,
        losses_at=pack_ints([shelf.put(table) for table in losses]),
        hex=cell(at) if at else OFF_BOARD,
        figures=figures,
    )


def _objective(spec: Spec, objective: Objective, units: Deployment, shelf: Shelf) -> bytes:
    return pack(
        state.Objective,
        kind=ObjectiveKind[objective.kind.upper()],
        is_for=bytes(map(objective.is_for, spec.side_names)),
        hold=objective.hold,
        medals=objective.medals,
        infantry_medals=objective.medals if objective.infantry_medals is None else objective.infantry_medals,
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
