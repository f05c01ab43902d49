"""The table as plain shapes, before a battle or during one."""

from collections.abc import Iterable, Iterator
from typing import Any

from sim.engine.tallies import Schema
from sim.games.flames_of_war.deployment import set_up
from sim.games.flames_of_war.roster import Team
from sim.games.flames_of_war.rulings import HOLDING_DISTANCE, MARKER
from sim.games.flames_of_war.scenario import Spec
from sim.games.flames_of_war.terms import Kind, Role, Status
from sim.shapes import INK, NEUTRAL, Label, Picture, Polygon, Shape
from sim.tabletop.blocks import Block, corners, spot
from sim.tabletop.picture import circle, counter, drawn, framed, land, outline, text_height
from sim.words import counted, spoken

_SIZES = {Kind.INFANTRY: (0.8, 0.45), Kind.GUN: (0.55, 0.75), Kind.TANK: (0.8, 1.2)}  # halves of the width and depth
_GOLD, _WIRE, _MINES = "#f0c419", "#b5b5b5", "#d9a0a0"


def _objectives(spec: Spec, present: Iterable[bool]) -> Iterator[Shape]:
    table = spec.table
    for (name, objective), is_present in zip(spec.objectives.items(), present, strict=False):
        if is_present:
            at = table.block(objective.position, 0, MARKER)
            yield Polygon(outline(table, circle(at.x, at.y, HOLDING_DISTANCE + at.half_depth)), None, _GOLD)
            yield Polygon(outline(table, corners(at)), _GOLD, INK)
            yield Label(drawn(table, at.x, at.y), spoken(name), 0.8 * text_height(table))


def _obstacle(spec: Spec, at: Block, is_minefield: bool, gap_x: float | None) -> Iterator[Shape]:
    table = spec.table
    yield Polygon(outline(table, corners(at)), _MINES if is_minefield else _WIRE, NEUTRAL)
    if gap_x is not None:
        yield Polygon(outline(table, corners(at._replace(x=gap_x, half_width=0.6))), "#ffffff")
    yield Label(drawn(table, at.x, at.y), "mines" if is_minefield else "wire", 0.7 * text_height(table))


def _name(spec: Spec, unit_id: str, teams: list[Block], side: int) -> Label:
    """Behind the platoon, and without the nation."""
    table, faction = spec.table, unit_id.partition("_")
    is_national = any((unit.faction or "").lower() == faction[0] for unit in spec.units.values())
    y = (max if side else min)(team.y for team in teams) + (1.7 if side else -1.7)
    y = min(max(y, 0.7 - table.depth / 2), table.depth / 2 - 0.7)
    place = drawn(table, sum(team.x for team in teams) / len(teams), y)
    return Label(place, spoken(faction[2] if is_national and faction[2] else unit_id), 0.8 * text_height(table))


def _size(team: Team) -> tuple[float, float]:
    return _SIZES[Kind[team.kind.upper()]]


def set_up_picture(spec: Spec) -> Picture:
    (armies, pieces), names = set_up(spec), []
    shapes = [*land(spec.ground(), spec.terrain), *_objectives(spec, [True] * len(spec.objectives))]
    for piece in pieces:
        shapes += _obstacle(spec, piece.at, piece.type == "minefield", None)
    for side, groups in enumerate(armies):
        for group in groups:
            if at := group.at:
                places = zip(group.slots, group.teams, strict=True)
                teams = [Block(*spot(at, *slot), at.dx, at.dy, *_size(team)) for slot, team in places]
                shapes += (shape for team in teams for shape in counter(spec.table, team, side))
                names += [_name(spec, group.fielded.id, teams, side)] * (group.role != Role.OBSERVER)
    return framed(spec.table, [*shapes, *names])


def picture(spec: Spec, schema: Schema, state: Any) -> Picture:
    """Teams that are pinned, bailed out or bogged down are pale."""
    shapes, names = [*land(spec.ground(), spec.terrain), *_objectives(spec, state.objectives["is_present"])], []
    for obstacle in state.obstacles[: state.rules.obstacle_count]:
        if not obstacle.is_lifted:
            gap_x = float(obstacle.gap_x) if obstacle.has_gap else None
            shapes += _obstacle(spec, Block(*obstacle.at.tolist()), obstacle.is_minefield, gap_x)
    for platoon in state.platoons[: state.sides[1].last]:
        if platoon.status == Status.ON_TABLE:
            teams = []
            for team in state.teams[platoon.first : platoon.last]:
                teams.append(Block(team.x, team.y, team.dx, team.dy, *_SIZES[state.profiles[team.profile].kind]))
                is_faded = platoon.is_pinned or team.is_bailed_out or team.is_bogged
                shapes += counter(spec.table, teams[-1], platoon.side, faded=bool(is_faded))
            names += [_name(spec, schema.units[platoon.unit].id, teams, platoon.side)] * int(
                platoon.role != Role.OBSERVER
            )
    caption = counted(int(state.delay_counters), "delay counter") if spec.is_withdrawal else ""
    return framed(spec.table, [*shapes, *names], caption)
