"""Distances between axis-aligned bounding boxes, such as the box round a platoon. Cheaper than `geometry.gap`."""

import math

from sim.jit import inline
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import Footprint


@inline
def squared_distance(box: Footprint, x: float, y: float) -> float:
    """The squared distance from a box to a point; 0 if the point is inside."""
    across, along = max(abs(x - box.x) - box.half_width, 0.0), max(abs(y - box.y) - box.half_depth, 0.0)
    return across * across + along * along


@inline
def squared_box_gap(one: Footprint, other: Footprint) -> float:
    """The square of `box_gap`."""
    across = max(abs(one.x - other.x) - one.half_width - other.half_width, 0.0)
    along = max(abs(one.y - other.y) - one.half_depth - other.half_depth, 0.0)
    return across * across + along * along


@inline
def box_gap(one: Footprint, other: Footprint) -> float:
    """The shortest distance between two boxes; 0 if they overlap."""
    return math.sqrt(squared_box_gap(one, other))


@inline
def boxes_within(one: Footprint, other: Footprint, distance: float) -> bool:
    """Whether the gap between two boxes is at most `distance`."""
    return squared_box_gap(one, other) <= (distance + EPSILON) * (distance + EPSILON)
