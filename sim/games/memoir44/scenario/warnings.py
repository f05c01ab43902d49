"""Warnings for a scenario that can be played, but probably not as its author meant."""

import functools
import threading
from collections.abc import Iterator
from typing import NamedTuple

import cachetools

from sim.engine.no_effect_warnings import idle_deployment
from sim.engine.scenario import Fielded
from sim.errors import KeyPath, Problem
from sim.games.memoir44.rules.hexes import POSITIONS, Position, distance, named, neighbours
from sim.games.memoir44.rules.terrain import SANDBAGS, Sites, board_key, names_by_hex
from sim.games.memoir44.scenario.areas import Area, Areas, areas_of
from sim.games.memoir44.scenario.deployment import Deployment
from sim.games.memoir44.scenario.piece_schema import ByArm, Terrain
from sim.games.memoir44.scenario.schema import DAYLIGHT, DRIFTS, Paradrop, Spec, Tactics, defaults, expansion_pieces
from sim.words import counted, listed

_CARD_MOVE = 3  # a card can give any infantry this move, and armor inherits it


class _BoardFacts(NamedTuple):
    areas: Areas
    warnings: list[Problem]


def find_warnings(spec: Spec, sites: Sites, units: Deployment) -> Iterator[Problem]:
    board = _examine_board(spec, sites)
    yield from board.warnings
    yield from _unused_keys(spec, units)
    yield from _late_paradrops(spec)
    areas = [(unit, _area(spec, sites, board, unit, position)) for unit, position in units]
    reached = [frozenset().union(*{area for unit, area in areas if unit.side == side}) for side in range(2)]
    for side, name in enumerate(spec.side_names):
        ours = [(unit, area) for unit, area in areas if unit.side == side]
        yield from _unreachable_goals(spec, name, reached[side], len(ours))
        can_attack = functools.cache(functools.partial(_can_attack, spec, sites, reached[1 - side]))
        if ids := [unit.id for unit, area in ours if not can_attack(unit.type, area)]:
            cause = "no enemy can ever be at a range for which there are dice"
            yield Problem(("sides", name), f"{listed(ids)} can never attack: {cause}", warning=True)


def _no_effect(path: KeyPath, reason: str) -> Problem:
    return Problem(path, f"has no effect, since {reason}", warning=True)


@cachetools.cached(cachetools.LRUCache(32), lambda spec, _: board_key(spec), threading.Lock())
def _examine_board(spec: Spec, sites: Sites) -> _BoardFacts:
    """The variants of a study mostly share their board, so this is remembered."""
    return _BoardFacts(areas_of(spec, sites), [*_touching_bridges(spec, sites), *_unused_terrain_keys(spec)])


def _touching_bridges(spec: Spec, sites: Sites) -> Iterator[Problem]:
    spanned = {position for span in spec.board.spans for position in span[1:-1]}
    bridges = [position for position in POSITIONS if sites[position].is_bridge and position not in spanned]
    if touching := [named(one) for one in bridges if any(other in bridges for _, other in neighbours(one))]:
        message = f"units cannot move between the bridges at {' '.join(touching)}; board.spans would join them"
        yield Problem((), message, warning=True)


def _unused_terrain_keys(spec: Spec) -> Iterator[Problem]:
    used = {SANDBAGS}.union(*names_by_hex(spec).values())  # Dig-In adds sandbags to any board
    for name, terrain in spec.terrain.items():
        path, built_in = ("terrain", name), (expansion_pieces()["terrain"] | defaults()["terrain"]).get(name)
        if name not in used and (built_in is None or terrain != Terrain(**built_in)):
            yield Problem(path, "has no effect in a battle, since no hex of the board has it", warning=True)
        if terrain.emplacement and "artillery" not in terrain.closed_to:
            yield _no_effect((*path, "emplacement"), "the terrain is not closed to artillery")
        if (
            terrain.protects != "both"
            and terrain.cover == ByArm()
            and not (terrain.ignore_flag or terrain.ignore_all_flags)
        ):
            yield _no_effect((*path, "protects"), "the terrain has no cover and ignores no flag")
        if not terrain.battle and terrain.penalty != ByArm():
            yield _no_effect((*path, "penalty"), "battle = false")
        if terrain.sunken and terrain.hill:
            yield _no_effect((*path, "sunken"), "the terrain is a hill")
        if terrain.battle_after_step and terrain.battle_on_entry:
            yield _no_effect((*path, "battle_after_step"), "battle_on_entry = true")
        if terrain.emplacement_range and not terrain.emplacement:
            yield _no_effect((*path, "emplacement_range"), "emplacement = false")


