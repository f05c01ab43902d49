"""The board as plain shapes. A hex is 2 wide."""

import functools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sim.engine.identity_cache import by_tables
from sim.engine.scenario import Fielded
from sim.engine.set_up_view import SetUpView
from sim.engine.tallies import Ground, Place, Schema
from sim.games.memoir44.rules.adjacency import is_listed
from sim.games.memoir44.rules.cards import CARD_KINDS, title
from sim.games.memoir44.rules.hexes import COLUMNS, POSITION_OF, POSITIONS, ROWS, Position, named, neighbours
from sim.games.memoir44.rules.terrain import MOVABLE, names_by_hex, sites_of
from sim.games.memoir44.scenario.deployment import deployment
from sim.games.memoir44.scenario.schema import DAYLIGHT, Spec
from sim.scenes.scene import Key, Piece, Scene
from sim.shapes import INK, NEUTRAL, PAPER, SIDE_COLOURS, Label, Picture, Point, Polygon, Shape, rectangle
from sim.words import counted, spoken

_RADIUS = 2 / math.sqrt(3)
_WIDTH, _HEIGHT = COLUMNS + 1.0, _RADIUS * (1.5 * ROWS + 0.5)
_OPEN_GROUND = {"winter": "#f4f7fa", "desert": "#f0e2c0"}
_PRINTED = ("open", "beach", "ocean")
_FIGURE = {"infantry": "\N{BLACK CIRCLE}", "armor": "\N{BLACK SQUARE}", "artillery": "\N{BLACK UP-POINTING TRIANGLE}"}
_LEGEND = (
    "Figures: " + ", ".join(f"{mark} {arm}" for arm, mark in _FIGURE.items()) + ". \N{BLACK STAR} is an objective."
)

_TEXT = 0.46
_ROAD = "#8c8573"
_ON_SNOW = "#c5ced6"  # the border of a hex
_FIGURE_CORNERS = {"infantry": range(0, 360, 30), "armor": range(45, 360, 90), "artillery": range(30, 360, 120)}

Terrains = tuple[tuple[tuple[str, str], ...], ...]  # for each hex, the name and colour of each layer


def centre_of(position: Position, down: float = 0) -> Point:
    return position[1] + 1.0, round(_RADIUS * (1 + 1.5 * position[0]) + down, 3)


class _HexCoordinates:
    def point_of(self, position: Sequence[int]) -> Point:
        return centre_of((position[0], position[1]))

    def position_at(self, point: Point) -> list[int]:
        """Of two hexes as near, an odd row takes the right one and an even row the left, so a step up can be undone."""
        return list(
            min(POSITIONS, key=lambda at: math.dist(centre_of(at), (point[0] + at[0] % 2 / 50 - 0.01, point[1])))
        )

    def beside(self, position: Sequence[int], right: int, down: int) -> list[int]:
        x, y = self.point_of(position)
        return self.position_at((x + 2 * right, y + 1.5 * _RADIUS * down))


def _hexagon(position: Position, scale: float = 1) -> tuple[Point, ...]:
    (x, y), radius = centre_of(position), scale * _RADIUS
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
        yield Polygon(_hexagon(position), colour, _ON_SNOW if colour == _OPEN_GROUND["winter"] else PAPER)
        yield from (Polygon(_hexagon(position, 0.92), outline=colour) for _, colour in features)
        names = [name for name, _ in features] or [ground] * (ground not in _PRINTED)
        if text := spoken(" + ".join(names)):
            yield Label(centre_of(position, -0.6), text, min(0.42, 3.3 / len(text)))
    for column in (7, 17):
        yield from (Polygon(rectangle(column + 0.98, 0.6 * dash, 0.04, 0.3), NEUTRAL) for dash in range(27))


@by_tables("board", "terrain")
def ground_of(spec: Spec) -> Ground:
    """The board as reports draw it, with a place on each hex for the count of units lost there."""
    return _ground(_terrains(spec))


@functools.lru_cache(maxsize=32)
def _ground(terrains: Terrains) -> Ground:
    centres = {named(position): centre_of(position) for position in POSITIONS}
    places = tuple(Place(name, rectangle(x - 0.7, round(y - 0.35, 3), 1.4, 1)) for name, (x, y) in centres.items())
    return Ground(("units_lost",), places, Picture(_WIDTH, round(_HEIGHT, 3), tuple(_land(terrains))))


