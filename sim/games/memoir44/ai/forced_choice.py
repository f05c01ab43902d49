"""The choices of a unit whose order advice has fixed: it is ordered first, goes to `place`, and attacks `target`."""

from sim.engine.state import NOBODY
from sim.games.memoir44.ai.barrage_and_air_power import select_group
from sim.games.memoir44.rules.attack_dice import attack_dice
from sim.games.memoir44.rules.hexes import OFF_BOARD
from sim.games.memoir44.rules.orders import may_order
from sim.games.memoir44.state import Battle, Unit
from sim.jit import kernel


@kernel
def forced_unit(battle: Battle, choice: int) -> int:
    """Each of these gives the heuristic's `choice` if the order cannot be obeyed."""
    return battle.forced.unit if may_order(battle, battle.units[battle.forced.unit]) else choice


@kernel
def forced_move(battle: Battle, unit: Unit, choice: int) -> int:
    """The units that move later no longer count on the attack that this one had planned."""
    plan = unit.plan
    if battle.forced.target != NOBODY and unit.order.move_and_battle < 0:  # Behind Enemy Lines, after that attack
        return choice
    for place in range(battle.reachable.found):
        if battle.reachable.hexes[place] == battle.forced.place:
            if plan.target != NOBODY:
                battle.units[plan.target].plan.incoming_dice -= plan.dice
            plan.target, battle.ai.known_targets = NOBODY, 0
            return battle.forced.place
    return choice


@kernel
def forced_target(battle: Battle, unit: Unit, choice: int) -> int:
    target = battle.forced.target
    is_there = target != NOBODY and battle.units[target].hex != OFF_BOARD
    return target if is_there and attack_dice(battle, unit, battle.units[target]) else choice


@kernel
def force_strike(battle: Battle) -> None:
    """Barrage or Air Power begins at the target."""
    select_group(battle, battle.forced.side, battle.forced.target)
