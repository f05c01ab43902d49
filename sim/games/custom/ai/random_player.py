"""The random player's plan, and the chance pick of a target that the tactic `random` uses too."""

from sim.combat.tables import OUT_OF_RANGE
from sim.dice.streams import pick
from sim.engine.state import NOBODY, Tables
from sim.games.custom.enums import Purpose, Stance, Targeting
from sim.games.custom.rules.rolls import roll_key
from sim.games.custom.rules.weapon_range import volley_against
from sim.games.custom.state import Battle, Side, Unit
from sim.jit import inline, kernel


@inline
def plan_at_random(side: Side) -> None:
    side.stance, side.targeting = Stance.ANY, Targeting.RANDOM


@kernel
def random_target(battle: Battle, tables: Tables, unit: Unit, theirs: Side) -> int:
    in_range = 0
    for place in range(theirs.standing):
        in_range += volley_against(battle, tables, unit, battle.units[theirs.standing_units[place]]) != OUT_OF_RANGE
    to_pass = pick(roll_key(battle, unit, Purpose.TARGET), in_range)
    for place in range(theirs.standing):
        if volley_against(battle, tables, unit, battle.units[theirs.standing_units[place]]) != OUT_OF_RANGE:
            if to_pass == 0:
                return theirs.standing_units[place]
            to_pass -= 1
    return NOBODY
