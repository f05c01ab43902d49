"""How a battle is won: by medals, or by sudden death."""

from sim.engine.recording import end_battle
from sim.engine.state import UNDECIDED
from sim.games.memoir44.enums import Ending, ObjectiveKind
from sim.games.memoir44.state import Battle
from sim.jit import inline, kernel


@inline
def is_over(battle: Battle) -> bool:
    return battle.core.winner != UNDECIDED


@kernel
def win(battle: Battle, winner: int, ending: int) -> None:
    if not is_over(battle):
        end_battle(battle.core, winner, ending)


@kernel
def gain_medals(battle: Battle, side: int, medals: int) -> None:
    """The game ends the moment that a side has enough, and the score stops there."""
    ours = battle.sides[side]
    if not is_over(battle):
        ours.medals = min(ours.medals + medals, ours.medals_needed)
        if ours.medals == ours.medals_needed:
            win(battle, side, Ending.MEDALS)


@kernel
def check_sudden_death(battle: Battle, side: int) -> None:
    """At the end of a side's turn."""
    for index in range(battle.settings.objective_count):
        objective = battle.objectives[index]
        if (
            objective.kind == ObjectiveKind.SUDDEN_DEATH
            and objective.is_for[side]
            and objective.held[side] >= objective.hold
        ):
            win(battle, side, Ending.SUDDEN_DEATH)
