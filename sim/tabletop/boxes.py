"""Footprints that are square to the table, such as the box round a group of models. They are quick to measure."""

import math

from sim.jit import inline
from sim.tabletop.blocks import HAIR
from sim.tabletop.geometry import Footprint


@inline
def square_to(box: Footprint, x: float, y: float) -> float:
    """The square of the distance from a box to a point; 0 inside it."""
    across, along = max(abs(x - box.x) - box.half_width, 0.0), max(abs(y - box.y) - box.half_depth, 0.0)
    return across * across + along * along


@inline
def square_apart(one: Footprint, other: Footprint) -> float:
    """The square of `apart`."""
    across = max(abs(one.x - other.x) - one.half_width - other.half_width, 0.0)
    along = max(abs(one.y - other.y) - one.half_depth - other.half_depth, 0.0)
    return across * across + along * along


@inline
def apart(one: Footprint, other: Footprint) -> float:
    """The gap between two boxes. No two points in them are nearer."""
    return math.sqrt(square_apart(one, other))


@inline
def are_close(one: Footprint, other: Footprint, distance: float) -> bool:
    """Whether two boxes are no farther apart than that."""
    return square_apart(one, other) <= (distance + HAIR) * (distance + HAIR)