def _unused_keys(spec: Spec, units: Deployment) -> Iterator[Problem]:
    for name in dict.fromkeys(unit.type for unit, _ in units):
        kind = spec.units[name]
        if kind.move_and_battle > max(kind.move, _CARD_MOVE * (kind.arm != "artillery")):
            message = f"found {kind.move_and_battle}, but move = {kind.move}, so the rest has no effect"
            yield Problem(("units", name, "move_and_battle"), message, warning=True)
        if kind.overruns and not kind.takes_ground:
            yield _no_effect(("units", name, "overruns"), "takes_ground = false")
    if spec.rules.light == "dawn" and spec.rules.visibility == DAYLIGHT:
        yield _no_effect(("rules", "light"), "it is day already; give a lower rules.visibility")
    for name, side in spec.sides.items():
        if (side.least_cards or 0) >= side.cards:
            yield _no_effect(("sides", name, "least_cards"), f"its hand is only {counted(side.cards, 'card')}")
        if not any(side.army.values()):
            yield from idle_deployment(name, side)
        if not side.paradrop.units and side.paradrop != Paradrop():
            yield _no_effect(("sides", name, "paradrop"), "its units = 0")
        if not spec.objectives and side.tactics.objectives != Tactics().objectives:
            yield _no_effect(("sides", name, "tactics", "objectives"), "the scenario has no objectives")


def _late_paradrops(spec: Spec) -> Iterator[Problem]:
    for name, side in spec.sides.items():
        if side.paradrop.units and (turn := spec.rules.start_turn) > 1:
            message = f"they still drop as turn {turn} begins; if they have landed, place them and set this to 0"
            yield Problem(("sides", name, "paradrop", "units"), message, warning=True)


def _area(spec: Spec, sites: Sites, board: _BoardFacts, unit: Fielded, start: Position | None) -> Area:
    """Every hex that a unit could ever move to. One with no start comes by parachute."""
    arm = spec.units[unit.type].arm
    if start:
        return board.areas[arm][start]
    aim = spec.sides[spec.side_names[unit.side]].paradrop.aim
    landings = (at for at in POSITIONS if arm not in sites[at].closed_to and distance(at, aim or at) <= DRIFTS)
    return frozenset().union(*{board.areas[arm][at] for at in landings})


def _can_attack(spec: Spec, sites: Sites, enemy_area: Area, kind: str, area: Area) -> bool:
    ranges = {gap for gap, dice in enumerate(spec.units[kind].dice, 1) if dice}
    stands = (position for position in area if ranges and sites[position].allows_battle(spec.units[kind].arm))
    return any(distance(here, there) in ranges for here in stands for there in enemy_area)


def _unreachable_goals(spec: Spec, side: str, reached: Area, units: int) -> Iterator[Problem]:
    for name, objective in spec.objectives.items():
        if not objective.is_for(side) or objective.kind == "denial":
            continue
        missed = [named(position) for position in objective.hexes if position not in reached]
        if len(objective.hexes) - len(missed) < objective.hold:
            message = f"{side} can never score it, since none of that side's units can reach {listed(missed, 'or')}"
            yield Problem(("objectives", name), message, warning=True)
        elif units < objective.hold:
            message = f"{side} can never hold {objective.hold} hexes, with {counted(units, 'unit')}"
            yield Problem(("objectives", name, "hold"), message, warning=True)
    if (spotters := spec.sides[side].air_spotters) and reached.isdisjoint(spotters):
        yield _no_effect(("sides", side, "air_spotters"), "none of the side's units can reach those hexes")
