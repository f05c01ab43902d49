"""A side's plan for a turn: a stance and a way of targeting. The heuristic player's comes from its tactics."""

from sim.games.custom.enums import Stance, Targeting
from sim.games.custom.state import Battle
from sim.jit import inline

# How many of each a plan can name: those that come before the chance one.
STANCES, TARGETINGS = int(Stance.ANY), int(Targeting.RANDOM)


@inline
def stances_to_try(battle: Battle) -> int:
    return STANCES if battle.settings.moving else 1


@inline
def make_plan(battle: Battle, side: int, option: int) -> None:
    """Option 0 is the side's own tactics. The rest, which search tries, pair each stance with each targeting."""
    ours = battle.sides[side]
    ours.stance, ours.targeting = ours.default_stance, ours.default_targeting
    if option:
        stances = stances_to_try(battle)
        ours.stance, ours.targeting = (option - 1) % stances, (option - 1) // stances  # type: ignore[assignment]
