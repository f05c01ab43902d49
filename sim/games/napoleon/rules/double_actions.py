"""Double actions: who may be given the order, and the enemy's contest."""

from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.enums import Arm, Counter, Happening
from sim.games.napoleon.rules.rolls import NO_SALT, Purpose, key_for, roll_off
from sim.games.napoleon.state import Battle, Side, Ties, Unit, side_at
from sim.jit import inline, kernel, unsigned

_INFANTRY, _CAVALRY, _ARTILLERY = Arm.INFANTRY.value, Arm.CAVALRY.value, Arm.ARTILLERY.value


@inline
def is_extra(battle: Battle, unit: Unit, first: int) -> bool:
    """Whether an order would give a unit an action besides its own. `first` is the unit that has just acted."""
    return (unit.number == first) | (battle.rules.second_action_is_extra != 0)


@inline
def orders_left(ours: Side) -> int:
    return ours.double_actions[_INFANTRY] + ours.double_actions[_CAVALRY] + ours.double_actions[_ARTILLERY]


@inline
def may_be_ordered(battle: Battle, unit: Unit, first: int) -> bool:
    """One order a phase at most, so that no unit ever takes three actions."""
    has_use = side_at(battle, unit.side).double_actions[unsigned(unit.arm)] > 0
    return has_use & (unit.was_ordered == 0) & (is_extra(battle, unit, first) | (unit.has_acted == 0))


@inline
def may_contest(battle: Battle, unit: Unit) -> bool:
    enemy = side_at(battle, 1 - unit.side)
    return enemy.has_double_actions != 0 and (enemy.double_actions[unit.arm] > 0 or not battle.rules.contest_costs_use)


@kernel
def declare(battle: Battle, tables: Tables, unit: Unit, is_contested: bool) -> bool:
    """Give the order, from the allowance of the unit that is to take the second action. True if it stands."""
    core, rules, ours = battle.core, battle.rules, side_at(battle, unit.side)
    left = ours.double_actions[unit.arm] - 1
    note(core, tables, Happening.DOUBLE_ACTION, unit.side, unit.number, NOBODY, (unit.arm, left, 0, 0))
    stands = True
    if is_contested:
        side_at(battle, 1 - unit.side).double_actions[unit.arm] -= rules.contest_costs_use
        key = key_for(battle, NO_SALT, Purpose.CONTEST, 2 * ours.declared + unit.side)
        declarer, contester = roll_off(key, rules.contest_ties != Ties.REROLL)
        stands = declarer > contester or (declarer == contester and rules.contest_ties == Ties.DECLARER)
        dice = (contester, declarer, int(stands), 0)
        note(core, tables, Happening.CONTEST, 1 - unit.side, NOBODY, unit.number, dice)
    ours.declared += 1
    if stands or not rules.cancelled_use_is_kept:
        ours.double_actions[unit.arm] = left
    count(core, tables, Counter.DOUBLE_ACTIONS_MADE if stands else Counter.DOUBLE_ACTIONS_CANCELLED, unit.side, 1)
    return stands


@kernel
def forfeit(battle: Battle, tables: Tables, unit: Unit) -> None:
    """The harsh reading of a skipped go: a unit that could have acted in this phase does not."""
    unit.has_acted = 1
    note(battle.core, tables, Happening.FORFEIT, unit.side, unit.number, NOBODY, (0, 0, 0, 0))
