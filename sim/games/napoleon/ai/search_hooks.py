"""What search needs: the tactics that it tries for a round, a guess at the enemy's, and how a battle stands."""

import math
from enum import IntEnum

from sim.engine.state import Tables
from sim.games.napoleon.state import Battle, Reroll, Side, Stance, side_at
from sim.jit import kernel

_STEEPNESS = 9.0  # a lead of a tenth of an army is then worth 71%


class Plan(IntEnum):
    USUAL = 0
    PRESS = 1
    TAKE_CARE = 2
    HOLD = 3
    WITHDRAW = 4
    SPEND_ORDERS = 5
    SAVE_ORDERS = 6


_PLANS, _PLANS_WITHOUT_ORDERS = len(Plan), Plan.SPEND_ORDERS.value


@kernel
def adopt(side: Side, plan: int) -> None:
    side.tactics = side.usual
    tactics = side.tactics
    if plan == Plan.PRESS:
        tactics.stance, tactics.caution = Stance.ADVANCE, 0.3
    elif plan == Plan.TAKE_CARE:
        tactics.stance, tactics.caution = Stance.ADVANCE, 2.0
    elif plan == Plan.HOLD:
        tactics.stance = Stance.HOLD
    elif plan == Plan.WITHDRAW:
        tactics.stance = Stance.WITHDRAW
    elif plan == Plan.SPEND_ORDERS:
        tactics.reroll, tactics.thrift = Reroll.ALWAYS, 0.2
    elif plan == Plan.SAVE_ORDERS:
        tactics.reroll, tactics.double_phases = Reroll.NEVER, 0


@kernel
def shortlist(battle: Battle, tables: Tables) -> int:
    ours = side_at(battle, battle.core.side)
    return _PLANS if ours.rerolls or ours.has_double_actions else _PLANS_WITHOUT_ORDERS


@kernel
def redeal(battle: Battle, tables: Tables, side: int) -> None:
    """Nothing on the table is hidden, but the enemy's plan for the round is."""
    side_at(battle, 1 - side).tactics = side_at(battle, 1 - side).usual


@kernel
def value(battle: Battle, tables: Tables, side: int) -> float:
    lead = side_at(battle, 1 - side).share_lost - side_at(battle, side).share_lost
    return 1 / (1 + math.exp(-_STEEPNESS * lead))
