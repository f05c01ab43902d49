"""Automatic deployment: each group is given an objective, and is set down as near to it as its zone allows.

Everything is reckoned as the side sees the table, so equal armies on a symmetric table stand exactly opposite.
"""

import math

from sim.games.flames_of_war.forces import Group, groups_of
from sim.games.flames_of_war.fortifications import Piece, obstacles_of
from sim.games.flames_of_war.scenario import ATTACKER, DEFENDER, Objective, Spec, placement
from sim.games.flames_of_war.terms import Duty, Status
from sim.tabletop.blocks import Block
from sim.tabletop.deployment import deploy

_GUARD_RADIUS = 12.0
_PRIZE_WEIGHT = 1.6  # in a fair fight, how much more goes to taking an objective than to guarding one
_FIRST_TO_LAST = Duty.LINE, Duty.ARMOUR, Duty.SUPPORT, Duty.BATTERY, Duty.COMMAND, Duty.LOOKOUT
_AHEAD_OF_OBJECTIVE = {Duty.LINE: 3.5, Duty.SUPPORT: 2.5, Duty.ARMOUR: 1.0, Duty.BATTERY: 0.0, Duty.LOOKOUT: 5.5}


def set_up(spec: Spec) -> tuple[list[list[Group]], list[Piece]]:
    """Each side's groups, and the obstacles. In a withdrawal the attacker sees how the defender has deployed."""
    pieces = [*obstacles_of(spec, 0), *obstacles_of(spec, 1)]
    armies = [groups_of(spec, 0), groups_of(spec, 1)]
    for side in sorted(range(2), key=lambda side: spec.side_names[side] == ATTACKER):
        _give_tasks(spec, side, armies[side], armies[1 - side])
        _set_down(spec, side, armies[side], [piece.at for piece in pieces])
    return armies, pieces


def _seen_by(spec: Spec, side: int, objective: Objective) -> tuple[float, float]:
    """How far it is to the right of the table's centre, and ahead of it."""
    (x, y), forward = spec.table.centred(objective.position), 1.0 - 2 * side
    return forward * x, forward * y


def chosen_objective(spec: Spec, side: int) -> int | None:
    """The objective to which the attacker's tactics bind him, if they do."""
    tactics, objectives = spec.side(side).tactics, list(spec.objectives.values())
    if not (spec.is_withdrawal and spec.side_names[side] == ATTACKER):
        return None
    if tactics.objective is not None:
        return list(spec.objectives).index(tactics.objective)
    if tactics.go_for not in ("nearest", "lasting"):
        return None

    def rank(index: int) -> tuple[bool, float]:
        will_go = tactics.go_for == "lasting" and objectives[index].placed_by != DEFENDER
        return will_go, _seen_by(spec, side, objectives[index])[1]

    return min(range(len(objectives)), key=rank)


def _shares(spec: Spec, side: int, enemies: list[Group]) -> list[float]:
    """How much of the army each objective should have."""
    objectives = list(spec.objectives.values())
    aheads = [_seen_by(spec, side, objective)[1] for objective in objectives]
    if not spec.is_withdrawal:
        return [_PRIZE_WEIGHT if objective.placed_by == spec.side_names[side] else 1.0 for objective in objectives]
    if spec.side_names[side] == DEFENDER:
        return [math.exp(ahead / 10) for ahead in aheads]  # the enemy comes to the foremost first
    chosen = chosen_objective(spec, side)
    if chosen is None and spec.side(side).tactics.go_for == "spread":
        return [1.0] * len(objectives)

    def difficulty(index: int) -> float:
        place = spec.table.centred(objectives[index].position)
        guards = (group for group in enemies if group.at and math.dist(group.at[:2], place) <= _GUARD_RADIUS)
        return (100 + sum(group.strength for group in guards)) * math.exp(aheads[index] / 8)

    if chosen is None:
        chosen = min(range(len(objectives)), key=difficulty)
    return [float(index == chosen) for index in range(len(objectives))]


def _give_tasks(spec: Spec, side: int, groups: list[Group], enemies: list[Group]) -> None:
    """Platoons are dealt out by their strength. Batteries guard the rear, and observers take different objectives."""
    shares, objectives = _shares(spec, side, enemies), list(spec.objectives.values())
    seen = [_seen_by(spec, side, objective) for objective in objectives]
    wanted = sorted((index for index, share in enumerate(shares) if share), key=lambda at: (-shares[at], seen[at]))
    given, lookouts = [0.0] * len(shares), 0
    for group in sorted(groups, key=lambda group: (_FIRST_TO_LAST.index(group.duty), -group.strength)):
        if position := placement(group.fielded).position:
            group.task = min(wanted, key=lambda index: math.dist(objectives[index].position, position))
        elif group.duty == Duty.LOOKOUT:
            group.task, lookouts = wanted[lookouts % len(wanted)], lookouts + 1
        elif group.duty == Duty.COMMAND:
            group.task = max(wanted, key=lambda index: (shares[index], given[index]))
        elif group.duty == Duty.BATTERY and all(given[index] for index in wanted[:-1]):
            group.task = wanted[-1]
        else:
            group.task = max(wanted, key=lambda index: shares[index] / (given[index] + group.strength / 4))
        given[group.task] += group.strength * (group.status != Status.IN_AMBUSH and group.duty != Duty.LOOKOUT)


def _set_down(spec: Spec, side: int, groups: list[Group], taken: list[Block]) -> None:
    table = spec.table
    rough = [
        table.footprint(area)
        for area in table.areas.values()
        if spec.terrain[area.type].going in ("difficult", "very_difficult")
    ]
    present = [group for group in groups if group.status == Status.ON_TABLE]
    for group in present:
        placed = placement(group.fielded)
        if placed.position and group.duty != Duty.LOOKOUT:
            group.at = table.block(placed.position, 180 * side if placed.facing is None else placed.facing, group.size)
            taken.append(group.at)
    for group in sorted(present, key=lambda group: (_FIRST_TO_LAST.index(group.duty), -group.strength)):
        if group.at is None:
            best, whole = _zone_for(spec, side, group), table.zone(side, spec.side(side).deployment_depth)
            tries = [(best, taken if group.is_on_foot else taken + rough), (whole, taken), (whole, [])]
            found = next(filter(None, (deploy(zone, [group.size], blocks, 0.5) for zone, blocks in tries)), None)
            # Teams are points, so an army too large for its zone may stand on the same ground twice.
            group.at = found[0] if found else whole._replace(half_width=group.size[0] / 2, half_depth=group.size[1] / 2)
            taken.append(group.at)


def _zone_for(spec: Spec, side: int, group: Group) -> Block:
    """The part of the side's zone whose front and middle are where the group would best stand."""
    table, forward = spec.table, 1.0 - 2 * side
    right, ahead = _seen_by(spec, side, list(spec.objectives.values())[group.task])
    zone_depth, (width, depth) = spec.side(side).deployment_depth, group.size
    front = ahead + table.depth / 2 + _AHEAD_OF_OBJECTIVE.get(group.duty, 0.0)
    if front > zone_depth:  # the objective is out of the zone
        front = {Duty.BATTERY: depth + 1, Duty.COMMAND: zone_depth - 3.5}.get(group.duty, zone_depth)
    front = min(max(front, depth), zone_depth)
    half_width = min(max(table.width / 2 - abs(right), width / 2, 12.0), table.width / 2)
    if group.duty == Duty.COMMAND:
        half_width = 4.0
    right = min(max(right, half_width - table.width / 2), table.width / 2 - half_width)
    return table.zone(side, front)._replace(x=forward * right, half_width=half_width)
