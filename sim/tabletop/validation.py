"""Checks of a scenario's terrain, deployment zones and hand-placed units."""

from collections.abc import Collection, Iterator, Mapping

from sim.errors import KeyPath, Problem, dotted, hint, shown
from sim.tabletop.blocks import EPSILON, Block, collide, corners
from sim.tabletop.scenario import Tabletop


def _table_limits(table: Tabletop) -> str:
    return f"x runs from 0 to {table.width:g}, and y from 0 to {table.depth:g}"


def validate_areas(table: Tabletop, kinds: Collection[str]) -> Iterator[Problem]:
    """Problems with the areas' types, shapes and positions. `kinds` are the names of the kinds of terrain."""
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
            yield Problem((*path, "position"), f"{shown(area.position)} is off the table: {_table_limits(table)}")


def validate_zone(table: Tabletop, path: KeyPath, depth: float) -> Iterator[Problem]:
    """A deployment zone along a side's own edge must not cross the centre line."""
    if depth > table.depth / 2:
        yield Problem(path, f"found {depth:g}, but the centre line is {table.depth / 2:g} from a side's edge")


def fits_on_table(table: Tabletop, block: Block) -> bool:
    return all(abs(x) <= table.width / 2 + EPSILON and abs(y) <= table.depth / 2 + EPSILON for x, y in corners(block))


def overlaps_area(table: Tabletop, block: Block, name: str) -> bool:
    """Whether any part of a block is in the named area."""
    area = table.areas[name]
    shape = table.footprint(area)
    if area.radius is None:
        return collide(block, shape)
    x, y = shape.x - block.x, shape.y - block.y
    aside = max(abs(x * block.dy - y * block.dx) - block.half_width, 0)
    ahead = max(abs(x * block.dx + y * block.dy) - block.half_depth, 0)
    return aside**2 + ahead**2 < (area.radius - EPSILON) ** 2


def validate_placements(
    table: Tabletop, placed: Mapping[KeyPath, Block], impassable: Collection[str] = ()
) -> Iterator[Problem]:
    """Units must be on the table, clear of each other and outside the `impassable` areas.

    `placed` maps each unit's path in the file (`Spec.path_of`) to its footprint.
    """
    earlier: dict[KeyPath, Block] = {}
    for path, block in placed.items():
        where, unit = (*path, "position"), f"the unit, which is {2 * block.half_width:g} by {2 * block.half_depth:g},"
        if not fits_on_table(table, block):
            yield Problem(where, f"{unit} is not wholly on the table: {_table_limits(table)}")
        for name in impassable:
            if overlaps_area(table, block, name):
                yield Problem(where, f"{unit} stands in {shown(name)}, which it cannot enter; move it clear")
        for other, theirs in earlier.items():
            if collide(block, theirs):
                yield Problem(where, f"{unit} overlaps {dotted(other)}; move one of them")
        earlier[path] = block
