"""The board as plain shapes. A hex is 2 wide."""

import functools
import math
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from sim.engine.identity_cache import by_tables
from sim.engine.scenario import Fielded
from sim.engine.tallies import Ground, Place, Schema
from sim.games.memoir44.rules.hexes import COLUMNS, POSITION_OF, POSITIONS, ROWS, Position, named
from sim.games.memoir44.rules.terrain import MOVABLE, names_by_hex, sites_of
from sim.games.memoir44.scenario.deployment import deployment
from sim.games.memoir44.scenario.schema import Spec
from sim.shapes import INK, NEUTRAL, PAPER, SIDE_COLOURS, Label, Picture, Point, Polygon, Shape, rectangle, with_key
from sim.words import counted, spoken

if TYPE_CHECKING:
    from sim.games.memoir44.state import Battle

_RADIUS = 2 / math.sqrt(3)
_WIDTH, _HEIGHT = COLUMNS + 1.0, _RADIUS * (1.5 * ROWS + 0.5)
_OPEN_GROUND = {"winter": "#f4f7fa", "desert": "#f0e2c0"}
_PRINTED = ("open", "beach", "ocean")
_FIGURE = {"infantry": "\N{BLACK CIRCLE}", "armor": "\N{BLACK SQUARE}", "artillery": "\N{BLACK UP-POINTING TRIANGLE}"}
_LEGEND = (
    "Figures: " + ", ".join(f"{mark} {arm}" for arm, mark in _FIGURE.items()) + ". \N{BLACK STAR} is an objective."
)

Terrains = tuple[tuple[tuple[str, str], ...], ...]  # for each hex, the name and colour of each layer


def _centre(position: Position, down: float = 0) -> Point:
    return position[1] + 1.0, round(_RADIUS * (1 + 1.5 * position[0]) + down, 3)


def _hexagon(position: Position, scale: float = 1) -> tuple[Point, ...]:
    (x, y), radius = _centre(position), scale * _RADIUS
    angles = (math.radians(degrees) for degrees in range(30, 390, 60))
    return tuple((round(x + radius * math.cos(angle), 3), round(y + radius * math.sin(angle), 3)) for angle in angles)


def _terrains(spec: Spec) -> Terrains:
    colours = {name: terrain.colour for name, terrain in spec.terrain.items()}
    colours["open"] = _OPEN_GROUND.get(spec.board.face, colours["open"])
    return tuple(
        tuple((name, colours[name]) for name in names if name not in MOVABLE) for names in names_by_hex(spec).values()
    )


def _land(terrains: Terrains) -> Iterator[Shape]:
    for position, ((ground, colour), *features) in zip(POSITIONS, terrains, strict=True):
        yield Polygon(_hexagon(position), colour, PAPER)
        yield from (Polygon(_hexagon(position, 0.92), outline=colour) for _, colour in features)
        names = [name for name, _ in features] or [ground] * (ground not in _PRINTED)
        if text := spoken(" + ".join(names)):
            yield Label(_centre(position, -0.6), text, min(0.42, 3.3 / len(text)))
    for column in (7, 17):
        yield from (Polygon(rectangle(column + 0.98, 0.6 * dash, 0.04, 0.3), NEUTRAL) for dash in range(27))


@by_tables("board", "terrain")
def ground_of(spec: Spec) -> Ground:
    """The board as reports draw it, with a place on each hex for the count of units lost there."""
    return _ground(_terrains(spec))


@functools.lru_cache(maxsize=32)
def _ground(terrains: Terrains) -> Ground:
    centres = {named(position): _centre(position) for position in POSITIONS}
    places = tuple(Place(name, rectangle(x - 0.7, round(y - 0.35, 3), 1.4, 1)) for name, (x, y) in centres.items())
    return Ground(("units_lost",), places, Picture(_WIDTH, round(_HEIGHT, 3), tuple(_land(terrains))))


def _board(spec: Spec, obstacles: dict[str, list[Position]], units: Iterable[Shape], sides: list[str]) -> Picture:
    shapes = list(ground_of(spec).backdrop.shapes)
    shapes += [Label(_centre(position, 0.88), named(position), 0.3, "#666666") for position in POSITIONS]
    for objective in spec.objectives.values():
        colour = SIDE_COLOURS[spec.side_names.index(objective.side)] if objective.side in spec.sides else INK
        mark = "\N{UPWARDS DOUBLE ARROW}" if objective.kind == "exit" else "\N{BLACK STAR}"
        shapes += [Label((x + 0.72, y), mark, 0.65, colour) for x, y in map(_centre, objective.hexes)]
    for name, positions in obstacles.items():
        shapes += [Label(_centre(position, 0.58), name, 0.4) for position in positions]
    return with_key(Picture(_WIDTH, _HEIGHT, (*shapes, *units)), sides, 0.7, _LEGEND)


def _short(unit_id: str) -> str:
    """Such as "Inf 5" for infantry_5, and "SF 1" for special_forces_1."""
    words, number = re.findall(r"[^\W\d_]+", unit_id), re.findall(r"\d{1,2}$", unit_id)
    name = words[0][:3].title() if len(words) == 1 else "".join(word[0] for word in words[:3]).upper()
    return " ".join([name, *number]).strip()


def _unit_marker(spec: Spec, unit: Fielded, figures: int, position: Position) -> Iterator[Shape]:
    """Its id, over a mark for each figure. The mark's shape is its arm."""
    (x, y), mark = _centre(position), _FIGURE[spec.units[unit.type].arm]
    yield Polygon(rectangle(x - 0.74, y - 0.38, 1.24, 0.78), SIDE_COLOURS[unit.side])
    yield Label((x - 0.12, y - 0.16), _short(unit.id), 0.42, PAPER)
    yield Label((x - 0.12, y + 0.2), mark * figures if figures <= 4 else f"{figures} {mark}", 0.32, PAPER)


def set_up_picture(spec: Spec) -> Picture:
    """With the captions that no unit covers."""
    shapes: list[Shape] = []
    units = deployment(spec, sites_of(spec))
    for label in spec.board.labels:
        if all(position != label.position for _, position in units):
            shapes.append(Label(_centre(label.position), label.text, 4.2 / max(len(label.text), 11)))
    for unit, position in units:
        shapes += _unit_marker(spec, unit, spec.figures_at_start(unit), position) if position else ()
    edges = {name: "top" if name == spec.board.top else "bottom" for name in spec.sides}
    sides = [f"{name} ({edges[name]}): cards {side.cards}, medals {side.medals}" for name, side in spec.sides.items()]
    return _board(spec, {name: spec.board.hexes.get(name, []) for name in MOVABLE}, shapes, sides)


def picture(spec: Spec, schema: Schema, battle: "Battle") -> Picture:
    shapes: list[Shape] = []
    for index, fielded in enumerate(spec.fielded()):
        if (unit := battle.units[index]).hex in POSITION_OF:
            shapes += _unit_marker(spec, fielded, unit.figures, POSITION_OF[unit.hex])
    obstacles = {
        name: [at for cell, at in POSITION_OF.items() if getattr(battle.hexes[cell], name)] for name in MOVABLE
    }
    sides = [f"{name}: {counted(int(battle.sides[side].medals), 'medal')}" for side, name in enumerate(spec.side_names)]
    return _board(spec, obstacles, shapes, sides)
