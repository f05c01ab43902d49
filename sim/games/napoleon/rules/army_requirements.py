"""What an army needs in order to have a general staff, a small command or guards."""

from collections.abc import Iterable, Iterator

from sim.engine.game import Data
from sim.engine.scenario import Army
from sim.games.napoleon.enums import MAX_GUARDS
from sim.games.napoleon.scenario.schema import SMALL_COMMAND, STAFF, Command, Spec, Unit
from sim.words import counted

_MIN_MEN = {"infantry": 20, "cavalry": 7, "artillery": 1}
_REQUIRED = {
    STAFF: {"infantry": 3, "cavalry": 3, "artillery": 3},
    SMALL_COMMAND: {"infantry": 2, "cavalry": 2, "artillery": 1},
}


def _arms_that_count(units: Iterable[Unit]) -> list[str]:
    """Guards do not count as an army's infantry."""
    return [unit.arm for unit in units if not unit.guard and unit.models >= _MIN_MEN.get(unit.arm, 0)]


def _qualifies(command_unit: str, arms: list[str]) -> bool:
    return all(arms.count(arm) >= needed for arm, needed in _REQUIRED[command_unit].items())


def missing_units(command_unit: str, units: Iterable[Unit]) -> Iterator[str]:
    """What an army is short of for a command unit."""
    arms = _arms_that_count(units)
    for arm, needed in _REQUIRED[command_unit].items():
        if (found := arms.count(arm)) < needed:
            noun, size = ("gun", "") if arm == "artillery" else (f"{arm} unit", f" of {_MIN_MEN[arm]} or more")
            yield f"{counted(needed - found, f'more {noun}')}{size} (it has {found} of {needed})"


def guards_allowed(has_command: bool, units: Iterable[Unit]) -> int:
    """Each guard needs a command unit or a gun of its own to protect."""
    return min(MAX_GUARDS, has_command + sum(unit.arm == "artillery" for unit in units))


def muster(spec: Spec, side: int, army: Army) -> Data | None:
    """A side's keys for a generated army. If that does not qualify for the side's command, it gets a lesser one."""
    units, own = [spec.units[name] for name, count in army.items() for _ in range(count)], spec.side(side).command
    command: Command = "none"
    arms = _arms_that_count(units)
    if own == "staff" and _qualifies(STAFF, arms):
        command = own
    elif own != "none" and _qualifies(SMALL_COMMAND, arms):
        command = "double_actions" if own == "staff" else own
    if (guards := sum([unit.guard for unit in units])) and guards > guards_allowed(command != "none", units):
        return None
    return {"army": army, "units": {}, "command": command}
