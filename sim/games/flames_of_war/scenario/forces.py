"""An army as groups of teams: each platoon, headquarters and observer, with its formation and where it starts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from sim.engine.scenario import Fielded
from sim.games.flames_of_war.enums import Duty, Role, Status
from sim.games.flames_of_war.rules.distances import COMMAND_DISTANCE, TANK_COMMAND_BONUS
from sim.games.flames_of_war.scenario.roster import Team, Unit, team_names
from sim.games.flames_of_war.scenario.schema import Spec, placement
from sim.shapes import Point
from sim.tabletop.blocks import Block

_FILE_SPACING, _RANK_SPACING = 2.5, 2.0
_RANK_LIMITS = 5, 12, 21  # the most teams that stand in one, two and three ranks
_STATUS = {"table": Status.ON_TABLE, "ambush": Status.IN_AMBUSH, "reserve": Status.IN_RESERVE}


@dataclass
class Group:
    fielded: Fielded
    unit: Unit
    role: Role
    names: list[str]
    teams: list[Team]
    lost: int  # teams destroyed before the battle
    team_value: list[float]  # the points of one team, as each side judges it
    status: Status
    number: int = 0  # of its unit, among all that are fielded
    task: int = 0  # the objective that it is to take or guard
    at: Block | None = None

    def __post_init__(self) -> None:
        self.main = self.teams[-1]
        self.key = self.fielded.side, self.fielded.id, self.names[-1]
        """The same for its copies, whichever army they are in."""
        self.strength, self.duty = self.team_value[self.fielded.side] * len(self.teams), self._duty()
        self.slots = _formation(len(self.teams), min(_FILE_SPACING, self.command_distance))
        rights, aheads = zip(*self.slots, strict=True)
        self.size = 2 * max(rights) + 1.5, 2 * max(aheads) + (2.0 if self.main.kind == "tank" else 1.0)
        """Its width and depth, with room for the models."""

    def copy(self, **changes: Any) -> "Group":
        """As `dataclasses.replace`, but it works nothing out again."""
        other = object.__new__(Group)
        other.__dict__ = self.__dict__ | changes
        return other

    def _duty(self) -> Duty:
        if self.role != Role.PLATOON:
            return Duty.COMMAND if self.role == Role.HEADQUARTERS else Duty.OBSERVER
        if any(team.bombardment for team in self.teams):
            return Duty.BATTERY
        return {"infantry": Duty.INFANTRY, "gun": Duty.SUPPORT, "tank": Duty.ARMOUR}[self.main.kind]

    @property
    def is_on_foot(self) -> bool:
        return self.main.kind == "infantry" or self.main.man_packed

    @property
    def command_distance(self) -> float:
        return COMMAND_DISTANCE[self.unit.skill] + TANK_COMMAND_BONUS * (self.main.kind == "tank")

    @property
    def max_spread(self) -> float:
        """The multiple of its usual frontage at which its teams are a command distance apart."""
        return max(self.command_distance / _FILE_SPACING, 1.0)


@cache
def _formation(count: int, spacing: float) -> Sequence[Point]:
    """Where each team stands, right of the centre and ahead of it. The leader is in the middle of the rear rank."""
    ranks = 1 + sum(count > most for most in _RANK_LIMITS)
    slots = []
    for rank in range(ranks):
        files = math.floor((count + rank) / ranks)
        rights = sorted(((file - (files - 1) / 2) * spacing for file in range(files)), key=abs)
        slots += [(right, (rank - (ranks - 1) / 2) * _RANK_SPACING) for right in rights]
    return tuple(slots)


def unit_groups(spec: Spec, fielded: Fielded) -> list[Group]:
    """A unit's platoon, and then each of its observers."""
    unit, (names, observers) = spec.units[fielded.type], spec.teams_of(fielded)
    full, status = team_names(unit, spec.teams)[0], _STATUS[placement(fielded).starts]
    unpriced = f"{spec.teams[full[-1]].kind}_points"
    value = [
        unit.points / len(full) if unit.points else getattr(side.weights, unpriced) for side in spec.sides.values()
    ]

    def group(role: Role, names: list[str], lost: int) -> Group:
        return Group(fielded, unit, role, names, [spec.teams[name] for name in names], lost, value, status)

    platoon = group(Role.HEADQUARTERS if unit.headquarters else Role.PLATOON, names, len(full) - len(names))
    return [platoon, *(group(Role.OBSERVER, [name], 0) for name in observers)]
