"""The end of a turn: whether the battle is over, and who has won."""

from sim.engine.recording import end_battle
from sim.engine.tallies import DRAWN
from sim.games.custom.enums import Ending
from sim.games.custom.state import Battle
from sim.jit import inline, kernel

SHARE_TOLERANCE = 1e-12
"""Shares of points closer than this are equal: they differ only by the order in which they were added."""


@inline
def winner_by_survival(first_stands: bool, second_stands: bool) -> int:
    return 0 if first_stands else 1 if second_stands else DRAWN


@inline
def winner_by_losses(first_share: float, second_share: float) -> int:
    if abs(first_share - second_share) <= SHARE_TOLERANCE:
        return DRAWN
    return 0 if first_share < second_share else 1


@kernel
def share_lost(battle: Battle, side: int) -> float:
    """Of a side's points. A wounded model is whole, and a unit that fled is wholly lost."""
    share = 0.0
    for index in range(battle.settings.unit_count):
        unit = battle.units[index]
        if unit.side == side:
            share += unit.share_per_model * (unit.full_models - (0 if unit.fled else unit.models_left))
    return share


@inline
def check_victory(battle: Battle) -> None:
    first, second = battle.sides[0], battle.sides[1]
    if not (first.standing and second.standing):
        routed = (first.routed and not first.standing) or (second.routed and not second.standing)
        winner = winner_by_survival(first.standing > 0, second.standing > 0)
        end_battle(battle.core, winner, Ending.ROUTED if routed else Ending.WIPED_OUT)
    elif battle.core.turn == battle.settings.last_turn:
        winner = DRAWN
        if battle.settings.decide_by_losses:
            winner = winner_by_losses(share_lost(battle, 0), share_lost(battle, 1))
        end_battle(battle.core, winner, Ending.TURN_LIMIT)
