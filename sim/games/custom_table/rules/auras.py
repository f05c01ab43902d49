"""What a unit gets from the friends near it: the keywords of their auras, and a shield from shooting."""

from sim.engine.bits import pop_lowest
from sim.engine.state import Tables
from sim.games.custom_table import profile_layout as at
from sim.games.custom_table.rules.lookup import word
from sim.games.custom_table.rules.proximity import near_point
from sim.games.custom_table.state import Battle, Unit, friends_of, is_within, mark_changed, side_at, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON


@inline
def take_profile(tables: Tables, unit: Unit, auras: int) -> None:
    place = unit.profiles_at + auras * at.AURA_WORDS
    unit.auras, unit.profile = auras, tables.words[place + at.PROFILE]
    unit.row, unit.column = tables.words[place + at.ROW], tables.words[place + at.COLUMN]
    unit.ignores_terrain, unit.may_be_shielded = word(tables, unit, at.IGNORES_TERRAIN), word(tables, unit, at.SHIELDED)


@kernel
def update_auras(battle: Battle, tables: Tables, changed: Unit) -> None:
    """After a unit has moved, come or gone. A bearer has its own aura too."""
    ours, reach = side_at(battle, changed.side), battle.settings.aura_range + EPSILON
    units = ours.standing if changed.gives else ours.standing & 1 << changed.number
    while units and ours.bearers:
        number, units = pop_lowest(units)
        unit, bearers, auras = unit_at(battle, number), ours.bearers & ours.standing, 0
        while bearers:
            other, bearers = pop_lowest(bearers)
            bearer = unit_at(battle, other)
            auras |= bearer.gives * is_within(unit, bearer.x, bearer.y, bearer.radius + reach)
        if auras != unit.auras:
            take_profile(tables, unit, auras)
            mark_changed(battle, unit)


@inline
def can_shield(unit: Unit) -> bool:
    return unit.models_left > 1 and not unit.may_be_shielded


@kernel
def is_shielded(battle: Battle, unit: Unit) -> bool:
    friends = friends_of(battle, unit) if unit.may_be_shielded else 0
    friends = near_point(battle.discs, friends, unit.x, unit.y, unit.radius + battle.settings.shield_range)
    while friends:
        number, friends = pop_lowest(friends)
        friend = unit_at(battle, number)
        reach = friend.radius + battle.settings.shield_range + EPSILON
        if can_shield(friend) and is_within(unit, friend.x, friend.y, reach):
            return True
    return False
