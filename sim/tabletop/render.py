"""Draws the table, its terrain and its units as the plain shapes of `sim.shapes`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from sim.shapes import (
    INK,
    NEUTRAL,
    PAPER,
    SIDE_COLOURS,
    Label,
    Picture,
    Point,
    Polygon,
    Shape,
    blended,
    rectangle,
    with_key,
)
from sim.tabletop.axes import grid_lines, with_axes
from sim.tabletop.blocks import Block, corners, heading, to_world
from sim.tabletop.labels import UnitLabel, place_labels
from sim.tabletop.scenario import Area, Tabletop, Terrain
from sim.words import spoken

_GRASS = "#eef0dc"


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


def terrain_shapes(table: Tabletop, terrain: Mapping[str, Terrain]) -> Iterator[Shape]:
    """The table, its grid and its areas, each labelled with its name."""
    yield Polygon(rectangle(0, 0, table.width, table.depth), _GRASS, NEUTRAL)
    yield from grid_lines(table)
    yield from (Polygon(_area_corners(table, area), terrain[area.type].colour) for area in table.areas.values())
    for name, area in table.areas.items():
        ink = blended(terrain[area.type].colour, INK, 0.6)
        yield Label(to_picture(table, *table.centred(area.position)), spoken(name), 0.8 * text_height(table), ink)


def unit_shapes(table: Tabletop, block: Block, side: int, faded: bool = False) -> Iterator[Shape]:
    """A unit in its side's colour, with a dark front edge. `faded` marks a state such as shaken or pinned."""
    colour = blended(SIDE_COLOURS[side], PAPER, 0.55 * faded)
    edge = min(block.half_depth / 4, text_height(table) / 8)
    front = Block(*to_world(block, 0, block.half_depth - edge), block.dx, block.dy, block.half_width, edge)
    yield Polygon(polygon_corners(table, corners(block)), colour, PAPER)
    yield Polygon(polygon_corners(table, corners(front)), INK)


def unit_label(table: Tabletop, blocks: Iterable[Block], side: int | None, text: str) -> UnitLabel:
    """The label of a unit that is made of these blocks. A marker, such as an objective, has no side."""
    return UnitLabel(text, side, [polygon_corners(table, corners(block)) for block in blocks])


def compose_picture(
    table: Tabletop, shapes: Sequence[Shape], labels: Sequence[UnitLabel], sides: Sequence[str], note: str
) -> Picture:
    """The finished picture: the shapes and unit labels within axes, above a key to the sides' colours and a note."""
    texts, height = [shape for shape in shapes if isinstance(shape, Label)], text_height(table)
    names = place_labels(labels, texts, (table.width, table.depth), 0.72 * height)
    picture = with_axes(table, Picture(table.width, table.depth, (*shapes, *names)), 0.8 * height)
    return with_key(picture, sides, 1.1 * height, note)
