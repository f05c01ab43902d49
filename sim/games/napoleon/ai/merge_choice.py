"""Which friend a weakened unit of the heuristic player merges with, and how many men it takes."""

from sim.engine.state import NOBODY
from sim.games.napoleon.ai.evaluation import man_value
from sim.games.napoleon.enums import Arm
from sim.games.napoleon.rules.merging import most_transferable
from sim.games.napoleon.rules.movement import move_allowance, try_contact
from sim.games.napoleon.state import Battle, Unit, centres_apart, heading_and_gap, nth_unit, side_at, weights_of
from sim.jit import inline, kernel
from sim.tabletop.geometry import block_of, touch


@inline
def _men_wanted(battle: Battle, unit: Unit, friend: Unit) -> int:
    """All that a cheaper unit can spare. Equals share evenly, except cavalry, whose dice do best in one pool."""
    most, ratio = most_transferable(battle, friend, unit), weights_of(battle, unit).merge_value_ratio
    ours, theirs = man_value(unit, unit), man_value(friend, unit)
    if ours > ratio * theirs:
        return most
    return 0 if unit.arm == Arm.CAVALRY or theirs > ratio * ours else min(most, (friend.men - unit.men) // 2)


@kernel
def try_merge(battle: Battle, unit: Unit) -> bool:
    """Choose a move to the friend that can give it the most men. False if it can reach none."""
    ours, choice, best, here = side_at(battle, unit.side), unit, 0.0, block_of(unit.at)
    for place in range(ours.first, ours.end):
        friend = nth_unit(battle, place)
        men = _men_wanted(battle, unit, friend)
        if men > 0 and heading_and_gap(unit, friend)[2] <= move_allowance(unit):
            score = men - weights_of(battle, unit).merge_distance_cost * centres_apart(unit, friend)
            if score > best:
                choice, best, battle.action.transfer = friend, score, men
    if best:
        ux, uy, _ = heading_and_gap(unit, choice)
        if touch(here, block_of(choice.at)) or try_contact(battle, unit, here, ux, uy, choice):
            battle.action.partner = choice.number
    return battle.action.partner != NOBODY
