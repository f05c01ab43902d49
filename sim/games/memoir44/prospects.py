"""What the heuristic player expects to gain by ordering each unit."""

from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.appraisal import best_attack, plan_move, size_up
from sim.games.memoir44.cards import Card
from sim.games.memoir44.danger import sandbags_worth
from sim.games.memoir44.glance import glance
from sim.games.memoir44.lore import MEDAL
from sim.games.memoir44.movement import find_moves
from sim.games.memoir44.orders import brief, has_room, is_section_card, pools_for
from sim.games.memoir44.state import Battle, Mood, Unit, in_line
from sim.games.memoir44.targets import may_battle
from sim.jit import inline, kernel, unsigned

# How the gain from a tactic card's order is guessed from that of a plain one.
_HEALING = 0.7
_EXTRA_DIE = 0.4
_EXTRA_HEX = 1.3
_EXTRA_HEX_ANYWAY = 0.04 * MEDAL
_RAIDING = 1.5
_RAIDING_ANYWAY = 0.25 * MEDAL


@kernel
def survey(battle: Battle, tables: Tables, unit: Unit) -> None:
    """What a plain order would gain. It is worked out once a turn, and only if a card could order the unit."""
    if unit.walks_at == NOBODY:
        brief(unit, Card.ANY_ONE_UNIT.value)
        find_moves(battle, unit)
        unit.plan.gain = plan_move(battle, tables, unit)
        unit.plan.gain_by_fire, unit.plan.target = unit.plan.fire, NOBODY
    else:
        glance(battle, tables, unit)
    unit.plan.is_surveyed = True


@kernel
def _promise(battle: Battle, tables: Tables, unit: Unit) -> int:
    """What the card in effect would gain by ordering a unit. Its extra moves and dice are guessed at."""
    card, plan = battle.command.card, unit.plan
    if card == Card.CLOSE_ASSAULT or card == Card.FIREFIGHT:
        brief(unit, card)
        return best_attack(battle, tables, unit, unit.hex) if may_battle(battle, unit) else 0
    if card == Card.DIG_IN:
        size_up(battle, tables, unit, 0)
        return sandbags_worth(battle, unit.side, unit.hex, battle.thoughts.fear)
    if not plan.is_surveyed:
        survey(battle, tables, unit)
    if card == Card.MEDICS_AND_MECHANICS:
        healed = min(battle.sides[unit.side].cards * unit.hit_chance, unit.start_figures - unit.figures)
        return int(_HEALING * (plan.gain + MEDAL * healed / unit.full_figures))
    if card == Card.ARTILLERY_BOMBARD:
        return plan.gain + plan.gain_by_fire
    if card == Card.ARMOR_ASSAULT or card == Card.THEIR_FINEST_HOUR:
        return plan.gain + int(_EXTRA_DIE * plan.gain_by_fire)
    if card == Card.INFANTRY_ASSAULT:
        return int(_EXTRA_HEX * plan.gain + _EXTRA_HEX_ANYWAY)
    return int(_RAIDING * plan.gain + _RAIDING_ANYWAY) if card == Card.BEHIND_ENEMY_LINES else plan.gain


@inline
def in_rank(battle: Battle, place: int) -> Unit:
    return battle.units[unsigned(battle.thoughts.ranking[unsigned(place)])]


@kernel
def rank_units(battle: Battle, tables: Tables, side: int) -> None:
    """List the units that the card in effect could order, the most promising first.

    One list of all the units serves every section card. Search's other moods need no more than the one card's.
    """
    thoughts, ranked = battle.thoughts, 0
    lists_all = is_section_card(battle.command.card) and thoughts.mood == Mood.USUAL
    if lists_all and thoughts.lists_all:
        return
    for place in range(battle.sides[side].standing):
        unit = in_line(battle, side, place)
        unit.plan.pools = pools_for(battle, unit)
        if lists_all or has_room(battle.command, unit.plan.pools):
            promise, at = _promise(battle, tables, unit), ranked
            unit.plan.promise = promise
            while at and in_rank(battle, at - 1).plan.promise < promise:
                thoughts.ranking[unsigned(at)] = thoughts.ranking[unsigned(at - 1)]
                at -= 1
            thoughts.ranking[unsigned(at)] = unit.number
            ranked += 1
    thoughts.ranked, thoughts.lists_all = ranked, lists_all
