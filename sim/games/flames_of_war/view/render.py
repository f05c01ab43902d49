"""The table as plain shapes, before a battle or during one."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sim.engine.set_up_view import SetUpView
from sim.engine.tallies import Schema
from sim.games.flames_of_war.enums import Kind, Role, Status
from sim.games.flames_of_war.rules.distances import HOLDING_DISTANCE, OBJECTIVE_SIZE
from sim.games.flames_of_war.scenario.deployment import deploy
from sim.games.flames_of_war.scenario.roster import Team
from sim.games.flames_of_war.scenario.schema import Spec
from sim.scenes.scene import Key, Piece, Scene
from sim.shapes import INK, NEUTRAL, PAPER, SIDE_COLOURS, Picture, Point, Polygon, Shape
from sim.tabletop.blocks import Block, to_world
from sim.tabletop.coordinates import TableCoordinates
from sim.tabletop.render import circle_points, outline_of, polygon_corners, table_scene, unit_shapes
from sim.tabletop.scenario import Tabletop
from sim.words import counted, spoken

_SIZES = {Kind.INFANTRY: (0.65, 0.35), Kind.GUN: (0.4, 0.5), Kind.TANK: (0.65, 0.95)}  # halves of the width and depth
_LEGEND = (
    "Pale teams are pinned down, bailed out or bogged down. Gold is an objective, grey is wire, and pink is mines."
)
_TEAM_FIELDS = ["x", "y", "dx", "dy", "is_destroyed", "is_bailed_out", "is_bogged"]
_GOLD, _WIRE, _MINES = "#f0c419", "#b5b5b5", "#d9a0a0"


def piece_number(unit: int, observer: int) -> int:
    """Each observer stands apart from its battery, so it is a piece of its own. `observer` is as in the log."""
    return -1 - observer if observer else unit


def _objectives(spec: Spec, present: Iterable[bool]) -> Iterator[Piece]:
    table = spec.table
    for (name, objective), is_present in zip(spec.objectives.items(), present, strict=False):
        if is_present:
            at = table.block(objective.position, 0, OBJECTIVE_SIZE)
            ring = polygon_corners(table, circle_points(at.x, at.y, HOLDING_DISTANCE + at.half_depth))
            body = outline_of(table, at)
            yield Piece((Polygon(ring, None, _GOLD), Polygon(body, _GOLD, INK)), (body,), spoken(name))


def _obstacle(spec: Spec, at: Block, is_minefield: bool, gap_x: float | None) -> Piece:
    body = outline_of(spec.table, at)
    shapes = [Polygon(body, _MINES if is_minefield else _WIRE, NEUTRAL)]
    if gap_x is not None:
        shapes.append(Polygon(outline_of(spec.table, at._replace(x=gap_x, half_width=0.6)), PAPER))
    return Piece(tuple(shapes), (body,))


def _platoon(
    spec: Spec, number: int | None, unit_id: str, side: int, role: int, teams: Sequence[tuple[Block, bool]]
) -> Piece:
    """With each team comes whether it is drawn pale."""
    shapes, bodies = _drawn(spec.table.width, spec.table.depth, side, tuple(teams))
    tag = "observer" if role == Role.OBSERVER else _name(spec, unit_id)
    return Piece(shapes, bodies, tag, side, number, len(teams))


@functools.lru_cache(maxsize=256)  # most platoons stay as they are from one step of a replay to the next
def _drawn(
    width: float, depth: float, side: int, teams: tuple[tuple[Block, bool], ...]
) -> tuple[tuple[Shape, ...], tuple[tuple[Point, ...], ...]]:
    """The teams with a line round them, to tell the platoon from its neighbours; and each team's outline."""
    from scipy.spatial import ConvexHull

    table = Tabletop.model_construct(width=width, depth=depth)
    points = [(team.x + dx, team.y + dy) for team, _ in teams for dx in (-0.9, 0.9) for dy in (-0.8, 0.8)]
    hull = polygon_corners(table, (points[index] for index in ConvexHull(points).vertices))
    shapes = (shape for team, is_faded in teams for shape in unit_shapes(table, team, side, is_faded))
    return (*shapes, Polygon(hull, None, SIDE_COLOURS[side])), tuple(outline_of(table, team) for team, _ in teams)


def _name(spec: Spec, unit_id: str) -> str:
    """Without the nation."""
    nation, _, rest = unit_id.partition("_")
    is_national = any((unit.faction or "").lower() == nation for unit in spec.units.values())
    return spoken(rest if is_national and rest else unit_id)


def _size(team: Team) -> tuple[float, float]:
    return _SIZES[Kind[team.kind.upper()]]


def set_up_picture(spec: Spec) -> Picture:
    return set_up_view(spec).picture()


def set_up_view(spec: Spec) -> SetUpView:
    armies, obstacles = deploy(spec)
    pieces = list(_objectives(spec, [True] * len(spec.objectives)))
    pieces += (_obstacle(spec, obstacle.at, obstacle.type == "minefield", None) for obstacle in obstacles)
    for side, groups in enumerate(armies):
        for group in groups:
            if at := group.at:
                places = zip(group.slots, group.teams, strict=True)
                teams = [(Block(*to_world(at, *slot), at.dx, at.dy, *_size(team)), False) for slot, team in places]
                number = None if group.role == Role.OBSERVER else group.number
                pieces.append(_platoon(spec, number, group.fielded.id, side, group.role, teams))
    drawn = table_scene(spec.ground(), spec.terrain, pieces, Key(spec.side_names, _LEGEND))
    progress = {
        "rules.start_turn": (),
        "rules.to_move": spec.side_names,
        "rules.delay_counters": (),
        "sides.*.platoons_destroyed": (),
    }
    return SetUpView(drawn, TableCoordinates(spec.table), progress_keys=progress)


def scene(spec: Spec, schema: Schema, battle: Any) -> Scene:
    pieces = list(_objectives(spec, battle.objectives["is_present"]))
    for obstacle in battle.obstacles[: battle.settings.obstacle_count]:
        if not obstacle.is_lifted:
            gap_x = float(obstacle.gap_x) if obstacle.has_gap else None
            pieces.append(_obstacle(spec, Block(*obstacle.at.tolist()), obstacle.is_minefield, gap_x))
    for platoon in battle.platoons[: battle.sides[1].end]:
        if platoon.status == Status.ON_TABLE and (teams := list(_teams(battle, platoon))):
            unit = int(platoon.unit)
            number = piece_number(unit, int(platoon.number) if platoon.role == Role.OBSERVER else 0)
            pieces.append(_platoon(spec, number, schema.units[unit].id, int(platoon.side), platoon.role, teams))
    delays = f"{counted(int(battle.delay_counters), 'delay counter')}. " if spec.is_withdrawal else ""
    return table_scene(spec.ground(), spec.terrain, pieces, Key(spec.side_names, delays + _LEGEND))


def _teams(battle: Any, platoon: Any) -> Iterator[tuple[Block, bool]]:
    teams, is_pinned = battle.teams[platoon.first : platoon.end], bool(platoon.is_pinned)
    kinds, fields = battle.profiles["kind"][teams["profile"]].tolist(), teams[_TEAM_FIELDS].tolist()
    for kind, (x, y, dx, dy, is_destroyed, is_bailed_out, is_bogged) in zip(kinds, fields, strict=True):
        if not is_destroyed:
            yield Block(x, y, dx, dy, *_SIZES[kind]), is_pinned or is_bailed_out or is_bogged
