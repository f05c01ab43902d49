"""Keeping followers near their leaders in a finished plan. Like `placing`, these kernels can run as plain Python.

A plan has an x and a y for each unit.
"""

import math
from typing import Any

from sim.tabletop.blocks import EPSILON
from sim.tabletop.placing import NO_KIND, NO_LEADER


def gap_between(units: Any, plan: Any, one: int, other: int) -> float:
    across = abs(plan[2 * one] - plan[2 * other]) - units[one].width / 2 - units[other].width / 2
    along = abs(plan[2 * one + 1] - plan[2 * other + 1]) - units[one].depth / 2 - units[other].depth / 2
    return math.hypot(max(across, 0.0), max(along, 0.0))


def leads(units: Any, leader: int) -> bool:
    followers = 0
    for index in range(len(units)):
        followers += units[index].leader == leader
    return followers > 0


def bring_leader_near(units: Any, plan: Any, follower: int) -> None:
    """The leader changes places with the nearest unit of its kind that leads nobody."""
    nearest = leader = units[follower].leader
    least = round(1e6 * gap_between(units, plan, follower, leader))
    for index in range(len(units)):
        if units[index].kind == units[leader].kind != NO_KIND and not leads(units, index):
            gap = round(1e6 * gap_between(units, plan, follower, index))
            if gap < least:
                nearest, least = index, gap
    for axis in range(2):
        plan[2 * leader + axis], plan[2 * nearest + axis] = plan[2 * nearest + axis], plan[2 * leader + axis]


def gather_followers(units: Any, plan: Any, tether: float) -> bool:
    """Bring each leader near. Whether every follower is then within the tether."""
    is_near = True
    for index in range(len(units)):
        if units[index].leader != NO_LEADER:
            bring_leader_near(units, plan, index)
            is_near = is_near and gap_between(units, plan, index, units[index].leader) <= tether + EPSILON
    return is_near
