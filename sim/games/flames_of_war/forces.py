"""An army as groups of teams: each platoon, headquarters and observer, with its formation and where it starts."""

import math
from dataclasses import dataclass
from functools import cached_property

from sim.engine.scenario import Fielded
from sim.games.flames_of_war.roster import Team, Unit, line_up
from sim.games.flames_of_war.rulings import COMMAND_DISTANCE, TANK_COMMAND_BONUS
from sim.games.flames_of_war.scenario import Spec, placement
from sim.games.flames_of_war.terms import Duty, Role, Status
from sim.shapes import Point
from sim.tabletop.blocks import Block

_USUAL_POINTS = {"infantry": 20.0, "gun": 35.0, "tank": 90.0}  # for a team of a unit that has no price
_FILE_SPACING, _RANK_SPACING = 2.5, 2.0
_STATUS = {"table": Status.ON_TABLE, "ambush": Status.IN_AMBUSH, "reserve": Status.IN_RESERVE}


@dataclass
class Group:
    number: int  # of its unit, among all that are fielded
    fielded: Fielded
    unit: Unit
    role: Role
    names: list[str]
    teams: list[Team]
    lost: int  # teams destroyed before the battle
    worth: float  # the points of one team
    status: Status
    task: int = 0  # the objective that it is to take or guard
    at: Block | None = None

    @property
    def main(self) -> Team:
        return self.teams[-1]

    @property
    def strength(self) -> float:
        return self.worth * len(self.teams)

    @property
    def is_on_foot(self) -> bool:
        return self.main.kind == "infantry" or self.main.man_packed

    @cached_property
    def duty(self) -> Duty:
        if self.role != Role.PLATOON:
            return Duty.COMMAND if self.role == Role.HEADQUARTERS else Duty.LOOKOUT
        if any(team.bombardment for team in self.teams):
            return Duty.BATTERY
        return {"infantry": Duty.LINE, "gun": Duty.SUPPORT, "tank": Duty.ARMOUR}[self.main.kind]

    @property
    def command_distance(self) -> float:
        return COMMAND_DISTANCE[self.unit.skill] + TANK_COMMAND_BONUS * (self.main.kind == "tank")

    @property
    def open_order(self) -> float:
        """How far it can spread out against artillery, and stay in command."""
        return min(max(self.command_distance / _FILE_SPACING, 1.0), 1.5)

    @cached_property
    def slots(self) -> list[Point]:
        """Where each team stands, right of the centre and ahead of it. The leader is amid the rear rank."""
        count, spacing = len(self.teams), min(_FILE_SPACING, self.command_distance)
        ranks = 1 + sum(count > most for most in (5, 12, 21))
        slots = []
        for rank in range(ranks):
            files = math.floor((count + rank) / ranks)
            rights = sorted(((file - (files - 1) / 2) * spacing for file in range(files)), key=abs)
            slots += [(right, (rank - (ranks - 1) / 2) * _RANK_SPACING) for right in rights]
        return slots

    @property
    def size(self) -> Point:
        """Its width and depth, with room for the models."""
        model = 2.0 if self.main.kind == "tank" else 1.0
        return 2 * max(right for right, _ in self.slots) + 1.5, 2 * max(ahead for _, ahead in self.slots) + model


def groups_of(spec: Spec, side: int) -> list[Group]:
    """In the order in which they act, each battery followed by its observers."""
    units = [_unit(spec, number, unit) for number, unit in enumerate(spec.fielded()) if unit.side == side]
    units.sort(key=lambda groups: (groups[0].duty, groups[0].fielded.id))
    _hold_back(spec, side, [groups[0] for groups in units if groups[0].role == Role.PLATOON])
    for platoon, *observers in units:
        for observer in observers:
            observer.status = Status.IN_RESERVE if platoon.status == Status.IN_RESERVE else Status.ON_TABLE
    return [group for groups in units for group in groups]


def _unit(spec: Spec, number: int, fielded: Fielded) -> list[Group]:
    unit, (names, observers) = spec.units[fielded.type], spec.teams_of(fielded)
    full, status = line_up(unit, spec.teams)[0], _STATUS[placement(fielded).starts]
    worth = unit.points / len(full) if unit.points else _USUAL_POINTS[spec.teams[full[-1]].kind]

    def group(role: Role, names: list[str], lost: int) -> Group:
        return Group(number, fielded, unit, role, names, [spec.teams[name] for name in names], lost, worth, status)

    platoon = group(Role.HEADQUARTERS if unit.headquarters else Role.PLATOON, names, len(full) - len(names))
    return [platoon, *(group(Role.OBSERVER, [name], 0) for name in observers)]


def _hold_back(spec: Spec, side: int, platoons: list[Group]) -> None:
    """Choose reserves and ambushes from the army's platoons. Those placed by hand count towards each number."""
    given = spec.side(side)
    free = [group for group in platoons if not group.fielded.placed]
    kept = {"none": len(platoons), "half": len(platoons) // 2, "patrol": spec.rules.patrol}[given.reserves]
    wanted = len(platoons) - kept - sum(group.status == Status.IN_RESERVE for group in platoons)
    for group in sorted(free, key=lambda group: (group.duty == Duty.LINE, group.strength))[: max(wanted, 0)]:
        group.status = Status.IN_RESERVE

    enemies = (unit for unit in spec.fielded() if unit.side != side)
    faces_tanks = any(spec.teams[spec.teams_of(unit)[0][-1]].kind == "tank" for unit in enemies)

    def aptness(group: Group) -> tuple[bool, bool, float]:
        is_right_weapon = (group.main.anti_tank > 6) == faces_tanks
        return group.duty in (Duty.SUPPORT, Duty.ARMOUR), is_right_weapon, group.strength

    wanted = given.ambushes - sum(group.status == Status.IN_AMBUSH for group in platoons)
    for group in sorted((g for g in free if g.status == Status.ON_TABLE), key=aptness, reverse=True)[: max(wanted, 0)]:
        group.status = Status.IN_AMBUSH
