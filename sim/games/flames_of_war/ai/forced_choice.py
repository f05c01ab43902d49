"""The order of a platoon for which advice has fixed one: to stay, to dig in, to assault, or to go to an objective."""

from sim.engine.state import NOBODY
from sim.games.flames_of_war.ai.steering import head_for
from sim.games.flames_of_war.enums import Action
from sim.games.flames_of_war.rules.platoons import nearest_team
from sim.games.flames_of_war.state import Battle, platoon_at, team_at
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import kernel


@kernel
def force_order(battle: Battle, platoon: Platoon) -> None:
    """Replace the heuristic's order. A platoon that has failed to rally cannot advance, and keeps that order."""
    forced, order = battle.forced, platoon.order
    if forced.order == Action.STAY or forced.order == Action.DIG_IN:
        order.action, order.charge_target = Action.STAY if forced.order == Action.STAY else Action.DIG_IN, NOBODY
    elif not platoon.is_pinned:
        order.charge_target, order.spread = forced.target, 1.0
        if forced.target == NOBODY:
            at = battle.objectives[forced.place].at
            head_for(battle, platoon, at.x, at.y, forced.order == Action.DOUBLE)
        else:
            target = platoon_at(battle, forced.target)
            team = team_at(battle, nearest_team(battle, target, platoon.x, platoon.y, True)[0])
            order.action, order.x, order.y = Action.MOVE, team.x, team.y


@kernel
def all_but_forced_target(battle: Battle) -> int:
    """The set of enemies at which the platoon does not fire."""
    return 0 if battle.forced.target == NOBODY else ~(1 << platoon_at(battle, battle.forced.target).place)