@functools.lru_cache(maxsize=32)
def _numbered(terrains: Terrains) -> tuple[Shape, ...]:
    numbers = (Label(centre_of(position, 0.9), named(position), 0.32, "#666666") for position in POSITIONS)
    return *_ground(terrains).backdrop.shapes, *numbers


def _stroke(start: Point, end: Point, width: float, colour: str) -> Polygon:
    across = width / 2 / math.dist(start, end)
    x, y = across * (end[1] - start[1]), across * (start[0] - end[0])
    corners = ((start, 1), (end, 1), (end, -1), (start, -1))
    return Polygon(tuple((round(at[0] + sign * x, 3), round(at[1] + sign * y, 3)) for at, sign in corners), colour)


@by_tables("board", "terrain")
def _backdrop(spec: Spec) -> tuple[Shape, ...]:
    """The numbered hexes, with a short line where two roads are joined, and one along each wall."""
    roads, lines = {at for at, site in sites_of(spec).items() if site.any("road")}, []
    for one, other in ((at, beside) for at in sorted(roads) for _, beside in neighbours(at) if at < beside in roads):
        if not is_listed(spec.board.road_gaps, one, other):
            (x, y), (to_x, to_y) = centre_of(one), centre_of(other)
            start, end = ((x + share * (to_x - x), y + share * (to_y - y)) for share in (0.38, 0.62))
            lines.append(_stroke(start, end, 0.2, _ROAD))
    for one, other in spec.board.walls:
        start, end = sorted(_hexagon(one), key=lambda corner: math.dist(corner, centre_of(other)))[:2]
        lines.append(_stroke(start, end, 0.12, INK))
    return *_numbered(_terrains(spec)), *lines


def _colour_of(spec: Spec, side: str) -> str:
    return SIDE_COLOURS[spec.side_names.index(side)] if side in spec.sides else INK


def _marks(spec: Spec, obstacles: dict[str, list[Position]], mines: dict[Position, int]) -> Iterator[Label]:
    """`mines` are strengths, which are below 0 while they are hidden. They have the colour of their owner."""
    for name, positions in obstacles.items():
        yield from (Label(centre_of(at, 0.6), name, 0.38) for at in positions if at not in mines)
    owners = {at: side for side, positions in spec.board.minefields.items() for at in positions}
    for at, strength in mines.items():
        names = [name for name, positions in obstacles.items() if at in positions]
        text = " + ".join([*names, "mines" if strength < 0 else f"mines {strength}"])
        yield Label(centre_of(at, 0.6), text, 0.38, _colour_of(spec, owners[at]))
    for objective in spec.objectives.values():
        for at in objective.hexes:
            (x, y), mark = centre_of(at), _exit_arrow(at) if objective.kind == "exit" else "\N{BLACK STAR}"
            yield Label((x + 0.76, y), mark, 0.65, _colour_of(spec, objective.side))


def _exit_arrow(position: Position) -> str:
    """It points off the board."""
    row, column = position
    if row in (0, ROWS - 1):
        return "\N{DOWNWARDS DOUBLE ARROW}" if row else "\N{UPWARDS DOUBLE ARROW}"
    return "\N{RIGHTWARDS DOUBLE ARROW}" if column > 1 else "\N{LEFTWARDS DOUBLE ARROW}"


def _legend(visibility: int) -> str:
    return _LEGEND + f" Night: the range is {visibility} at most." * (visibility < DAYLIGHT)


def _board(spec: Spec, marks: Iterable[Label], units: Iterable[Piece], key: Key) -> Scene:
    markers = (Piece((mark,), ((mark.centre,),)) for mark in marks)
    return Scene(_WIDTH, _HEIGHT, _TEXT, _backdrop(spec), (*markers, *units), key)


def _short(unit_id: str) -> str:
    """Such as "Inf 5" for infantry_5, and "SF 1" for special_forces_1."""
    words, number = re.findall(r"[^\W\d_]+", unit_id), re.findall(r"\d{1,2}$", unit_id)
    name = words[0][:3].title() if len(words) == 1 else "".join(word[0] for word in words[:3]).upper()
    return " ".join([name, *number]).strip()


