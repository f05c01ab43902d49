"""Trying the plans of `set_ups`, and choosing the best. Like `placing`, these kernels can run as plain Python."""

from typing import Any, NamedTuple

from sim.tabletop.blocks import EPSILON, Block, to_world
from sim.tabletop.followers import gather_followers
from sim.tabletop.placing import NO_LEADER, NO_PLACE, Zone, add_box, best_place, start_with

_SHIFTS = 0.0, -0.2, 0.2  # of a line from the zone's middle, as a share of the spare width; each for four plans
_SHIFT_COST = 0.25  # to each unit, for each length of that shift
PLANS = 4 * len(_SHIFTS)
_DROPPED = -NO_PLACE  # the value of a plan that does not fit, repeats another, or is already chosen


class Army(NamedTuple):
    units: Any
    order: Any  # their indices, line by line
    interests: Any  # unit by unit
    chances: Any  # a random number for each plan and each unit
    gap: float
    tether: float


class Line(NamedTuple):
    """The units that stand abreast, as a range of the army's order."""

    first: int
    end: int
    width: float


class Wish(NamedTuple):
    """What a plan makes of a unit."""

    first_interest: int
    line: int
    place: float  # in its line
    side: float  # of the leader that has the same place: -1, 0 or 1
    x: float
    neighbour: int  # which unit has this one's number, counting line by line from the left


class Room(NamedTuple):
    """Space to work in, since kernels cannot allocate it."""

    boxes: Any  # these two are for the `Zone`
    from_left: Any
    lines: Any
    wishes: Any
    values: Any  # by plan
    centres: Any  # by plan and unit: x and y


def form_lines(zone: Zone, army: Army, room: Room) -> int:
    """Give their number. Units that want the same depth stand abreast, and those that find no room form another."""
    count, spare = 0, 0.0
    for at in range(len(army.order)):
        unit = army.units[army.order[at]]
        if not at or unit.width + zone.gap > spare + EPSILON or unit.back != army.units[army.order[at - 1]].back:
            room.lines[count].first, room.lines[count].width = at, 0.0
            count, spare = count + 1, 2 * zone.half_width + zone.gap
        line = room.lines[count - 1]
        line.end, line.width, spare = at + 1, line.width + (unit.width + zone.gap), spare - (unit.width + zone.gap)
        room.wishes[army.order[at]].line = count - 1
    for number in range(count):
        room.lines[number].width -= zone.gap
    return count


def follows_in_line(army: Army, wishes: Any, index: int) -> bool:
    leader = army.units[index].leader
    return bool(leader != NO_LEADER and wishes[leader].line == wishes[index].line)


def line_up(army: Army, lines: Any, wishes: Any, gap: float, plan: int, middle: float) -> None:
    """Work out how far to the right one plan wants each unit."""
    units, drawn = army.units, plan * len(army.units)
    for number in range(len(lines)):
        line, hand = lines[number], 1 if plan % 2 else -1
        for index in army.order[line.first : line.end]:
            unit = units[index]
            if not follows_in_line(army, wishes, index):
                hand = hand if unit.masses and plan % 4 >= 2 else -hand
                wishes[index].place = hand * (unit.wing + unit.scatter * army.chances[drawn] + EPSILON)
                wishes[index].side, drawn = 0.0, drawn + 1
        for last in range(line.first, line.end):
            index, at = army.order[last], last
            wish = wishes[index]
            if follows_in_line(army, wishes, index):  # next to the leader, on its outer side
                wish.place = wishes[units[index].leader].place
                wish.side = 1.0 if wish.place > 0 else -1.0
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
    for is_follower in False, True:
        for index in army.order:
            unit, wish = army.units[index], wishes[index]
            if (unit.leader != NO_LEADER) != is_follower:
                continue
            x = wish.x
            if is_follower:
                beside = (army.units[unit.leader].width + unit.width) / 2 + zone.gap
                x = centres[first + 2 * unit.leader] + min(max(x - wishes[unit.leader].x, -beside), beside)
            interests = army.interests[wish.first_interest : wish.first_interest + unit.interest_count]
            value, x, front = best_place(zone, count, unit, interests, x)
            if x == NO_PLACE:
                return _DROPPED
            add_box(zone, count, x - unit.width / 2, x + unit.width / 2, front, front + unit.depth)
            centres[first + 2 * index], centres[first + 2 * index + 1] = x, front + unit.depth / 2
            total, count = total + value, count + 1
    return total


def repeats_another(room: Room, plan: int, length: int) -> bool:
    centres = room.centres
    for other in range(plan):
        same = 0
        while room.values[other] != _DROPPED and centres[other * length + same] == centres[plan * length + same]:
            same += 1
            if same == length:
                return True
    return False


def try_plans(zone: Zone, frame: Block, taken: Any, army: Army, room: Room, plans: int, shifts: bool) -> None:
    """Work out the value and the centres of each."""
    lines, length, widest = room.lines[: form_lines(zone, army, room)], 2 * len(army.units), 0.0
    for number in range(len(lines)):
        widest = max(widest, lines[number].width)
    for plan in range(plans):
        middle = (_SHIFTS[plan // 4 % len(_SHIFTS)] if shifts else 0.0) * max(2 * zone.half_width - widest, 0.0)
        line_up(army, lines, room.wishes, zone.gap, plan, middle)
        total = take_places(zone, start_with(zone, frame, taken), army, room.wishes, room.centres, plan * length)
        is_dropped = total == _DROPPED or repeats_another(room, plan, length)
        room.values[plan] = _DROPPED if is_dropped else total - _SHIFT_COST * abs(middle) * len(army.units)


def best_plan(values: Any, plans: int) -> int:
    """The first of the best, or -1 if all are dropped."""
    best = -1
    for plan in range(plans):
        if values[plan] != _DROPPED and (best < 0 or round(1e6 * values[plan]) > round(1e6 * values[best])):
            best = plan
    return best


def choose_plans(frame: Block, taken: Any, army: Army, room: Room, chosen: Any) -> int:
    """Write the best plans' centres, in the table's coordinates, and give their number. `chosen` has room for all.

    Without terrain or obstacles there is nothing to choose by, so only as many plans are tried as are kept.
    """
    length, first, count = 2 * len(army.units), 0, 0
    keep = len(chosen) // length
    plans = len(room.values) if len(taken) or len(army.interests) else keep
    for index in range(len(army.units)):
        room.wishes[index].first_interest, first = first, first + army.units[index].interest_count
    for gap in army.gap, army.gap / 2, 0.0:
        zone = Zone(frame.half_width, 2 * frame.half_depth, gap, room.boxes, room.from_left)
        try_plans(zone, frame, taken, army, room, plans, plans > keep)
        if best_plan(room.values, plans) >= 0:
            break
    for _ in range(keep):
        best = best_plan(room.values, plans)
        if best < 0:
            break
        room.values[best], plan = _DROPPED, room.centres[best * length : (best + 1) * length]
        if gather_followers(army.units, plan, army.tether):
            for at in range(0, length, 2):
                x, y = to_world(frame, plan[at], frame.half_depth - plan[at + 1])
                chosen[count * length + at], chosen[count * length + at + 1] = x, y
            count += 1
    return count
