"""The facts about a position from which search's value is worked out. Each changes its sign with the side."""

import math

from sim.engine.state import Tables
from sim.games.napoleon.ai.evaluation import mean_fight
from sim.games.napoleon.ai.outlook import battle_left, rounds_left
from sim.games.napoleon.ai.weights import Features
from sim.games.napoleon.enums import RANK, Arm
from sim.games.napoleon.rules.close_combat import combat_dice_of, member_of
from sim.games.napoleon.rules.double_actions import orders_left
from sim.games.napoleon.state import Battle, Side, nth_unit, side_at
from sim.jit import inline, kernel

_LONG_BATTLE = 6.0  # rounds
_LAST_LUCK = 0.1  # what is still open at the very end, as a share of the variance of a whole battle


@kernel
def _strengths(battle: Battle, ours: Side) -> tuple[float, float, float, float]:
    """Its infantry, cavalry and guns, each in usual units; and the share of its points that is below half strength."""
    infantry = cavalry = guns = wavering = 0.0
    for place in range(ours.first, ours.end):
        unit = nth_unit(battle, place)
        if unit.arm == Arm.INFANTRY:
            infantry += (unit.men + min(unit.men, 2 * RANK)) / (4 * RANK)
        elif unit.arm == Arm.CAVALRY:
            cavalry += combat_dice_of(unit) * (1 + unit.combat_bonus) / 14
        elif unit.arm == Arm.ARTILLERY:
            guns += unit.dice * (1 + unit.men / unit.full_men) / 6
        wavering += unit.men * unit.share_per_man * (2 * unit.men < unit.full_men)
    return infantry, cavalry, guns, wavering


@inline
def _close_combat_lead(battle: Battle, tables: Tables, side: int) -> float:
    lead = 0.0
    for index in range(battle.combat_count):
        unit, enemy = member_of(battle, battle.combats[index], side), member_of(battle, battle.combats[index], 1 - side)
        dead, lost = mean_fight(battle, tables, unit, enemy, unit.men, enemy.men)
        lead += dead * enemy.share_per_man - lost * unit.share_per_man
    return lead


@kernel
def features(battle: Battle, tables: Tables, side: int) -> Features:
    """A lead counts for more as the end nears, and in a larger battle. Strength counts for what time it has left."""
    ours, theirs = side_at(battle, side), side_at(battle, 1 - side)
    own, other = _strengths(battle, ours), _strengths(battle, theirs)
    size = math.sqrt(1 + own[0] + own[1] + own[2] + other[0] + other[1] + other[2])
    lead, left = theirs.share_lost - ours.share_lost, battle_left(battle, _LONG_BATTLE)
    certainty = 1 / math.sqrt(left + _LAST_LUCK)
    future = left * certainty / size
    return Features(
        lead,
        lead * certainty,
        lead * certainty * size,
        lead * size / max(rounds_left(battle), 1),
        (own[0] - other[0]) * future,
        (own[1] - other[1]) * future,
        (own[2] - other[2]) * future,
        (own[3] - other[3]) * certainty,
        _close_combat_lead(battle, tables, side) * certainty,
        (orders_left(ours) - orders_left(theirs)) * future,
        (ours.has_double_actions - theirs.has_double_actions) * future,
        (ours.rerolls - theirs.rerolls) * future,
    )
