"""What search needs: the plans that it tries for a round, a guess at the enemy's, and the value of a position."""

import math
from enum import IntEnum

from sim.engine.state import Tables
from sim.games.napoleon.enums import Reroll, Stance
from sim.games.napoleon.state import Battle, side_at
from sim.jit import kernel


class Plan(IntEnum):
    """A change to a side's tactics for one round."""

    DEFAULT = 0
    BOLD = 1
    CAREFUL = 2
    HOLD = 3
    WITHDRAW = 4
    SPEND_ORDERS = 5
    SAVE_ORDERS = 6


_PLANS, _PLANS_WITHOUT_ORDERS = len(Plan), Plan.SPEND_ORDERS.value


@kernel
def make_plan(battle: Battle, side: int, plan: int) -> None:
    ours, weights = side_at(battle, side), battle.weights[side]
    ours.tactics = ours.default_tactics
    tactics = ours.tactics
    if plan == Plan.BOLD:
        tactics.stance, tactics.caution = Stance.ADVANCE, weights.search_bold_caution
    elif plan == Plan.CAREFUL:
        tactics.stance, tactics.caution = Stance.ADVANCE, weights.search_careful_caution
    elif plan == Plan.HOLD:
        tactics.stance = Stance.HOLD
    elif plan == Plan.WITHDRAW:
        tactics.stance = Stance.WITHDRAW
    elif plan == Plan.SPEND_ORDERS:
        tactics.reroll, tactics.thrift = Reroll.ALWAYS, weights.search_spending_thrift
    elif plan == Plan.SAVE_ORDERS:
        tactics.reroll, tactics.double_phases = Reroll.NEVER, 0


@kernel
def shortlist(battle: Battle, tables: Tables) -> int:
    """How many plans to try."""
    ours = side_at(battle, battle.core.side)
    return _PLANS if ours.rerolls or ours.has_double_actions else _PLANS_WITHOUT_ORDERS


@kernel
def redeal(battle: Battle, tables: Tables, side: int) -> None:
    """Determinization: only the enemy's plan for the round is hidden, and the guess is its default tactics."""
    make_plan(battle, 1 - side, 0)


@kernel
def value(battle: Battle, tables: Tables, side: int) -> float:
    """A side's chance of winning, from its lead in the share of points lost."""
    lead = side_at(battle, 1 - side).share_lost - side_at(battle, side).share_lost
    return 1 / (1 + math.exp(-battle.weights[side].value_slope * lead))
