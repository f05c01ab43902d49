"""What an army needs in order to have a general staff, a small command or guards."""

import operator
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sim.engine.game import Data
from sim.engine.scenario import Army
from sim.games.napoleon.enums import MAX_GUARDS
from sim.games.napoleon.scenario.schema import SMALL_COMMAND, STAFF, Command, Spec
from sim.words import counted

_MIN_MEN = {"infantry": 20, "cavalry": 7, "artillery": 1}
_REQUIRED = {  # the arms are in the same order
    STAFF: {"infantry": 3, "cavalry": 3, "artillery": 3},
    SMALL_COMMAND: {"infantry": 2, "cavalry": 2, "artillery": 1},
}


class Composition(NamedTuple):
    """Of an army."""

    arms: dict[str, int]  # the units that count towards a command, which guards do not
    guards: int

    def qualifies(self, command_unit: str) -> bool:
        return all(map(operator.ge, self.arms.values(), _REQUIRED[command_unit].values()))

    def missing_units(self, command_unit: str) -> Iterator[str]:
        """What it is short of for a command unit."""
        for arm, needed in _REQUIRED[command_unit].items():
            if (found := self.arms[arm]) < needed:
                noun, size = ("gun", "") if arm == "artillery" else (f"{arm} unit", f" of {_MIN_MEN[arm]} or more")
                yield f"{counted(needed - found, f'more {noun}')}{size} (it has {found} of {needed})"

    def guards_allowed(self, has_command: bool) -> int:
        """Each guard needs a command unit or a gun of its own to protect."""
        return min(MAX_GUARDS, has_command + self.arms["artillery"])


def composition_of(spec: Spec, counts: Iterable[tuple[str, int]]) -> Composition:
    units, arms, guards = spec.units, dict.fromkeys(_MIN_MEN, 0), 0
    for name, count in counts:
        if (unit := units[name]).guard:
            guards += count
        elif unit.arm in arms and unit.models >= _MIN_MEN[unit.arm]:
            arms[unit.arm] += count
    return Composition(arms, guards)


def muster(spec: Spec, side: int, army: Army) -> Data | None:
    """A side's keys for a generated army. If that does not qualify for the side's command, it gets a lesser one."""
    held, own = composition_of(spec, army.items()), spec.side(side).command
    command: Command = "none"
    if own == "staff" and held.qualifies(STAFF):
        command = own
    elif own != "none" and held.qualifies(SMALL_COMMAND):
        command = "double_actions" if own == "staff" else own
    if held.guards and held.guards > held.guards_allowed(command != "none"):
        return None
    return {"army": army, "units": {}, "command": command}
