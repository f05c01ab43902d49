"""From a checked scenario to the state and tables that the kernels start from."""

import functools
from typing import Any

import numpy as np

from sim.dice.tables import Shelf
from sim.engine.identity_cache import by_identity
from sim.engine.match import Match
from sim.engine.packing import Packer, packer, state_of
from sim.engine.scenario import MAX_UNITS
from sim.engine.state import NOBODY
from sim.engine.tallies import Schema, Series, UnitEntry, names_of, standard_series
from sim.engine.weights import packed_weights
from sim.games.memoir44 import state
from sim.games.memoir44.ai import drop_zone_choice
from sim.games.memoir44.ai.deployment_choice import SET_UPS
from sim.games.memoir44.ai.precomputed import weight_tables
from sim.games.memoir44.ai.weights import Weights
from sim.games.memoir44.enums import MEDAL_SERIES, Counter, Ending, Level, ObjectiveKind
from sim.games.memoir44.rules.cards import AIR_POWER_DICE, COPIES, Card
from sim.games.memoir44.rules.hexes import OFF_BOARD, ON_BOARD, Position, cell
from sim.games.memoir44.rules.terrain import ARMS, SANDBAGS, WIRE, Site, Sites, retreat_direction, sites_of
from sim.games.memoir44.scenario.build_board import BoardTables, build_board, protection_of
from sim.games.memoir44.scenario.deployment import Deployment, deployment, set_ups
from sim.games.memoir44.scenario.piece_schema import MAX_DICE
from sim.games.memoir44.scenario.position import apply_position, deck_of
from sim.games.memoir44.scenario.schema import DAYLIGHT, MAX_CARDS, Objective, Spec
from sim.games.memoir44.scenario.unit_records import UnitRecords
from sim.games.memoir44.state import Battle
from sim.games.memoir44.turn import play_trials
from sim.games.memoir44.view.render import ground_of
from sim.jit import as_numpy, dtype_of, pack, pack_ints

_NAMES = names_of(Ending), names_of(Counter)
_UNIT_BYTES = dtype_of(state.Unit).itemsize
_FIXED_BYTES = sum(dtype_of(Battle)[name].itemsize for name in ("weights", "weight_tables"))

_weight_tables = by_identity(weight_tables)


def prepare(spec: Spec) -> Match[Battle]:
    units = deployment(spec, sites := sites_of(spec))
    return Builder(spec, board_of(spec, units)).match(spec, sites, units)


def board_of(spec: Spec, units: Deployment) -> BoardTables:
    """It depends on the armies, since a bunker belongs to the side that starts in it."""
    return build_board(spec, sites_of(spec, units))


class Builder:
    """Builds the matches on one board of scenarios that differ only in their sides. It makes each record once."""

    def __init__(self, spec: Spec, board: BoardTables) -> None:
        self._board, self._records = board, UnitRecords(board, _is_plain(spec, board.hexes))
        self._settings, self._hexes = _settings(spec, board.hexes), by_identity(functools.partial(_hexes, spec, board))

    def match(self, spec: Spec, sites: Sites, units: Deployment) -> Match[Battle]:
        records, weights = self._records, [side.weights for side in spec.sides.values()]
        packed_units = records.packed(spec, sites, units)
        objectives = b"".join(_objective(spec, each, units, records.shelf) for each in spec.objectives.values())
        routes_at = [8 * records.shelf.place_of(self._board.routes(each)) for each in weights]
        armies = [set_ups(spec, sites, side, SET_UPS) for side in range(2)]
        cells = [[cell(at) for army in own for at in army if at] for own in armies]
        words, first = records.shelf.lend(np.array(cells[0] + cells[1], np.int64))  # once all else is on the shelf
        sides = (
            _side(spec, side, sites, units, armies[side], set_ups_at, routes_at[side])
            for side, set_ups_at in enumerate((first, first + len(cells[0])))
        )
        start = state_of(
            Battle,
            settings=self._settings(len(units)),
            sides=b"".join(sides),
            weights=packed_weights(spec),
            weight_tables=b"".join(map(_weight_tables, weights)),
            units=packed_units,
            objectives=objectives,
            hexes=self._hexes(*weights),
        )
        battle = as_numpy(start)[0]
        battle["deck"], battle["deck_cards"] = deck_of(spec), COPIES.sum()
        battle["visibility"], battle["mine_tokens"] = spec.rules.visibility, battle["settings"]["mine_tokens"]
        battle["sandbags"], battle["units"]["plan"]["target"] = self._board.hexes["sandbags"].sum(), NOBODY
        _mark_sides(battle["hexes"], spec, units)
        apply_position(spec, battle)
        unused = (2 * MAX_UNITS - len(units)) * _UNIT_BYTES
        return Match(play_trials, spec, _schema(spec, units), start, words, unused, _FIXED_BYTES)


