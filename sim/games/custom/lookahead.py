"""What search needs: the plans that it tries, a guess at the enemy's, and how a battle stands."""

from sim.engine.state import Tables
from sim.games.custom.player import WAYS, make_plan, stances_to_try
from sim.games.custom.state import Battle
from sim.jit import kernel


@kernel
def shortlist(battle: Battle, tables: Tables) -> int:
    """The side's own tactics, then every plan that could turn out differently."""
    plans = stances_to_try(battle) * (WAYS if battle.sides[1 - battle.core.side].standing > 1 else 1)
    return 1 + plans if plans > 1 else 1


@kernel
def redeal(battle: Battle, tables: Tables, side: int) -> None:
    """Plans are made at the same time, so the enemy's is a guess: its usual one."""
    make_plan(battle, 1 - side, 0)


@kernel
def value(battle: Battle, tables: Tables, side: int) -> float:
    """The side's part of what both have left, each army's remains counted as a share of its points."""
    ours = theirs = 0.0
    for index in range(battle.rules.unit_count):
        unit = battle.units[index]
        left = 0.0 if unit.fled else unit.share_a_model * unit.wounds_left / unit.wounds
        ours += left * (unit.side == side)
        theirs += left * (unit.side != side)
    return ours / (ours + theirs) if ours + theirs else 0.5
