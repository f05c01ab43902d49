"""A melee between two units: the blows, in their order, and the result."""

from sim.dice.sampling import draw_without_guide
from sim.engine.recording import count, note, note_odds
from sim.engine.state import Tables
from sim.games.custom_table import profile_layout as at
from sim.games.custom_table.enums import MELEE, Counter, EventKind, Flag, Purpose, Tested
from sim.games.custom_table.rules.attacks import NO_ATTACK, attack_table, flag, state_flags
from sim.games.custom_table.rules.casualties import inflict
from sim.games.custom_table.rules.lookup import grid_entry, word
from sim.games.custom_table.rules.morale import check_after_attack, check_morale, level_of
from sim.games.custom_table.rules.rolls import roll_key
from sim.games.custom_table.state import Battle, Unit, mark_changed
from sim.jit import inline, kernel


@kernel
def aim_blows(battle: Battle, tables: Tables, unit: Unit, target: Unit, charged: bool) -> tuple[int, int]:
    """The table, or NO_ATTACK if it has nothing to strike with or at; and the flags of the attack."""
    if not (unit.models_left and target.models_left):
        return NO_ATTACK, 0
    flags = state_flags(unit, target) | flag(Flag.CHARGED, int(charged)) | flag(Flag.COVER, target.in_cover)
    return attack_table(battle, tables, unit, target, MELEE, flags, 0), flags


@kernel
def land_blows(battle: Battle, tables: Tables, unit: Unit, target: Unit, blows: tuple[int, int]) -> int:
    """`blows` are as `aim_blows` gives them. Returns the wounds dealt."""
    table, flags = blows
    if table == NO_ATTACK:
        return 0
    note_odds(battle.core, tables, table, target.wounds_left)
    wounds = draw_without_guide(tables.words, table, roll_key(battle, unit, Purpose.STRIKE, unit.strikes))
    taken, kills = inflict(battle, tables, target, wounds)
    unit.kills, unit.strikes = unit.kills + kills, unit.strikes + 1
    count(battle.core, tables, Counter.MELEE_WOUNDS, unit.side, taken)
    values = taken, kills, target.models_left, flags
    note(battle.core, tables, EventKind.STRIKE, unit.side, unit.number, target.number, values)
    return taken


@inline
def _result(tables: Tables, unit: Unit, charged: bool, dealt: int) -> int:
    return grid_entry(tables, unit, word(tables, unit, at.RESULT_AT), int(charged), unit.models_left, dealt)


@kernel
def settle_melee(
    battle: Battle, tables: Tables, unit: Unit, enemy: Unit, charged: bool, dealt: tuple[int, int]
) -> None:
    """`dealt` holds the wounds that each dealt. A unit that is destroyed has lost, whatever it dealt."""
    lead = int(unit.models_left > 0) - int(enemy.models_left > 0)
    if unit.models_left and enemy.models_left:
        ours, theirs = _result(tables, unit, charged, dealt[0]), _result(tables, enemy, False, dealt[1])
        note(battle.core, tables, EventKind.MELEE_RESULT, unit.side, unit.number, enemy.number, (ours, theirs, 0, 0))
        lead = ours - theirs
    winner, loser = (unit, enemy) if lead > 0 else (enemy, unit)
    count(battle.core, tables, Counter.MELEES_WON, winner.side, int(lead != 0))
    if not battle.settings.loser_tests:
        check_after_attack(battle, tables, loser)
        check_after_attack(battle, tables, winner)
        return
    if lead:
        check_morale(battle, tables, loser, True)
    if battle.settings.tested == Tested.AFTER_ATTACK:  # the result has stood in for any test of these losses
        unit.level_at_last_test, enemy.level_at_last_test = level_of(unit), level_of(enemy)


@kernel
def fight(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, charged: bool) -> None:
    """`unit` is the one whose activation it is. If just one of them `strikes_first`, that settles the order."""
    answers = not (battle.settings.strikes_back_once and enemy.struck_back)
    lead = word(tables, unit, at.STRIKES_FIRST) - word(tables, enemy, at.STRIKES_FIRST)
    together, enemy.struck_back = lead == 0 and battle.settings.strike_together != 0, True
    mark_changed(battle, enemy)
    answer = aim_blows(battle, tables, enemy, unit, False) if answers and (together or lead < 0) else (NO_ATTACK, 0)
    taken = land_blows(battle, tables, enemy, unit, answer) if lead < 0 else 0
    dealt = land_blows(battle, tables, unit, enemy, aim_blows(battle, tables, unit, enemy, charged))
    if answers and lead >= 0:
        answer = answer if together else aim_blows(battle, tables, enemy, unit, False)
        taken = land_blows(battle, tables, enemy, unit, answer)
    settle_melee(battle, tables, unit, enemy, charged, (dealt, taken))
