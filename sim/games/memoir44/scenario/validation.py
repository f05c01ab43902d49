"""The errors in a scenario whose values are each valid, taken alone."""

import itertools
from collections import Counter
from collections.abc import Iterator

from sim.engine.scenario import MAX_UNITS
from sim.errors import KeyPath, Problem, hint, shown
from sim.games.memoir44.rules.hexes import COLUMNS, ROWS, Position, distance, named
from sim.games.memoir44.rules.terrain import MOVABLE, Sites, names_by_hex, sites_of
from sim.games.memoir44.scenario.deployment import Deployment, deployment, is_dropped
from sim.games.memoir44.scenario.piece_schema import Terrain
from sim.games.memoir44.scenario.position import position_problems
from sim.games.memoir44.scenario.schema import EXPANSIONS, SIDES, Objective, Spec, expansion_pieces
from sim.games.memoir44.scenario.warnings import find_warnings
from sim.words import counted, listed, spoken

_NEEDED_TERRAIN = {"open": "ground", "beach": "ground", "ocean": "ground"} | dict.fromkeys(MOVABLE, "feature")


def review(spec: Spec) -> list[Problem]:
    """Errors, or else warnings. Each step runs only if the values that it rests on were found good."""
    if problems := [*_name_problems(spec)]:
        return problems
    problems = [*_terrain_problems(spec), *_side_problems(spec), *position_problems(spec)]
    for name, objective in spec.objectives.items():
        problems += _objective_problems(("objectives", name), objective)
    if board_problems := [*_board_problems(spec)]:
        return problems + board_problems
    sites = sites_of(spec)
    units = deployment(spec, sites)
    return [*problems, *_unit_problems(spec, sites, units)] or [*find_warnings(spec, sites, units)]


def legal_deployment(spec: Spec, sites: Sites) -> Deployment | None:
    """The part of `review` that depends on the sides, for a scenario that has passed it with other sides."""
    if any(_name_problems(spec)) or any(_side_problems(spec)) or any(position_problems(spec)):
        return None
    units = deployment(spec, sites)
    return None if any(_unit_problems(spec, sites, units)) else units


def _name_problems(spec: Spec) -> Iterator[Problem]:
    for name, side in spec.sides.items():
        if name not in SIDES:
            yield Problem(("sides", name), 'the sides of this game are called "allies" and "axis"')
        if side.paradrop.units and side.paradrop.type not in spec.units:
            message = f"there is no unit called {shown(side.paradrop.type)}; {hint(side.paradrop.type, spec.units)}"
            yield Problem(("sides", name, "paradrop", "type"), message)
    for name in spec.board.hexes:
        if name not in spec.terrain:
            advice = hint(name, spec.terrain) if spec.terrain else "define it under [terrain]"
            if name in expansion_pieces()["terrain"]:
                advice = f"include = {shown(EXPANSIONS)}, at the top of the file, adds it"
            yield Problem(("board", "hexes", name), f"there is no such terrain; {advice}")
    for name, layer in _NEEDED_TERRAIN.items():
        if name not in spec.terrain or spec.terrain[name].layer != layer:
            yield Problem(("terrain", name), f"every scenario needs it, with layer = {shown(layer)}")


def _terrain_problems(spec: Spec) -> Iterator[Problem]:
    for name, keys in MOVABLE.items():
        for key, default in Terrain():
            if getattr(spec.terrain[name], key) != default and key not in (*keys, "layer", "colour"):
                message = f"only {listed(keys)} can be changed here; for more, add a terrain that stays in place"
                yield Problem(("terrain", name, key), message)


def _repeats(path: KeyPath, positions: list[Position]) -> Iterator[Problem]:
    for position, times in Counter(positions).items():
        if times > 1:
            yield Problem(path, f"hex {named(position)} is listed twice")


