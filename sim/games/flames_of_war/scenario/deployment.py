"""Setting up: each side's groups, who starts off the table, and where the rest and the obstacles stand."""

import copy
from collections.abc import Mapping
from typing import NamedTuple

from sim.engine.game import Data
from sim.engine.identity_cache import by_identity
from sim.games.flames_of_war.ai.attack_choice import plan_attacks
from sim.games.flames_of_war.ai.deployment_choice import give_first_tasks, hold_back, placing_order
from sim.games.flames_of_war.ai.obstacle_choice import obstacles_of
from sim.games.flames_of_war.ai.place_choice import Placer
from sim.games.flames_of_war.ai.table_view import Piece, TableView, bounds_seen_by, view_of
from sim.games.flames_of_war.enums import Role, Status
from sim.games.flames_of_war.scenario.forces import Group, unit_groups
from sim.games.flames_of_war.scenario.schema import ATTACKER, SET_UPS, Spec, placement
from sim.tabletop.blocks import Block

Armies = list[list[Group]]


class SetUps(NamedTuple):
    layouts: list[Armies]  # each side's first set-up, each side's second, and so on
    pieces: list[Piece]  # the obstacles
    replies: list[list[float]]  # for each of the defender's set-ups, the chance of each of the attacker's


def deploy(spec: Spec) -> tuple[Armies, list[Piece]]:
    """Each side's groups in the first of the set-ups, and the obstacles."""
    layouts, pieces, _ = set_ups(spec, 1)
    return layouts[0], pieces


def set_ups(spec: Spec, most: int = SET_UPS) -> SetUps:
    """Those from which a battle draws. In a fair fight the sides draw independently."""
    pieces = [*obstacles_of(spec, 0), *obstacles_of(spec, 1)]
    views = [view_of(spec, side, pieces) for side in range(2)]
    count = most if any(view.varies for view in views) else 1
    armies, odds = dict[int, Armies](), [[1.0] * count] * count
    for view in sorted(views, key=lambda view: spec.plays(view.side, ATTACKER)):
        groups, aims = groups_of(spec, view.side), list[int | None]([None] * count)
        if spec.plays(view.side, ATTACKER):
            aims, odds = plan_attacks(spec, view, groups, armies[1 - view.side])
        plans, placer = [(plan * view.varies, aim) for plan, aim in enumerate(aims)], Placer(spec, view)
        placed = {plan: _set_up(spec, view, placer, groups, *plan) for plan in dict.fromkeys(plans)}
        armies[view.side] = [placed[plan] for plan in plans]
    layouts = [list(pair) for pair in zip(armies[0], armies[1], strict=True)]
    return SetUps(layouts, pieces, [[each / sum(row) for each in row] for row in odds])


@by_identity  # validation and set-up both ask
def groups_of(spec: Spec, side: int) -> list[Group]:
    """In the order in which they act, each battery followed by its observers."""
    units = [unit_groups(spec, number, unit) for number, unit in enumerate(spec.fielded()) if unit.side == side]
    units.sort(key=lambda groups: (groups[0].duty, groups[0].fielded.id))
    hold_back(spec, side, [groups[0] for groups in units if groups[0].role == Role.PLATOON])
    for platoon, *observers in units:
        for observer in observers:
            observer.status = Status.IN_RESERVE if platoon.status == Status.IN_RESERVE else Status.ON_TABLE
    return [group for groups in units for group in groups]


def _set_up(spec: Spec, view: TableView, placer: Placer, army: list[Group], plan: int, aim: int | None) -> list[Group]:
    """Teams are points, so an army that is too large for its zone may overlap itself."""
    side, forward, friends, groups = view.side, 1.0 - 2 * view.side, [], list(map(copy.copy, army))
    give_first_tasks(spec, view, groups, plan, aim)
    present = [group for group in groups if group.status == Status.ON_TABLE]
    for group in present:
        placed = placement(group.fielded)
        if placed.position and group.role != Role.OBSERVER:
            facing = 180 * side if placed.facing is None else placed.facing
            group.at = spec.table.block(placed.position, facing, group.size)
            friends.append(bounds_seen_by(group.at, side))
    for group in placing_order(spec, view, present, plan):
        if group.at is None:
            (right, ahead), (width, depth) = placer.best_place(group, friends, plan), group.size
            group.at = Block(forward * right, forward * ahead, 0.0, forward, width / 2, depth / 2)
            friends.append(bounds_seen_by(group.at, side))
    return groups


def placed_sides(spec: Spec) -> Mapping[str, Data]:
    """Each side's keys for the first set-up, with every unit placed by hand. Observers still choose their places."""
    sides = {}
    for name, groups in zip(spec.side_names, deploy(spec)[0], strict=True):
        units = {group.fielded.id: _placed_unit(spec, group) for group in groups if group.role != Role.OBSERVER}
        sides[name] = {"army": {}, "units": units}
    return sides


def _placed_unit(spec: Spec, group: Group) -> Data:
    keys = placement(group.fielded).model_dump(mode="json", exclude_defaults=True)
    if group.at is None:
        return keys | {"starts": "ambush" if group.status == Status.IN_AMBUSH else "reserve"}
    position = [round(length, 2) for length in spec.table.position(group.at.x, group.at.y)]
    return keys | {"position": keys.get("position", position)}
