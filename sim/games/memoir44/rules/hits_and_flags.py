"""What a roll does to its target: hits remove figures, and flags force a retreat or remove more."""

from sim.dice.rolls import showing
from sim.engine.recording import count, note, note_odds
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.ai import reactions
from sim.games.memoir44.enums import Counter, EventKind, Face
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.casualties import remove_figures
from sim.games.memoir44.rules.movement import follow_path
from sim.games.memoir44.rules.retreat import find_retreats
from sim.games.memoir44.rules.rolls import showing_any
from sim.games.memoir44.rules.special_troops import hits_with_stars
from sim.games.memoir44.rules.tigers import confirm_hits, note_reroll
from sim.games.memoir44.state import Battle, Unit, cell_distance
from sim.jit import kernel


@kernel
def apply_roll(battle: Battle, tables: Tables, target: Unit, roll: int, attacker: int, card: int) -> None:
    """Apply a roll: hits first, then flags. `attacker` is NOBODY for Barrage and Air Power."""
    core, side, before = battle.core, 1 - target.side, target.figures
    stars_hit = card == Card.AIR_POWER
    if attacker != NOBODY:
        stars_hit = hits_with_stars(battle.units[attacker], target, battle.units[attacker].moved > 0)
    faces = target.hit_by | stars_hit << Face.STAR
    dice, (hits, again) = showing_any(roll, -1), confirm_hits(battle, target, showing_any(roll, faces))
    reactions.observe_roll(battle, target, dice, faces, hits)
    kind = EventKind.STRIKE if attacker == NOBODY else EventKind.AMBUSH if card == Card.AMBUSH else EventKind.ATTACK
    kind = EventKind.STRIKE_BACK if card == Card.STRIKE_BACK else kind
    gap = 0 if attacker == NOBODY else cell_distance(battle.units[attacker].hex, target.hex)
    may_ignore = attacker != NOBODY
    note_odds(core, tables, faces, int(may_ignore))
    note(core, tables, kind, side, attacker, target.number, (roll, hits, before - hits, gap))
    note_reroll(battle, tables, target, again)
    target.is_ranged_in |= hits > 0 and attacker != NOBODY and battle.units[attacker].ranging_dice > 0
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
    follow_path(battle, tables, unit, end)
    lost = min(lost, unit.figures)  # after any hazard on the way
    count(core, tables, Counter.FLAG_KILLS, 1 - unit.side, lost)
    remove_figures(battle, tables, unit, lost)
