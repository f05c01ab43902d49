"""What search needs: its options (plans for a round, and re-rolls), a guess at the enemy's plan, and a value."""

from enum import IntEnum

from sim.engine.evaluation import win_probability
from sim.engine.state import SEARCH, Tables
from sim.games.napoleon.ai.features import features
from sim.games.napoleon.enums import Decision, Reroll, Stance
from sim.games.napoleon.state import Battle, Side, side_at
from sim.jit import inline, kernel


class Plan(IntEnum):
    """A change to a side's tactics for one round. In any further option, each unit draws its own caution."""

    DEFAULT = 0
    BOLD = 1
    CAREFUL = 2
    HOLD = 3
    WITHDRAW = 4
    SPEND_ORDERS = 5
    SAVE_ORDERS = 6


_PLANS, _PLANS_WITHOUT_ORDERS = len(Plan), Plan.SPEND_ORDERS.value


@inline
def _plan_count(ours: Side) -> int:
    return _PLANS if ours.rerolls or ours.has_double_actions else _PLANS_WITHOUT_ORDERS


@inline
def decides_after_roll(battle: Battle, side: int) -> bool:
    searches = battle.core.players[side] == SEARCH and battle.weights[side].search_after_roll > 0
    return searches or battle.is_initiative_given


@kernel
def make_plan(battle: Battle, side: int, plan: int) -> None:
    ours, weights = side_at(battle, side), battle.weights[side]
    ours.tactics = ours.default_tactics
    tactics = ours.tactics
    if plan >= _plan_count(ours):
        tactics.variation = plan
    elif plan == Plan.BOLD:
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
    """For a re-roll, option 1 is the answer that the heuristic would not give. `always` and `never` leave no choice."""
    side = battle.core.side
    if battle.decision == Decision.REROLL:
        return 2 if side_at(battle, side).tactics.reroll == Reroll.IN_REACH else 1
    if battle.decision == Decision.PLAN and decides_after_roll(battle, side):
        return 1
    return _plan_count(side_at(battle, side)) + int(battle.weights[side].search_variations)


@kernel
def search_budget(battle: Battle, side: int) -> tuple[int, int]:
    weights = battle.weights[side]
    return int(weights.search_rollouts), int(weights.search_horizon)


@kernel
def redeal(battle: Battle, tables: Tables, side: int) -> None:
    """Determinization: only the enemy's plan for the round is hidden, and the guess is its default tactics."""
    if not battle.pause.is_set:  # or else the round has begun with that guess
        make_plan(battle, 1 - side, 0)


@kernel
def value(battle: Battle, tables: Tables, side: int) -> float:
    return win_probability(features(battle, tables, side), battle.weights[side].coefficients)
