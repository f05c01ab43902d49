"""Setting up: each side's groups, who starts off the table, and where the rest and the obstacles stand."""

import functools
import itertools
from collections.abc import Mapping
from typing import NamedTuple

from sim.engine.fielding import Troops
from sim.engine.game import Data
from sim.engine.identity_cache import by_identity
from sim.games.flames_of_war.ai.attack_choice import plan_attacks
from sim.games.flames_of_war.ai.deployment_choice import give_first_tasks, hold_back, is_tank_battle, placing_order
from sim.games.flames_of_war.ai.obstacle_choice import obstacles_of
from sim.games.flames_of_war.ai.place_choice import Placer
from sim.games.flames_of_war.ai.table_view import Boxes, Piece, bounds_seen_by, view_of
from sim.games.flames_of_war.enums import Role, Status
from sim.games.flames_of_war.scenario.forces import Group, unit_groups
from sim.games.flames_of_war.scenario.schema import ATTACKER, SET_UPS, Spec, placement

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
    return Deployer(spec, most).set_ups(armies_of(spec))


@by_identity  # validation and set-up both ask
def armies_of(spec: Spec) -> Armies:
    return fielded_armies(spec, Troops())


def fielded_armies(spec: Spec, troops: Troops[list[Group]]) -> Armies:
    """Each side's groups in the order in which they act, each battery followed by its observers."""
    sides, numbers, armies = troops.of(spec, functools.partial(unit_groups, spec)), itertools.count(), []
    for side, fresh in enumerate(sides):
        numbered = zip(fresh, numbers, strict=False)
        units = [[group.copy(number=number) for group in groups] for groups, number in numbered]
        units.sort(key=lambda groups: (groups[0].duty, groups[0].fielded.id))
        platoons = [groups[0] for groups in units if groups[0].role == Role.PLATOON]
        hold_back(spec, side, platoons, enemies=[groups[0] for groups in sides[1 - side]])
        for platoon, *observers in units:
            for observer in observers:
                observer.status = Status.IN_RESERVE if platoon.status == Status.IN_RESERVE else Status.ON_TABLE
        armies.append([group for groups in units for group in groups])
    return armies


class Deployer:
    """Sets up any armies on a scenario's table, and by its sides' tactics. The scenario's own armies are not read."""

    def __init__(self, spec: Spec, most: int = SET_UPS) -> None:
        self._spec, self.pieces = spec, [*obstacles_of(spec, 0), *obstacles_of(spec, 1)]
        self._views = [view_of(spec, side, self.pieces) for side in range(2)]
        self._placers = [Placer(spec, view) for view in self._views]
        self.count = most if any(view.varies for view in self._views) else 1

    def set_ups(self, armies: Armies) -> SetUps:
        spec, count = self._spec, self.count
        sides, odds = dict[int, Armies](), [[1.0] * count] * count
        for view in sorted(self._views, key=lambda view: spec.plays(view.side, ATTACKER)):
            side, aims = view.side, list[int | None]([None] * count)
            if spec.plays(side, ATTACKER):
                aims, odds = plan_attacks(spec, view, armies[side], sides[1 - side])
            plans = [(plan * view.varies, aim) for plan, aim in enumerate(aims)]
            placed = {plan: self._set_up(armies, side, *plan) for plan in dict.fromkeys(plans)}
            sides[side] = [placed[plan] for plan in plans]
        layouts = [list(pair) for pair in zip(sides[0], sides[1], strict=True)]
        return SetUps(layouts, self.pieces, [[each / sum(row) for each in row] for row in odds])

    def _set_up(self, armies: Armies, side: int, plan: int, aim: int | None) -> list[Group]:
        """Teams are points, so an army that is too large for its zone may overlap itself."""
        spec, view, groups = self._spec, self._views[side], [group.copy() for group in armies[side]]
        give_first_tasks(spec, view, groups, plan, aim, is_tank_battle(spec, view, armies[1 - side]))
        present = [group for group in groups if group.status == Status.ON_TABLE]
        friends: Boxes = ()
        for group in (group for group in present if group.fielded.placed):
            placed = placement(group.fielded)
            if placed.position and group.role != Role.OBSERVER:
                facing = 180 * side if placed.facing is None else placed.facing
                group.at = spec.table.block(placed.position, facing, group.size)
                friends += (bounds_seen_by(group.at, side),)
        for group in placing_order(spec, view, present, plan):
            if group.at is None:
                group.at, bounds = self._placers[side].best_place(group, friends, plan)
                friends += (bounds,)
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
