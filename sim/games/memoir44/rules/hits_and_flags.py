"""What a roll does to its target: hits remove figures, and flags force a retreat or remove more."""

from sim.dice.rolls import showing
from sim.engine.recording import count, count_at, note, note_odds
from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.memoir44.ai import reactions
from sim.games.memoir44.enums import UNITS_LOST, Counter, EventKind, Face
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.hexes import PLACE
from sim.games.memoir44.rules.movement import follow_path, leave_board
from sim.games.memoir44.rules.retreat import find_retreats
from sim.games.memoir44.rules.rolls import showing_any
from sim.games.memoir44.state import Battle, Unit, cell_distance
from sim.jit import kernel


@kernel
def apply_roll(battle: Battle, tables: Tables, target: Unit, roll: int, attacker: int, card: int) -> None:
    """Apply a roll: hits first, then flags. `attacker` is NOBODY for Barrage and Air Power."""
    core, side, before = battle.core, 1 - target.side, target.figures
    faces = target.hit_by | (card == Card.AIR_POWER) << Face.STAR
    dice, hits = showing_any(roll, -1), min(showing_any(roll, faces), target.figures)
    reactions.observe_roll(battle, target, dice, faces, hits)
    kind = EventKind.STRIKE if attacker == NOBODY else EventKind.AMBUSH if card == Card.AMBUSH else EventKind.ATTACK
    gap = 0 if attacker == NOBODY else cell_distance(battle.units[attacker].hex, target.hex)
    may_ignore = attacker != NOBODY
    note_odds(core, tables, faces, int(may_ignore))
    note(core, tables, kind, side, attacker, target.number, (roll, hits, before - hits, gap))
    count(core, tables, Counter.ATTACKS, side, 1)
    count(core, tables, Counter.DICE_ROLLED, side, dice)
    count(core, tables, Counter.HITS, side, hits)
    remove_figures(battle, tables, target, hits)
    flags = showing(roll, Face.FLAG)
    if flags and target.figures:
        resolve_flags(battle, tables, target, flags, may_ignore)
    if attacker != NOBODY:
        battle.units[attacker].kills += before - target.figures


@kernel
def resolve_flags(battle: Battle, tables: Tables, unit: Unit, flags: int, may_ignore: bool) -> None:
    core = battle.core
    steps, blocked = find_retreats(battle, unit, flags, may_ignore)
    end, lost = reactions.choose_retreat(battle, tables, unit, steps), min(blocked, unit.figures)
    note(core, tables, EventKind.RETREAT, unit.side, unit.number, NOBODY, (unit.hex, end, flags, lost))
    count(core, tables, Counter.RETREATS_FORCED, 1 - unit.side, int(end != unit.hex))
    count(core, tables, Counter.FLAG_KILLS, 1 - unit.side, lost)
    follow_path(battle, tables, unit, end)
    remove_figures(battle, tables, unit, lost)


@kernel
def remove_figures(battle: Battle, tables: Tables, unit: Unit, figures: int) -> None:
    if figures == 0:
        return
    core, ours, enemy = battle.core, battle.sides[unit.side], 1 - unit.side
    unit.figures -= figures
    ours.survivors -= figures
    ours.casualties += figures
    battle.ai.quiet_turns = 0
    if unit.figures == 0:
        unit.fate = Fate.DESTROYED
        count(core, tables, Counter.UNITS_DESTROYED, enemy, 1)
        count_at(core, tables, UNITS_LOST, unit.side, PLACE[unit.hex])
        score = min(battle.sides[enemy].medals + unit.medals, battle.sides[enemy].medals_needed)
        note(core, tables, EventKind.DESTROYED, unit.side, unit.number, NOBODY, (unit.hex, unit.medals, score, 0))
        leave_board(battle, tables, unit, enemy, unit.medals)
