"""Quick measures that rule things out: sets held as bits, boxes round platoons, and an index of the terrain."""

import math

from sim.games.flames_of_war.state import STRIPS, Battle
from sim.jit import inline, kernel, unsigned
from sim.tabletop.blocks import HAIR
from sim.tabletop.geometry import Footprint


@inline
def rest_of(members: int) -> int:
    return members & (members - 1)


@inline
def square_apart(one: Footprint, other: Footprint) -> float:
    across = max(abs(one.x - other.x) - one.half_width - other.half_width, 0.0)
    along = max(abs(one.y - other.y) - one.half_depth - other.half_depth, 0.0)
    return across * across + along * along


@inline
def apart(one: Footprint, other: Footprint) -> float:
    """The gap between two boxes that are square to the table. No two teams in them are nearer."""
    return math.sqrt(square_apart(one, other))


@inline
def are_close(one: Footprint, other: Footprint, distance: float) -> bool:
    """Whether two such boxes are no farther apart than that."""
    return square_apart(one, other) <= (distance + HAIR) * (distance + HAIR)


@inline
def _strip(battle: Battle, at: float) -> int:
    return unsigned(int(min(max(at * battle.strip_scale + STRIPS / 2, 0.0), STRIPS - 1.0)))


@inline
def areas_within(battle: Battle, left: float, right: float, back: float, front: float) -> int:
    """The areas that may reach into a rectangle."""
    across = battle.files[_strip(battle, right)].begun & battle.files[_strip(battle, left)].unended
    return across & battle.ranks[_strip(battle, front)].begun & battle.ranks[_strip(battle, back)].unended


@inline
def areas_along(battle: Battle, x: float, y: float, to_x: float, to_y: float) -> int:
    """Only areas that reach into the rectangle spanned by a line can be in its way."""
    return areas_within(battle, min(x, to_x), max(x, to_x), min(y, to_y), max(y, to_y))


@kernel
def areas_round(battle: Battle, box: Footprint, margin: float) -> int:
    across, along = box.half_width + margin, box.half_depth + margin
    return areas_within(battle, box.x - across, box.x + across, box.y - along, box.y + along)