def _cells(positions: list[Position]) -> list[int]:
    return [cell(position) for position in positions]


def _schema(spec: Spec, deployed: Deployment) -> Schema:
    units = tuple(UnitEntry(*unit[:3], spec.figures_at_start(unit)) for unit, _ in deployed)
    healed = tuple(UnitEntry(*unit[:3], spec.most_figures(unit)) for unit, _ in deployed)
    medals = Series("medals", "Medals", max(side.medals for side in spec.sides.values()))
    series, rules = (*standard_series(healed, "Figures"), medals), spec.rules
    return Schema(spec.side_names, rules.start_turn, rules.turns, *_NAMES, series, units, MEDAL_SERIES, ground_of(spec))


def _has_hazards(hexes: Any) -> bool:
    return bool(hexes["has_mines"].any() or hexes["hazard_dice"].any() or hexes["headquarters"].max() != NOBODY)


def _is_plain(spec: Spec, hexes: Any) -> bool:
    """Whether the tables of `ai.quick_eval` know all that the board does to a move and an attack."""
    has_exit = any(objective.kind == "exit" for objective in spec.objectives.values())
    has_night = spec.rules.visibility < DAYLIGHT or spec.rules.light == "dusk"
    has_more = any(hexes[key].any() for key in ("roads", "stops_climbers", "bogs")) or Level.SUNKEN in hexes["level"]
    return not (has_exit or has_night or has_more or _has_hazards(hexes))


def _settings(spec: Spec, hexes: Any) -> Packer:
    rules, wire = spec.rules, spec.terrain[WIRE]
    winner = rules.empty_deck.partition("_")[0]
    return packer(
        state.Settings,
        ("unit_count",),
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
    )


def _side(
    spec: Spec,
    side: int,
    sites: Sites,
    units: Deployment,
    armies: list[list[Position | None]],
    set_ups_at: int,
    routes_at: int,
) -> bytes:
    name = spec.side_names[side]
    given, tactics = spec.sides[name], spec.sides[name].tactics
    members = [number for number, (unit, position) in enumerate(units) if unit.side == side and position]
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
        army_size=sum(map(bool, armies[0])),
        set_ups=len(armies),
        set_ups_at=set_ups_at,
        tactics=pack(state.Tactics, **tactics.model_dump(exclude={"focus", "deployment"})),
        routes_at=routes_at,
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


def _hexes(spec: Spec, board: BoardTables, *weights: Weights) -> bytes:
    """The board's, with the objectives, and what each hex is worth to each side."""
    hexes = np.frombuffer(bytearray(board.hexes.tobytes()), board.hexes.dtype)
    for side, name in enumerate(spec.side_names):
        hexes["terrain_value"][ON_BOARD, side] = board.terrain_values(name, side, weights[side])
    for index, objective in enumerate(spec.objectives.values()):
        hexes["objectives"][_cells(objective.hexes)] |= 1 << index
        if objective.kind == "exit":
            hexes["is_exit"][_cells(objective.hexes)] |= [objective.is_for(side) for side in spec.side_names]
    return hexes.tobytes()


def _mark_sides(hexes: Any, spec: Spec, units: Deployment) -> None:
    numbers = {cell(position): number for number, (_, position) in enumerate(units) if position}
    hexes["unit"][list(numbers)] = list(numbers.values())
    for index, side in enumerate(spec.sides.values()):
        hexes["is_spotter"][_cells(side.air_spotters), index] = True
