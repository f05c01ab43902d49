"""What units that were placed by hand bring to `sim odds` from the table."""

from typing import NamedTuple

from sim.engine.game import Attack
from sim.engine.scenario import Fielded

ASK_WITH_A_RANGE = "give a range to leave its position out"


class Shot(NamedTuple):
    """One attacker's shot as the battle starts. The default is that of units that are not on the table."""

    range: float | None = None  # None unless it was measured
    conditions: frozenset[str] = frozenset()
    hindrance: str = ""  # why it cannot be taken from there


def has_position(unit: Fielded) -> bool:
    return getattr(unit.placed, "position", None) is not None


def is_measured(attack: Attack, attacker: Fielded) -> bool:
    """Range and sight come from the table only between enemies that both have a position, if no range was given."""
    is_enemy = attacker.side != attack.target.side
    return attack.range is None and is_enemy and has_position(attacker) and has_position(attack.target)
