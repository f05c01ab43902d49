"""Step 3 of a turn: the attacks, simultaneous or in order of initiative."""

from sim.combat.combatant import take_wounds
from sim.combat.tables import matchup_at, table_at
from sim.dice.sampling import draw
from sim.engine.recording import count, note, note_odds
from sim.engine.state import NOBODY, Tables
from sim.games.custom.ai.reactions import pick_targets
from sim.games.custom.enums import Counter, EventKind, Purpose
from sim.games.custom.rules.rolls import roll_key
from sim.games.custom.state import Battle, remove_lost_units
from sim.jit import inline, kernel, unsigned


@kernel
def fire(battle: Battle, tables: Tables, side: int) -> None:
    """Roll the volleys that a side's units chose, at the strength that they had then."""
    core, words, ours = battle.core, tables.words, battle.sides[side]
    attacks = dealt = killed = 0
    for place in range(ours.standing):
        index = ours.standing_units[unsigned(place)]
        unit = battle.units[unsigned(index)]
        if unit.target == NOBODY:
            continue
        target = battle.units[unsigned(unit.target)]
        before = target.models_left
        if before == 0:
            note(core, tables, EventKind.OVERKILL, side, index, unit.target, (0, 0, 0, 0))
            continue
        table = table_at(words, matchup_at(words, battle.settings.kinds, unit, target), unit.volley, target)
        if len(tables.log):  # the quickest test, in the hottest loop
            note_odds(core, tables, table, target.wounds_left)
        taken = take_wounds(target, draw(words, table, roll_key(battle, unit, Purpose.VOLLEY)))
        kills = before - target.models_left
        unit.kills += kills
        attacks, dealt, killed = attacks + 1, dealt + taken, killed + kills
        note(core, tables, EventKind.ATTACK, side, index, unit.target, (taken, kills, target.models_left, target.hurt))
    battle.sides[1 - side].casualties += killed
    battle.sides[1 - side].survivors -= killed
    count(core, tables, Counter.ATTACKS, side, attacks)
    count(core, tables, Counter.WOUNDS_DEALT, side, dealt)


@inline
def attack_together(battle: Battle, tables: Tables) -> None:
    for side in range(2):
        pick_targets(battle, tables, side)
    for side in range(2):
        fire(battle, tables, side)
    for side in range(2):
        remove_lost_units(battle, battle.sides[side])


@kernel
def attack_in_turn(battle: Battle, tables: Tables, first: int) -> None:
    """The winner of the initiative attacks, and then the survivors answer."""
    for side in (first, 1 - first):
        pick_targets(battle, tables, side)
        fire(battle, tables, side)
        remove_lost_units(battle, battle.sides[1 - side])
