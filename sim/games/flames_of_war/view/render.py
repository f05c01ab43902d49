"""The table as plain shapes, before a battle or during one."""

from collections.abc import Iterable, Iterator
from typing import Any

from sim.engine.tallies import Schema
from sim.games.flames_of_war.enums import Kind, Role, Status
from sim.games.flames_of_war.rules.distances import HOLDING_DISTANCE, OBJECTIVE_SIZE
from sim.games.flames_of_war.scenario.deployment import deploy
from sim.games.flames_of_war.scenario.roster import Team
from sim.games.flames_of_war.scenario.schema import Spec
from sim.shapes import INK, NEUTRAL, SIDE_COLOURS, Label, Picture, Polygon, Shape
from sim.tabletop.blocks import Block, corners, to_world
from sim.tabletop.labels import UnitLabel
from sim.tabletop.render import (
    circle_points,
    compose_picture,
    polygon_corners,
    terrain_shapes,
    text_height,
    to_picture,
    unit_label,
    unit_shapes,
)
from sim.words import counted, spoken

_SIZES = {Kind.INFANTRY: (0.65, 0.35), Kind.GUN: (0.4, 0.5), Kind.TANK: (0.65, 0.95)}  # halves of the width and depth
_LEGEND = "Pale teams are pinned down, bailed out or bogged down. A gold square is an objective."
_GOLD, _WIRE, _MINES = "#f0c419", "#b5b5b5", "#d9a0a0"


def _ground(spec: Spec, present: Iterable[bool]) -> tuple[list[Shape], list[UnitLabel]]:
    """The terrain and the objectives that are present, and the objectives' labels."""
    table, shapes, tags = spec.table, list(terrain_shapes(spec.ground(), spec.terrain)), []
    for (name, objective), is_present in zip(spec.objectives.items(), present, strict=False):
        if is_present:
            at = table.block(objective.position, 0, OBJECTIVE_SIZE)
            ring = circle_points(at.x, at.y, HOLDING_DISTANCE + at.half_depth)
            shapes.append(Polygon(polygon_corners(table, ring), None, _GOLD))
            shapes.append(Polygon(polygon_corners(table, corners(at)), _GOLD, INK))
            tags.append(unit_label(table, [at], None, spoken(name)))
    return shapes, tags


def _obstacle(spec: Spec, at: Block, is_minefield: bool, gap_x: float | None) -> Iterator[Shape]:
    table = spec.table
    yield Polygon(polygon_corners(table, corners(at)), _MINES if is_minefield else _WIRE, NEUTRAL)
    if gap_x is not None:
        yield Polygon(polygon_corners(table, corners(at._replace(x=gap_x, half_width=0.6))), "#ffffff")
    yield Label(to_picture(table, at.x, at.y), "mines" if is_minefield else "wire", 0.7 * text_height(table))


def _outline(spec: Spec, teams: list[Block], side: int) -> Polygon:
    """A line round a platoon, to tell it from its neighbours."""
    from scipy.spatial import ConvexHull

    points = [(team.x + dx, team.y + dy) for team in teams for dx in (-0.9, 0.9) for dy in (-0.8, 0.8)]
    hull = (points[index] for index in ConvexHull(points).vertices)
    return Polygon(polygon_corners(spec.table, hull), None, SIDE_COLOURS[side])


def _name(spec: Spec, unit_id: str) -> str:
    """Without the nation."""
    nation, _, rest = unit_id.partition("_")
    is_national = any((unit.faction or "").lower() == nation for unit in spec.units.values())
    return spoken(rest if is_national and rest else unit_id)


def _size(team: Team) -> tuple[float, float]:
    return _SIZES[Kind[team.kind.upper()]]


def set_up_picture(spec: Spec) -> Picture:
    armies, pieces = deploy(spec)
    shapes, tags = _ground(spec, [True] * len(spec.objectives))
    for piece in pieces:
        shapes += _obstacle(spec, piece.at, piece.type == "minefield", None)
    for side, groups in enumerate(armies):
        for group in groups:
            if at := group.at:
                places = zip(group.slots, group.teams, strict=True)
                teams = [Block(*to_world(at, *slot), at.dx, at.dy, *_size(team)) for slot, team in places]
                shapes += (shape for team in teams for shape in unit_shapes(spec.table, team, side))
                shapes.append(_outline(spec, teams, side))
                name = "observer" if group.role == Role.OBSERVER else group.fielded.id
                tags.append(unit_label(spec.table, teams, side, _name(spec, name)))
    return compose_picture(spec.table, shapes, tags, spec.side_names, _LEGEND)


def picture(spec: Spec, schema: Schema, battle: Any) -> Picture:
    shapes, tags = _ground(spec, battle.objectives["is_present"])
    for obstacle in battle.obstacles[: battle.settings.obstacle_count]:
        if not obstacle.is_lifted:
            gap_x = float(obstacle.gap_x) if obstacle.has_gap else None
            shapes += _obstacle(spec, Block(*obstacle.at.tolist()), obstacle.is_minefield, gap_x)
    for platoon in battle.platoons[: battle.sides[1].end]:
        if platoon.status == Status.ON_TABLE:
            teams = []
            for team in battle.teams[platoon.first : platoon.end]:
                teams.append(Block(team.x, team.y, team.dx, team.dy, *_SIZES[battle.profiles[team.profile].kind]))
                is_faded = platoon.is_pinned or team.is_bailed_out or team.is_bogged
                shapes += unit_shapes(spec.table, teams[-1], platoon.side, faded=bool(is_faded))
            name = "observer" if platoon.role == Role.OBSERVER else schema.units[platoon.unit].id
            shapes.append(_outline(spec, teams, platoon.side))
            tags.append(unit_label(spec.table, teams, platoon.side, _name(spec, name)))
    delays = f"{counted(int(battle.delay_counters), 'delay counter')}. " if spec.is_withdrawal else ""
    return compose_picture(spec.table, shapes, tags, spec.side_names, delays + _LEGEND)
