"""Which friend a unit of the heuristic player merges with, and how many men pass between them."""

from sim.engine.state import NOBODY
from sim.games.napoleon.enums import Arm
from sim.games.napoleon.rules.merging import most_transferable
from sim.games.napoleon.rules.movement import move_allowance, try_contact
from sim.games.napoleon.state import (
    Battle,
    Side,
    Unit,
    centres_apart,
    heading_and_gap,
    may_be_within,
    nth_unit,
    side_at,
    weights_of,
)
from sim.jit import inline, kernel
from sim.tabletop.geometry import block_of, touch


@inline
def _men_wanted(battle: Battle, unit: Unit, friend: Unit) -> int:
    """All that a cheaper unit can spare. Equals share evenly, except cavalry, whose dice do best in one pool."""
    most, ratio = most_transferable(battle, friend, unit), weights_of(battle, unit).merge_value_ratio
    ours, theirs = unit.share_per_man, friend.share_per_man
    if ours > ratio * theirs:
        return most
    return 0 if unit.arm == Arm.CAVALRY or theirs > ratio * ours else min(most, (friend.men - unit.men) // 2)


@inline
def _may_merge(unit: Unit, friend: Unit) -> bool:
    """A quick test, with no branch."""
    is_alike = (friend.arm == unit.arm) & (friend.number != unit.number) & (friend.combats == 0)
    return is_alike & may_be_within(unit, friend, move_allowance(unit))


@inline
def wants_men(ours: Side, unit: Unit) -> bool:
    return (ours.has_merging != 0) & (unit.men <= ours.tactics.merge_at * unit.full_men)


@kernel
def try_joining(battle: Battle, unit: Unit, friend: Unit, transfer: int) -> bool:
    """Choose a move that ends in touch with a friend, and takes so many of its men. False if there is no way."""
    here, (ux, uy, _) = block_of(unit.at), heading_and_gap(unit, friend)
    if not (touch(here, block_of(friend.at)) or try_contact(battle, unit, here, ux, uy, friend)):
        return False
    battle.action.partner, battle.action.transfer = friend.number, transfer
    return True


@kernel
def best_merge(battle: Battle, unit: Unit) -> tuple[int, int, float]:
    """The friend in reach, the men to take or (below 0) to give, and the gain: in points, and in filling thin ranks."""
    ours, weights, partner, transfer, best = side_at(battle, unit.side), weights_of(battle, unit), NOBODY, 0, 0.0
    for place in range(ours.first, ours.end if ours.thin_arms >> unit.arm & 1 else ours.first):
        friend = nth_unit(battle, place)
        if not (_may_merge(unit, friend) & (wants_men(ours, unit) | wants_men(ours, friend))):
            continue
        for receiver, giver, sign in (unit, friend, 1), (friend, unit, -1):
            men = _men_wanted(battle, receiver, giver) if wants_men(ours, receiver) else 0
            if men > 0:
                need = giver.men / giver.full_men - receiver.men / receiver.full_men
                points = weights.merge_points * (receiver.share_per_man - giver.share_per_man)
                gain = men * (points + weights.merge_need * need * receiver.share_per_man)
                if gain > best and heading_and_gap(unit, friend)[2] <= move_allowance(unit):
                    partner, transfer, best = friend.number, sign * men, gain
    return partner, transfer, best


@kernel
def try_merge(battle: Battle, unit: Unit) -> bool:
    """Choose a move to the friend that can give it the most men. False if it can reach none."""
    ours, choice, best, transfer = side_at(battle, unit.side), unit, 0.0, 0
    for place in range(ours.first, ours.end):
        friend = nth_unit(battle, place)
        men = _men_wanted(battle, unit, friend) if _may_merge(unit, friend) else 0
        if men > 0 and heading_and_gap(unit, friend)[2] <= move_allowance(unit):
            score = men - weights_of(battle, unit).merge_distance_cost * centres_apart(unit, friend)
            if score > best:
                choice, best, transfer = friend, score, men
    return best > 0 and try_joining(battle, unit, choice, transfer)
