"""Morale tests, after which a unit stands, is shaken or flees."""

from sim.dice.streams import happens
from sim.engine.bits import pop_lowest
from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.custom_table import profile_layout as at
from sim.games.custom_table.enums import Counter, EventKind, Purpose, Tested
from sim.games.custom_table.rules.casualties import remove_unit
from sim.games.custom_table.rules.lookup import grid_entry, word
from sim.games.custom_table.rules.rolls import roll_key
from sim.games.custom_table.state import Battle, Unit, is_standing, side_at, unit_at
from sim.jit import inline, kernel


@inline
def level_of(unit: Unit) -> int:
    """What morale counts: a unit's models, or a lone model's wounds."""
    return unit.models_left if unit.full_models > 1 else unit.wounds_left


@kernel
def apply_morale(
    battle: Battle, tables: Tables, unit: Unit, melee: bool, flees: bool, fails: bool, saved: bool
) -> None:
    """`flees` is what a failure means. `fails` and `saved` are the two rolls: the test, and its second chance."""
    core, outcome = battle.core, EventKind.STAND
    count(core, tables, Counter.MORALE_TESTS, unit.side, 1)
    if fails and saved:
        count(core, tables, Counter.SECOND_CHANCES, unit.side, 1)
    elif fails and flees:
        outcome, side_at(battle, unit.side).routed = EventKind.FLEE, True
        count(core, tables, Counter.UNITS_FLED, unit.side, 1)
        remove_unit(battle, tables, unit, Fate.FLED.value)
    elif fails:
        outcome, unit.shaken, unit.recovering = EventKind.SHAKEN, True, False
        count(core, tables, Counter.UNITS_SHAKEN, unit.side, 1)
    note(core, tables, outcome, unit.side, unit.number, NOBODY, (unit.models_left, int(melee), int(fails and saved), 0))


@kernel
def check_morale(battle: Battle, tables: Tables, unit: Unit, melee: bool) -> None:
    """Roll a test if one is due: for having lost a `melee`, or for its losses since it was last checked."""
    lost, unit.level_at_last_test = unit.level_at_last_test - level_of(unit), level_of(unit)
    if not (is_standing(battle, unit) and (lost or melee or battle.settings.tested == Tested.EACH_ROUND)):
        return
    entry = grid_entry(tables, unit, word(tables, unit, at.MORALE_AT), int(melee), level_of(unit), lost)
    if entry != at.NO_TEST:
        fails = happens(roll_key(battle, unit, Purpose.MORALE, unit.morale_tests), entry)
        second = roll_key(battle, unit, Purpose.SECOND_CHANCE, unit.morale_tests)
        unit.morale_tests += 1
        apply_morale(
            battle, tables, unit, melee, entry & 1 != 0, fails, happens(second, word(tables, unit, at.SECOND_CHANCE))
        )


@inline
def check_after_attack(battle: Battle, tables: Tables, unit: Unit) -> None:
    if battle.settings.tested == Tested.AFTER_ATTACK:
        check_morale(battle, tables, unit, False)


@kernel
def check_every_unit(battle: Battle, tables: Tables) -> None:
    units = battle.sides[0].standing | battle.sides[1].standing
    while units:
        number, units = pop_lowest(units)
        check_morale(battle, tables, unit_at(battle, number), False)


@inline
def must_recover(battle: Battle, unit: Unit) -> bool:
    return unit.shaken != 0 and not battle.settings.shaken_acts


@inline
def recover(battle: Battle, tables: Tables, unit: Unit) -> None:
    if unit.shaken:
        unit.shaken = False
        note(battle.core, tables, EventKind.RECOVER, unit.side, unit.number, NOBODY, (0, 0, 0, 0))
