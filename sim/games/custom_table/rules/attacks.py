"""Finding the sampling table of one unit's attack on another, as they now stand."""

from sim.combat.tables import OUT_OF_RANGE, band_at, row_at, table_at
from sim.engine.state import Tables
from sim.games.custom_table.enums import FLAGS, Flag
from sim.games.custom_table.state import Battle, Unit
from sim.jit import inline, kernel, unsigned

NO_ATTACK = 0


@inline
def flag(which: Flag, holds: int) -> int:
    return int(holds != 0) << which.value


@inline
def state_flags(unit: Unit, target: Unit) -> int:
    shaken = flag(Flag.ATTACKER_SHAKEN, unit.shaken) | flag(Flag.TARGET_SHAKEN, target.shaken)
    return shaken | flag(Flag.ATTACKER_FATIGUED, unit.strikes)


@kernel
def attack_table(
    battle: Battle, tables: Tables, unit: Unit, target: Unit, weapon_set: int, flags: int, ticks: int
) -> int:
    """The table of the wounds that it removes, or NO_ATTACK if none of those weapons can be used at that range."""
    settings, words = battle.settings, tables.words
    place = words[unsigned(settings.attacks_at + unit.row * settings.columns + target.column)]
    for bit in range(FLAGS):
        place += (flags >> bit & 1) * settings.flag_strides[bit]
    matchup = words[unsigned(place + weapon_set * settings.weapon_set_stride)]
    band = OUT_OF_RANGE if matchup == NO_ATTACK else band_at(words, matchup, ticks)
    if band == OUT_OF_RANGE:
        return NO_ATTACK
    return table_at(words, matchup, row_at(words, matchup, band, unit, unit.moved), target)
