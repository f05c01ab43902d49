"""Trying the plans of `set_ups`. Like `placing`, these are kernels that can run as plain Python, on lists."""

from typing import Any, NamedTuple

from sim.tabletop.blocks import EPSILON
from sim.tabletop.placing import NO_LEADER, NO_PLACE, Zone, add_box, best_place, start_with

SHIFTS = 0.0, -0.2, 0.2  # of a line from the zone's middle, as a share of the spare width; each for four plans
_SHIFT_COST = 0.25  # to each unit, for each length of that shift


class Line(NamedTuple):
    """The units that stand abreast."""

    first: int
    end: int
    width: float


class Army(NamedTuple):
    units: Any  # line by line
    interests: Any
    lines: Any
    spare_width: float  # that the zone has beside the longest line
    chances: Any  # a random number for each plan and each unit


class Wish(NamedTuple):
    """What a plan makes of a unit."""

    place: float  # in its line
    side: float  # of the leader that has the same place: -1, 0 or 1
    x: float
    neighbour: int  # which unit has this one's number, counting from the left


def line_up(army: Army, wishes: Any, gap: float, plan: int, middle: float) -> None:
    """Work out how far to the right one plan wants each unit."""
    units, drawn = army.units, plan * len(army.units)
    for number in range(len(army.lines)):
        line, hand = army.lines[number], 1 if plan % 2 else -1
        for index in range(line.first, line.end):
            unit = units[index]
            if not line.first <= unit.leader < line.end:
                hand = hand if unit.masses and plan % 4 >= 2 else -hand
                wishes[index].place = hand * (unit.wing + unit.scatter * army.chances[drawn] + EPSILON)
                wishes[index].side, drawn = 0.0, drawn + 1
        for index in range(line.first, line.end):
            wish = wishes[index]
            if line.first <= units[index].leader < line.end:  # next to the leader, on its outer side
                wish.place = wishes[units[index].leader].place
                wish.side = 1.0 if wish.place > 0 else -1.0
            at = index
            while at > line.first and is_left_of(wish, wishes[wishes[at - 1].neighbour]):
                wishes[at].neighbour, at = wishes[at - 1].neighbour, at - 1
            wishes[at].neighbour = index
        left = middle - line.width / 2
        for at in range(line.first, line.end):
            index = wishes[at].neighbour
            wishes[index].x = left + units[index].width / 2
            left += units[index].width + gap


def is_left_of(one: Wish, other: Wish) -> bool:
    return one.place < other.place or (one.place == other.place and one.side < other.side)


def take_places(zone: Zone, count: int, army: Army, wishes: Any, centres: Any, first: int) -> float:
    """Write each unit's centre from `first` on, and give the sum of their places' values. Followers choose last."""
    total = 0.0
    for turn in range(2 * len(army.units)):
        index = turn % len(army.units)
        unit, x = army.units[index], wishes[index].x
        if (unit.leader != NO_LEADER) != (turn >= len(army.units)):
            continue
        if unit.leader != NO_LEADER:
            beside = (army.units[unit.leader].width + unit.width) / 2 + zone.gap
            x = centres[first + 2 * unit.leader] + min(max(x - wishes[unit.leader].x, -beside), beside)
        value, x, front = best_place(zone, count, unit, army.interests, x)
        if x == NO_PLACE:
            return -NO_PLACE
        add_box(zone, count, x - unit.width / 2, x + unit.width / 2, front, front + unit.depth)
        centres[first + 2 * index], centres[first + 2 * index + 1] = x, front + unit.depth / 2
        total, count = total + value, count + 1
    return total


def try_plans(zone: Zone, taken: Any, army: Army, shifts: bool, wishes: Any, values: Any, centres: Any) -> None:
    """For each plan: its value, which is minus infinity if it does not fit, and each unit's centre."""
    for plan in range(len(values)):
        middle = (SHIFTS[plan // 4 % len(SHIFTS)] if shifts else 0.0) * army.spare_width
        line_up(army, wishes, zone.gap, plan, middle)
        total = take_places(zone, start_with(zone, taken), army, wishes, centres, 2 * plan * len(army.units))
        values[plan] = total - _SHIFT_COST * abs(middle) * len(army.units)
