"""Draws the table, its terrain and its units as a scene."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from sim.scenes.scene import Key, Piece, Scene
from sim.shapes import INK, NEUTRAL, PAPER, SIDE_COLOURS, Label, Point, Polygon, Shape, blended, rectangle
from sim.tabletop.blocks import Block, corners, heading, to_world
from sim.tabletop.scenario import Area, Tabletop, Terrain
from sim.words import spoken

_GRASS, _GRID = "#eef0dc", "#d8dbc4"
_MAX_TICKS = 16


def text_height(table: Tabletop) -> float:
    """A readable text height, in proportion to the table's size."""
    return max(table.width, table.depth) / 45


def to_picture(table: Tabletop, x: float, y: float) -> Point:
    """Convert a point from table-centred coordinates to the picture's, in which y runs down."""
    return round(float(table.width / 2 + x), 3), round(float(table.depth / 2 - y), 3)


def polygon_corners(table: Tabletop, points: Iterable[Point]) -> tuple[Point, ...]:
    """A polygon's corners in picture coordinates. Corners that are off the table are moved to its edge."""
    places = (to_picture(table, x, y) for x, y in points)
    return tuple((min(max(x, 0.0), table.width), min(max(y, 0.0), table.depth)) for x, y in places)


def circle_points(x: float, y: float, radius: float) -> tuple[Point, ...]:
    """The corners of a polygon that approximates a circle."""
    return tuple((x + radius * dx, y + radius * dy) for dx, dy in map(heading, range(0, 360, 10)))


def _area_corners(table: Tabletop, area: Area) -> tuple[Point, ...]:
    at = table.footprint(area)
    return polygon_corners(table, circle_points(at.x, at.y, area.radius) if area.radius else corners(at))


def _ticks(table: Tabletop, length: float) -> list[float]:
    """Round numbers from 0 to `length`, as far apart on both axes."""
    least = max(table.width, table.depth) / _MAX_TICKS
    power = 10.0 ** math.floor(math.log10(least))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
    return [round(count * step, 6) for count in range(int(round(length / step, 6)) + 1)]


def unit_shapes(table: Tabletop, block: Block, side: int, faded: bool = False) -> Iterator[Shape]:
    """A unit in its side's colour, with a dark front edge. `faded` marks a state such as shaken or pinned."""
    colour = blended(SIDE_COLOURS[side], PAPER, 0.55 * faded)
    edge = min(block.half_depth / 4, text_height(table) / 8)
    front = Block(*to_world(block, 0, block.half_depth - edge), block.dx, block.dy, block.half_width, edge)
    yield Polygon(outline_of(table, block), colour, PAPER)
    yield Polygon(outline_of(table, front), INK)


def outline_of(table: Tabletop, block: Block) -> tuple[Point, ...]:
    return polygon_corners(table, corners(block))


def block_piece(table: Tabletop, block: Block, tag: str, side: int, number: int, strength: int, faded: bool) -> Piece:
    """A unit that is one block."""
    return Piece(
        tuple(unit_shapes(table, block, side, faded)), (outline_of(table, block),), tag, side, number, strength
    )


def table_scene(
    table: Tabletop, terrain: Mapping[str, Terrain], pieces: Iterable[Piece], key: Key, lines: Sequence[Shape] = ()
) -> Scene:
    """The table with its grid, its areas and their names. `lines` are drawn on it, under the pieces.

    The axes have the coordinates of scenario files.
    """
    width, depth, height = table.width, table.depth, text_height(table)
    across = tuple((x, f"{x:g}") for x in _ticks(table, width))
    down = tuple((depth - y, f"{y:g}") for y in _ticks(table, depth))
    ground = (
        Polygon(rectangle(0, 0, width, depth), _GRASS, NEUTRAL),
        *(Polygon(((x, 0), (x, depth)), outline=_GRID) for x, _ in across if 0 < x < width),
        *(Polygon(((0, y), (width, y)), outline=_GRID) for y, _ in down if 0 < y < depth),
        *(Polygon(_area_corners(table, area), terrain[area.type].colour) for area in table.areas.values()),
        *lines,
    )
    captions = tuple(
        Label(
            to_picture(table, *table.centred(area.position)),
            spoken(name),
            0.8 * height,
            blended(terrain[area.type].colour, INK, 0.7),
        )
        for name, area in table.areas.items()
    )
    return Scene(width, depth, 0.72 * height, ground, tuple(pieces), key, captions, (across, down))
