"""A table, its terrain and the blocks on it as plain shapes."""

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
from sim.tabletop.blocks import Block, corners, heading, spot
from sim.tabletop.scenario import Area, Table, Terrain
from sim.tabletop.tags import Tag, placed
from sim.words import spoken

_GRASS = "#eef0dc"


def text_height(table: Table) -> float:
    """A height of text that can be read, whatever the table's size and unit of length."""
    return max(table.width, table.depth) / 45


def drawn(table: Table, x: float, y: float) -> Point:
    """Where a point of the kernels is in the picture, whose y runs down."""
    return round(float(table.width / 2 + x), 3), round(float(table.depth / 2 - y), 3)


def outline(table: Table, points: Iterable[Point]) -> tuple[Point, ...]:
    """The corners of a polygon in the picture. Any that are off the table are drawn at its edge."""
    places = (drawn(table, x, y) for x, y in points)
    return tuple((min(max(x, 0.0), table.width), min(max(y, 0.0), table.depth)) for x, y in places)


def circle(x: float, y: float, radius: float) -> tuple[Point, ...]:
    return tuple((x + radius * dx, y + radius * dy) for dx, dy in map(heading, range(0, 360, 10)))


def _edge(table: Table, area: Area) -> tuple[Point, ...]:
    at = table.footprint(area)
    return outline(table, circle(at.x, at.y, area.radius) if area.radius else corners(at))


def land(table: Table, terrain: Mapping[str, Terrain]) -> Iterator[Shape]:
    """The table and its areas, each with its name."""
    yield Polygon(rectangle(0, 0, table.width, table.depth), _GRASS, NEUTRAL)
    yield from (Polygon(_edge(table, area), terrain[area.type].colour) for area in table.areas.values())
    for name, area in table.areas.items():
        ink = blended(terrain[area.type].colour, INK, 0.6)
        yield Label(drawn(table, *table.centred(area.position)), spoken(name), 0.8 * text_height(table), ink)


def counter(table: Table, block: Block, side: int, faded: bool = False) -> Iterator[Shape]:
    """A unit in its side's colour, with a dark front edge. A `faded` one is shaken, pinned or the like."""
    colour = blended(SIDE_COLOURS[side], PAPER, 0.55 * faded)
    edge = min(block.half_depth / 4, text_height(table) / 8)
    front = Block(*spot(block, 0, block.half_depth - edge), block.dx, block.dy, block.half_width, edge)
    yield Polygon(outline(table, corners(block)), colour, PAPER)
    yield Polygon(outline(table, corners(front)), INK)


def tag(table: Table, blocks: Iterable[Block], side: int, text: str) -> Tag:
    """The name of a unit that is made of these blocks."""
    return Tag(text, side, [outline(table, corners(block)) for block in blocks])


def framed(table: Table, shapes: Sequence[Shape], tags: Sequence[Tag], sides: Sequence[str], note: str) -> Picture:
    """The picture of a table, with its units' tags, over a key to the sides' colours and a note."""
    words, height = [shape for shape in shapes if isinstance(shape, Label)], text_height(table)
    names = placed(tags, words, (table.width, table.depth), 0.72 * height)
    return with_key(Picture(table.width, table.depth, (*shapes, *names)), sides, 1.1 * height, note)
