"""What search needs: the plans that it tries, a guess at the enemy's, and how a battle stands."""

from sim.engine.state import Tables
from sim.games.custom.ai.heuristic import TARGETINGS, make_plan, stances_to_try
from sim.games.custom.state import Battle
from sim.jit import kernel


@kernel
def shortlist(battle: Battle, tables: Tables) -> int:
    """The side's own tactics, then every plan that could turn out differently."""
    plans = stances_to_try(battle) * (TARGETINGS if battle.sides[1 - battle.core.side].standing > 1 else 1)
    return 1 + plans if plans > 1 else 1


@kernel
def redeal(battle: Battle, tables: Tables, side: int) -> None:
    """Plans are made at the same time, so the enemy's is a guess: it follows its tactics."""
    make_plan(battle, 1 - side, 0)


@kernel
def value(battle: Battle, tables: Tables, side: int) -> float:
    """The side's share of the strength that both have left. An army's strength is the share of its points left."""
    ours = theirs = 0.0
    for index in range(battle.settings.unit_count):
        unit = battle.units[index]
        left = 0.0 if unit.fled else unit.share_per_model * unit.wounds_left / unit.wounds
        ours += left * (unit.side == side)
        theirs += left * (unit.side != side)
    ours *= battle.weights[side].own_strength
    return ours / (ours + theirs) if ours + theirs else 0.5
