"""The choices that the rules ask for in the middle of a turn. Each follows the side's plan for that turn."""

from sim.combat.range_bands import UNLIMITED
from sim.combat.tables import OUT_OF_RANGE
from sim.dice.streams import pick
from sim.engine.forced import is_forced
from sim.engine.players import pick_any
from sim.engine.state import NOBODY, Tables
from sim.games.custom.ai.heuristic import STANCES
from sim.games.custom.ai.random_player import random_target
from sim.games.custom.ai.range_choice import best_range
from sim.games.custom.ai.target_choice import preferred_target
from sim.games.custom.enums import Purpose, Stance, Targeting
from sim.games.custom.rules.rolls import roll_key
from sim.games.custom.rules.weapon_range import volley_against
from sim.games.custom.state import Battle, Unit
from sim.jit import kernel, unsigned


@kernel
def range_to_stop_at(battle: Battle, tables: Tables, unit: Unit, nearest: Unit) -> int:
    stance: int = battle.sides[unit.side].stance
    if stance == Stance.ANY:
        stance = pick_any(battle.core, STANCES)
    if stance == Stance.BEST_RANGE:
        return best_range(battle, tables, unit, nearest)
    return 0 if stance == Stance.ADVANCE else UNLIMITED


@kernel
def pick_targets(battle: Battle, tables: Tables, side: int) -> None:
    """Each unit, in the file's order, picks a target and notes the volley that it will fire."""
    ours, theirs = battle.sides[side], battle.sides[1 - side]
    if ours.targeting == Targeting.BEST:
        for place in range(theirs.standing):
            battle.units[theirs.standing_units[place]].expected_damage = 0.0
    for place in range(ours.standing):
        unit = battle.units[unsigned(ours.standing_units[unsigned(place)])]
        if ours.targeting == Targeting.RANDOM and battle.settings.all_in_range:
            unit.target = theirs.standing_units[unsigned(pick(roll_key(battle, unit, Purpose.TARGET), theirs.standing))]
        elif theirs.standing == 1:
            unit.target = theirs.standing_units[0]
        elif ours.targeting == Targeting.RANDOM:
            unit.target = random_target(battle, tables, unit, theirs)
        else:
            unit.target = preferred_target(battle, tables, unit, theirs, ours.targeting)
        if unit.target != NOBODY:
            unit.volley = volley_against(battle, tables, unit, battle.units[unsigned(unit.target)])
            if unit.volley == OUT_OF_RANGE:  # as the only enemy may be
                unit.target = NOBODY
    if battle.forced.is_set:
        _force_targets(battle, tables, side)


@kernel
def _force_targets(battle: Battle, tables: Tables, side: int) -> None:
    """The units that advice gives a target take it, if it is still there and in range."""
    ours, target = battle.sides[side], battle.units[battle.forced.target]
    for place in range(ours.standing if target.models_left else 0):
        index = ours.standing_units[place]
        if is_forced(battle.forced, side, index):
            volley = volley_against(battle, tables, battle.units[index], target)
            if volley != OUT_OF_RANGE:
                battle.units[index].target, battle.units[index].volley = battle.forced.target, volley
