"""Setting up: each side's groups, who starts off the table, and where the rest and the obstacles stand."""

import copy
from collections.abc import Mapping

from sim.engine.game import Data
from sim.games.flames_of_war.ai.deployment_choice import deployment_order, give_first_tasks, hold_back
from sim.games.flames_of_war.ai.obstacle_choice import Piece, obstacles_of
from sim.games.flames_of_war.ai.place_choice import best_place
from sim.games.flames_of_war.ai.table_view import TableView, bounds_seen_by, view_of
from sim.games.flames_of_war.enums import Role, Status
from sim.games.flames_of_war.scenario.forces import Group, unit_groups
from sim.games.flames_of_war.scenario.schema import ATTACKER, SET_UPS, Spec, placement
from sim.tabletop.blocks import Block

Armies = list[list[Group]]


def deploy(spec: Spec) -> tuple[Armies, list[Piece]]:
    """Each side's groups in the first of the set-ups, and the obstacles."""
    layouts, pieces = set_ups(spec, 1)
    return layouts[0], pieces


def set_ups(spec: Spec, most: int = SET_UPS) -> tuple[list[Armies], list[Piece]]:
    """The set-ups from which a battle draws, and the obstacles.

    In a withdrawal the attacker sees how the defender has deployed.
    """
    pieces, forces = [*obstacles_of(spec, 0), *obstacles_of(spec, 1)], [groups_of(spec, 0), groups_of(spec, 1)]
    obstacles = [(piece.at, piece.type == "minefield") for piece in pieces]
    views, layouts = [view_of(spec, side, obstacles) for side in range(2)], []
    for plan in range(most if any(view.varies for view in views) else 1):
        armies = [[copy.copy(group) for group in groups] for groups in forces]
        for side in sorted(range(2), key=lambda side: spec.side_names[side] == ATTACKER):
            own_plan = plan * views[side].varies
            give_first_tasks(spec, views[side], armies[side], armies[1 - side], own_plan)
            _place_army(spec, views[side], armies[side], own_plan)
        layouts.append(armies)
    return layouts, pieces


def groups_of(spec: Spec, side: int) -> list[Group]:
    """In the order in which they act, each battery followed by its observers."""
    units = [unit_groups(spec, number, unit) for number, unit in enumerate(spec.fielded()) if unit.side == side]
    units.sort(key=lambda groups: (groups[0].duty, groups[0].fielded.id))
    hold_back(spec, side, [groups[0] for groups in units if groups[0].role == Role.PLATOON])
    for platoon, *observers in units:
        for observer in observers:
            observer.status = Status.IN_RESERVE if platoon.status == Status.IN_RESERVE else Status.ON_TABLE
    return [group for groups in units for group in groups]


def _place_army(spec: Spec, view: TableView, groups: list[Group], plan: int) -> None:
    """Teams are points, so an army that is too large for its zone may overlap itself."""
    side, forward, friends = view.side, 1.0 - 2 * view.side, []
    present = [group for group in groups if group.status == Status.ON_TABLE]
    for group in present:
        placed = placement(group.fielded)
        if placed.position and group.role != Role.OBSERVER:
            facing = 180 * side if placed.facing is None else placed.facing
            group.at = spec.table.block(placed.position, facing, group.size)
            friends.append(bounds_seen_by(group.at, side))
    for group in sorted(present, key=deployment_order):
        if group.at is None:
            (right, ahead), (width, depth) = best_place(spec, view, group, friends, plan), group.size
            group.at = Block(forward * right, forward * ahead, 0.0, forward, width / 2, depth / 2)
            friends.append(bounds_seen_by(group.at, side))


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
