"""The end of a round: whether the battle is over, and who has won."""

from sim.engine.recording import end_battle
from sim.engine.tallies import DRAWN, Fate
from sim.games.custom_table.enums import AtLimit, Ending
from sim.games.custom_table.state import Battle, side_at, unit_at
from sim.jit import inline, kernel

_TOLERANCE = 1e-12  # shares of points closer than this differ only by the order in which they were added


@inline
def is_beaten(battle: Battle, side: int) -> bool:
    return not (side_at(battle, side).standing or side_at(battle, side).reserves)


@kernel
def lead_in_losses(battle: Battle) -> float:
    """The second side's share of its points lost, less the first's. A wounded model is whole; a fled one is lost."""
    lead = 0.0
    for number in range(battle.settings.unit_count):
        unit = unit_at(battle, number)
        lost = unit.full_models - (0 if unit.fate == Fate.FLED else unit.models_left)
        lead += unit.share_per_model * lost * (2 * unit.side - 1)
    return lead


@kernel
def check_victory(battle: Battle) -> None:
    first, second = is_beaten(battle, 0), is_beaten(battle, 1)
    if first or second:
        routed = (first and battle.sides[0].routed != 0) or (second and battle.sides[1].routed != 0)
        end_battle(
            battle.core, DRAWN if first and second else int(first), Ending.ROUTED if routed else Ending.WIPED_OUT
        )
    elif battle.core.turn == battle.settings.last_turn:
        lead = lead_in_losses(battle) if battle.settings.at_limit == AtLimit.LOSSES else 0.0
        if battle.settings.at_limit == AtLimit.OBJECTIVES:
            lead = float(battle.sides[0].points - battle.sides[1].points)
        end_battle(battle.core, DRAWN if abs(lead) <= _TOLERANCE else int(lead < 0), Ending.TURN_LIMIT)
