"""Whether the battle is over, and who has won."""

from sim.engine.recording import end_battle
from sim.engine.tallies import DRAWN
from sim.games.napoleon.enums import SHARE_TOLERANCE, Ending
from sim.games.napoleon.state import Battle
from sim.jit import kernel


@kernel
def check_victory(battle: Battle) -> None:
    """If both sides break in one round, the smaller share lost wins, as it does at the limit."""
    first, second = battle.sides[0].share_lost, battle.sides[1].share_lost
    is_broken = max(first, second) >= battle.settings.break_at - SHARE_TOLERANCE
    if is_broken or battle.core.turn == battle.settings.last_turn:
        winner = DRAWN if abs(first - second) <= SHARE_TOLERANCE else 0 if first < second else 1
        end_battle(battle.core, winner, Ending.ARMY_BROKEN if is_broken else Ending.TURN_LIMIT)
