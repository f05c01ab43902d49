"""Whom the heuristic player attacks with a unit."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.ai.evaluation import attack_value, with_stars
from sim.games.memoir44.ai.precomputed import MEDAL
from sim.games.memoir44.rules.attack_dice import attack_dice
from sim.games.memoir44.state import CLEAR_WIRE, Battle, Unit, nth_unit, units_within
from sim.jit import kernel


@kernel
def choose_target(battle: Battle, tables: Tables, unit: Unit, may_clear_wire: bool) -> int:
    """An enemy, `CLEAR_WIRE`, or NOBODY. The attack that the unit planned as it moved is weighed afresh."""
    plan, choice, best = unit.plan, NOBODY, 0
    if plan.target != NOBODY:
        battle.units[plan.target].plan.incoming_dice -= plan.dice
        plan.target, battle.ai.known_targets = NOBODY, 0
    if may_clear_wire:
        choice, best = CLEAR_WIRE, round(battle.weights[unit.side].clear_wire * MEDAL)
    targets = units_within(battle, 1 - unit.side, unit.hex, unit.max_range)
    while targets:
        nth, targets = pop_lowest(targets)
        target = nth_unit(battle, 1 - unit.side, nth)
        dice = attack_dice(battle, unit, target)
        value = with_stars(unit, unit.hex, target, attack_value(battle, tables, target, dice)) if dice else 0
        if value > best:
            choice, best = target.number, value
    return choice