def _board_problems(spec: Spec) -> Iterator[Problem]:
    grounds: dict[Position, str] = {}
    for name, positions in spec.board.hexes.items():
        yield from _repeats(("board", "hexes", name), positions)
        for position in positions if spec.terrain[name].layer == "ground" else ():
            if grounds.setdefault(position, name) != name:
                message = f"hex {named(position)} is already {grounds[position]}, and a hex has one ground"
                yield Problem(("board", "hexes", name), message)
    for number, span in enumerate(spec.board.spans, 1):
        if len(span) < 3 or any(distance(*pair) != 1 for pair in itertools.pairwise(span)):
            message = "a span is a bank, the bridge's hexes and the other bank, each next to the one before"
            yield Problem(("board", "spans", str(number)), message)
    yield from _repeats(("board", "minefields"), [at for hexes in spec.board.minefields.values() for at in hexes])
    for key in ("walls", "road_gaps"):
        for number, (one, other) in enumerate(getattr(spec.board, key), 1):
            if distance(one, other) != 1:
                yield Problem(("board", key, str(number)), f"{named(one)} and {named(other)} are not neighbours")


def _unit_problems(spec: Spec, sites: Sites, units: Deployment) -> Iterator[Problem]:
    taken: dict[Position, str] = {}
    for unit, position in units:
        path, kind = spec.path_of(unit), spec.units[unit.type]
        if (figures := spec.figures_at_start(unit)) > kind.models:
            yield Problem(
                (*path, "models_left"), f"found {figures}, but {unit.type} has {counted(kind.models, 'figure')}"
            )
        if is_dropped(unit):
            if unit.id in (side := spec.sides[spec.side_names[unit.side]]).units or "paratroops" in side.army:
                yield Problem(path, "the paradrop's units have this id; choose another")
        elif position is None:
            yield Problem(path, "there is no room for so many in the four rows nearest to the side's edge")
        elif position in taken:
            yield Problem((*path, "position"), f"hex {named(position)} already holds {taken[position]}")
        elif not sites[position].may_start(kind.arm):
            terrain = listed([spoken(name) for name in names_by_hex(spec)[position]])
            yield Problem((*path, "position"), f"{kind.arm} cannot stand on hex {named(position)}, which is {terrain}")
        if position:
            taken.setdefault(position, f"{spec.side_names[unit.side]} {unit.id}")


def _side_problems(spec: Spec) -> Iterator[Problem]:
    units = list(spec.fielded())
    for index, (name, side) in enumerate(spec.sides.items()):
        ours = [unit for unit in units if unit.side == index]
        if len(ours) > MAX_UNITS:
            yield Problem(("sides", name), f"has {len(ours)} units with its paradrop, but the limit is {MAX_UNITS}")
        if all(map(is_dropped, ours)):
            yield Problem(("sides", name, "units"), "a side needs at least one unit on the board")
        if (side.starting_cards or 0) > side.cards:
            message = f"found {side.starting_cards}, but the full hand is {counted(side.cards, 'card')}"
            yield Problem(("sides", name, "starting_cards"), message)
        if side.starting_medals >= side.medals:
            message = f"found {side.starting_medals}, but {side.medals} would already win"
            yield Problem(("sides", name, "starting_medals"), message)


def _objective_problems(path: KeyPath, objective: Objective) -> Iterator[Problem]:
    yield from _repeats((*path, "hexes"), objective.hexes)
    if objective.hold > len(objective.hexes):
        yield Problem((*path, "hold"), f"found {objective.hold}, but the number of its hexes is {len(objective.hexes)}")
    unread = {"exit": ("hold", "turn_start"), "sudden_death": ("medals", "turn_start")}.get(objective.kind, ())
    for key in unread if objective.kind == "exit" else (*unread, "infantry_medals"):
        if getattr(objective, key) != Objective.model_fields[key].default:
            yield Problem((*path, key), f"has no meaning for kind = {shown(objective.kind)}; leave it out")
    for row, column in objective.hexes if objective.kind == "exit" else ():
        if 0 < row < ROWS - 1 and 1 < column < COLUMNS - 2:
            yield Problem((*path, "hexes"), f"hex {named((row, column))} is not on the board's edge")
