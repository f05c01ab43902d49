"""Checks of the terrain, and of the units placed by hand."""

from collections.abc import Collection, Iterator, Mapping

from sim.errors import KeyPath, Problem, dotted, hint, shown
from sim.tabletop.blocks import HAIR, Block, collide, corners
from sim.tabletop.scenario import Table


def _extent(table: Table) -> str:
    return f"x runs from 0 to {table.width:g}, and y from 0 to {table.depth:g}"


def review_areas(table: Table, kinds: Collection[str]) -> Iterator[Problem]:
    """`kinds` are the names of the scenario's kinds of terrain."""
    for name, area in table.areas.items():
        path = "table", "areas", name
        if area.type not in kinds:
            advice = hint(area.type, kinds) if kinds else "define it under [terrain]"
            yield Problem((*path, "type"), f"there is no terrain {shown(area.type)}; {advice}")
        if (area.size is None) == (area.radius is None):
            yield Problem(path, "an area needs either size = [width, depth] or a radius, and not both")
        elif area.radius and area.facing:
            yield Problem((*path, "facing"), "a circle has no facing; leave it out, or give a size for a rectangle")
        if area.position[0] > table.width or area.position[1] > table.depth:
            yield Problem((*path, "position"), f"{shown(area.position)} is off the table: {_extent(table)}")


def review_zone(table: Table, path: KeyPath, depth: float) -> Iterator[Problem]:
    """A deployment zone along a side's own edge must keep to that side's half."""
    if depth > table.depth / 2:
        yield Problem(path, f"found {depth:g}, but the centre line is {table.depth / 2:g} from a side's edge")


def is_inside(table: Table, block: Block) -> bool:
    return all(abs(x) <= table.width / 2 + HAIR and abs(y) <= table.depth / 2 + HAIR for x, y in corners(block))


def stands_in(table: Table, block: Block, name: str) -> bool:
    """Whether any part of a block is in the area of that name."""
    area = table.areas[name]
    shape = table.footprint(area)
    if area.radius is None:
        return collide(block, shape)
    x, y = shape.x - block.x, shape.y - block.y
    aside = max(abs(x * block.dy - y * block.dx) - block.half_width, 0)
    ahead = max(abs(x * block.dx + y * block.dy) - block.half_depth, 0)
    return aside**2 + ahead**2 < (area.radius - HAIR) ** 2


def review_places(table: Table, placed: Mapping[KeyPath, Block], closed: Collection[str] = ()) -> Iterator[Problem]:
    """Units must be on the table, apart, and out of the `closed` areas. `placed` goes by `Spec.path_of`."""
    earlier: dict[KeyPath, Block] = {}
    for path, block in placed.items():
        where, unit = (*path, "position"), f"the unit, which is {2 * block.half_width:g} by {2 * block.half_depth:g},"
        if not is_inside(table, block):
            yield Problem(where, f"{unit} is not wholly on the table: {_extent(table)}")
        for name in closed:
            if stands_in(table, block, name):
                yield Problem(where, f"{unit} stands in {shown(name)}, which it cannot enter; move it clear")
        for other, theirs in earlier.items():
            if collide(block, theirs):
                yield Problem(where, f"{unit} overlaps {dotted(other)}; move one of them")
        earlier[path] = block