def _figure(arm: str, x: float, y: float) -> Polygon:
    angles, radius = map(math.radians, _FIGURE_CORNERS[arm]), 0.1 if arm == "infantry" else 0.135
    return Polygon(tuple((x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles), PAPER)


@functools.lru_cache(maxsize=1024)
def _unit(number: int, unit_id: str, side: int, arm: str, figures: int, position: Position) -> Piece:
    """Its id, over a mark for each figure. The mark's shape is its arm."""
    x, y = centre_of(position)
    body, x = rectangle(x - 0.8, y - 0.4, 1.32, 0.82), x - 0.14
    shapes: list[Shape] = [Polygon(body, SIDE_COLOURS[side]), Label((x, y - 0.16), _short(unit_id), _TEXT, PAPER)]
    if figures <= 4:
        shapes += [_figure(arm, x + 0.28 * (place - (figures - 1) / 2), y + 0.23) for place in range(figures)]
    else:
        shapes.append(Label((x, y + 0.23), f"{figures} {_FIGURE[arm]}", 0.36, PAPER))
    return Piece(tuple(shapes), (body,), "", side, number, figures)


def _piece(spec: Spec, number: int, unit: Fielded, figures: int, position: Position) -> Piece:
    return _unit(number, unit.id, unit.side, spec.units[unit.type].arm, figures, position)


def set_up_picture(spec: Spec) -> Picture:
    return set_up_view(spec).picture()


def set_up_view(spec: Spec) -> SetUpView:
    """With the captions that no unit covers."""
    units = deployment(spec, sites_of(spec))
    captions = [
        Label(centre_of(label.position), label.text, 4.2 / max(len(label.text), 11))
        for label in spec.board.labels
        if all(position != label.position for _, position in units)
    ]
    pieces = [_piece(spec, n, unit, spec.figures_at_start(unit), at) for n, (unit, at) in enumerate(units) if at]
    edges = {name: "top" if name == spec.board.top else "bottom" for name in spec.sides}
    sides = (
        f"{name} ({edges[name]}): cards {side.cards}, medals to win {side.medals}" for name, side in spec.sides.items()
    )
    obstacles = {name: spec.board.hexes.get(name, []) for name in MOVABLE}
    marks = _marks(spec, obstacles, {at: -1 for positions in spec.board.minefields.values() for at in positions})
    key = Key(tuple(sides), _legend(spec.rules.visibility))
    cards = sorted(map(title, range(CARD_KINDS)))
    progress: dict[str, Sequence[str]] = {
        "rules.start_turn": (),
        "rules.to_move": (),
        "rules.discards": cards,
        "sides.*.hand": cards,
        "sides.*.starting_medals": (),
        "sides.*.last_card": cards,
        "sides.*.last_section": (),
        **{f"sides.{name}.paradrop.units": () for name, side in spec.sides.items() if side.paradrop.units},
    }
    return SetUpView(_board(spec, marks, pieces, key), _HexCoordinates(), captions, progress_keys=progress)


def scene(spec: Spec, schema: Schema, battle: Any) -> Scene:
    pieces = [
        _piece(spec, number, fielded, int(unit.figures), POSITION_OF[unit.hex])
        for number, fielded in enumerate(spec.fielded())
        if (unit := battle.units[number]).hex in POSITION_OF
    ]
    obstacles = {name: [POSITION_OF[cell] for cell in battle.hexes[name].nonzero()[0]] for name in MOVABLE}
    sides = (
        f"{name}: {side.medals} of {counted(int(side.medals_needed), 'medal')}"
        for name, side in zip(spec.side_names, battle.sides, strict=True)
    )
    mines = {POSITION_OF[cell]: int(battle.hexes["mines"][cell]) for cell in battle.hexes["has_mines"].nonzero()[0]}
    key = Key(tuple(sides), _legend(int(battle.visibility)), tuple(map(_hand, battle.sides)))
    return _board(spec, _marks(spec, obstacles, mines), pieces, key)


def _hand(side: Any) -> tuple[str, ...]:
    return tuple(
        title(card) + " (commissar)" * bool(card == side.commissar_card and not copy)
        for card, held in enumerate(side.hand)
        for copy in range(held)
    )
