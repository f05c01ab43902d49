"""Double actions: who may be given the order, and the enemy's contest."""

from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.enums import Counter, EventKind
from sim.games.napoleon.rules.rolls import NO_UNIT, Purpose, roll_key, roll_off
from sim.games.napoleon.state import Battle, Side, Unit, side_at
from sim.jit import inline, kernel, unsigned


@inline
def is_extra(battle: Battle, unit: Unit, first: int) -> bool:
    """Whether an order would give a unit an action besides its own. `first` is the unit that has just acted."""
    return (unit.number == first) | (battle.settings.second_action_is_extra != 0)


@inline
def orders_left(ours: Side) -> int:
    """Of infantry, cavalry and artillery together."""
    return ours.double_actions[0] + ours.double_actions[1] + ours.double_actions[2]


@inline
def may_be_ordered(battle: Battle, unit: Unit, first: int) -> bool:
    """One order a phase at most, so that no unit ever takes three actions."""
    has_use = side_at(battle, unit.side).double_actions[unsigned(unit.arm)] > 0
    return has_use & (unit.was_ordered == 0) & (is_extra(battle, unit, first) | (unit.has_acted == 0))


@inline
def may_contest(battle: Battle, unit: Unit) -> bool:
    enemy, is_free = side_at(battle, 1 - unit.side), not battle.settings.contest_costs_use
    return enemy.has_double_actions != 0 and (is_free or enemy.double_actions[unit.arm] > 0)


@kernel
def declare(battle: Battle, tables: Tables, unit: Unit, is_contested: bool) -> bool:
    """Give the order, from the allowance of the unit that is to take the second action. True if it stands."""
    core, settings, ours = battle.core, battle.settings, side_at(battle, unit.side)
    left = ours.double_actions[unit.arm] - 1
    note(core, tables, EventKind.DOUBLE_ACTION, unit.side, unit.number, NOBODY, (unit.arm, left, 0, 0))
    stands = True
    if is_contested:
        side_at(battle, 1 - unit.side).double_actions[unit.arm] -= settings.contest_costs_use
        key = roll_key(battle, NO_UNIT, Purpose.CONTEST, 2 * ours.declared + unit.side)
        declarer, contester = roll_off(key, settings.contest_ties_stand != 0)
        stands = declarer + settings.declarer_wins_ties > contester
        dice = (contester, declarer, int(stands), 0)
        note(core, tables, EventKind.CONTEST, 1 - unit.side, NOBODY, unit.number, dice)
    ours.declared += 1
    if stands or not settings.cancelled_use_is_kept:
        ours.double_actions[unit.arm] = left
    count(core, tables, Counter.DOUBLE_ACTIONS_MADE if stands else Counter.DOUBLE_ACTIONS_CANCELLED, unit.side, 1)
    return stands


@kernel
def forfeit(battle: Battle, tables: Tables, unit: Unit) -> None:
    """With `skipped_go = "activation"`: a unit that could have acted in this phase does not."""
    unit.has_acted = 1
    note(battle.core, tables, EventKind.FORFEIT, unit.side, unit.number, NOBODY, (0, 0, 0, 0))
