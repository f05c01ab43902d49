"""The state of a battle. Lengths are in ticks (see `sim.combat.range_bands`)."""

from typing import Annotated

from sim.combat.combatant import Combatant
from sim.engine.forced import Forced
from sim.engine.scenario import MAX_UNITS
from sim.engine.state import State
from sim.games.custom.ai.weights import Weights
from sim.games.custom.enums import Stance, Targeting
from sim.jit import Array, Float, Int, Record, inline


class Unit(Combatant):
    # What it is
    side: Int
    dice_key: Int  # made from its id, so that it keeps its dice when other units come or go
    start_models: Int
    morale_at: Int  # its chances of fleeing, in the tables
    move: Float
    points_per_wound: Float
    share_per_model: Float  # of its army's points
    # How it stands
    fled: Int
    kills: Int
    advance: Float  # from its side's starting line
    # This turn
    models_at_turn_start: Int
    moved: Int
    advance_at_turn_start: Float
    stops_at: Int  # the range at which it stops closing
    speed: Float  # 0 once it has stopped
    target: Int
    volley: Int  # the matchup's band and row for its attack, fixed when it picks the target
    expected_damage: Float  # from the enemies that have already picked it


class Side(Record):
    stance: Stance  # this turn's plan
    targeting: Targeting
    default_stance: Stance  # its tactics
    default_targeting: Targeting
    rerolls: Int
    casualties: Int
    survivors: Int
    routed: Int  # whether one of its units fled this turn
    standing: Int  # how many of its units are still in the battle
    standing_units: Annotated[Array[Int], MAX_UNITS]  # the first `standing` are their indices, in the file's order


class Settings(Record):
    first_turn: Int
    last_turn: Int
    decide_by_losses: Int
    by_initiative: Int
    initiative_threshold: Int  # for the first side to win a roll-off
    has_morale: Int
    distance: Float
    moving: Int  # whether any unit can ever move
    all_in_range: Int  # whether every unit always has every enemy in range
    kinds: Int
    unit_count: Int
    is_duel: Int  # whether `duel` can play it


class Battle(State):
    settings: Settings
    is_initiative_given: bool  # for the coming turn, by a position
    given_initiative: Int
    forced: Forced
    sides: Annotated[Array[Side], 2]
    units: Annotated[Array[Unit], 2 * MAX_UNITS]  # at the end, so that unused ones are not copied
    weights: Annotated[Array[Weights], 2]  # by side; never copied


@inline
def gap(battle: Battle, unit: Unit, enemy: Unit) -> int:
    """The range between two enemies, to the nearest tick."""
    return int(battle.settings.distance - unit.advance - enemy.advance + 0.5)


@inline
def remove_lost_units(battle: Battle, side: Side) -> None:
    """Take the units that are destroyed or have fled out of a side's `standing_units`."""
    standing = 0
    for place in range(side.standing):
        index = side.standing_units[place]
        side.standing_units[standing] = index
        standing += (battle.units[index].models_left > 0) & (battle.units[index].fled == 0)
    side.standing = standing
