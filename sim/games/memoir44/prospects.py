"""What the heuristic player expects to gain by ordering each unit."""

from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.appraisal import best_attack, plan_move, size_up, standing_worth
from sim.games.memoir44.cards import Card
from sim.games.memoir44.movement import find_moves
from sim.games.memoir44.orders import brief, pools_for
from sim.games.memoir44.state import Battle, Unit, hex_at, in_line
from sim.jit import kernel, unsigned

# How the gain from a tactic card's order is guessed from that of a plain one.
_HEALING = 0.7
_EXTRA_DIE = 0.4
_EXTRA_HEX = 1.3
_EXTRA_HEX_ANYWAY = 0.04
_RAIDING = 1.5
_RAIDING_ANYWAY = 0.25


@kernel
def survey(battle: Battle, tables: Tables, unit: Unit) -> None:
    """What a plain order would gain. It is worked out once a turn, and only if a card could order the unit."""
    brief(unit, Card.ANY_ONE_UNIT.value)
    find_moves(battle, unit)
    unit.plan.gain, unit.plan.is_surveyed = plan_move(battle, tables, unit), True
    unit.plan.gain_by_fire, unit.plan.target = unit.plan.fire, NOBODY


@kernel
def _promise(battle: Battle, tables: Tables, unit: Unit) -> float:
    """What the card in effect would gain by ordering a unit. Its extra moves and dice are guessed at."""
    card, plan = battle.command.card, unit.plan
    if card == Card.CLOSE_ASSAULT or card == Card.FIREFIGHT:
        brief(unit, card)
        size_up(battle, tables, unit, 0)
        return best_attack(battle, tables, unit, unit.hex, 0.0)[0]
    if card == Card.DIG_IN:
        size_up(battle, tables, unit, 0)
        ground, bare = hex_at(battle, unit.hex), standing_worth(battle, tables, unit, unit.hex)
        ground.sandbags = True
        dug_in = standing_worth(battle, tables, unit, unit.hex)
        ground.sandbags = False
        return dug_in - bare
    if not plan.is_surveyed:
        survey(battle, tables, unit)
    if card == Card.MEDICS_AND_MECHANICS:
        healed = min(battle.sides[unit.side].cards * unit.hit_chance, unit.start_figures - unit.figures)
        return _HEALING * (plan.gain + healed / unit.full_figures)
    if card == Card.ARTILLERY_BOMBARD:
        return plan.gain + plan.gain_by_fire
    if card == Card.ARMOR_ASSAULT or card == Card.THEIR_FINEST_HOUR:
        return plan.gain + _EXTRA_DIE * plan.gain_by_fire
    if card == Card.INFANTRY_ASSAULT:
        return _EXTRA_HEX * plan.gain + _EXTRA_HEX_ANYWAY
    return _RAIDING * plan.gain + _RAIDING_ANYWAY if card == Card.BEHIND_ENEMY_LINES else plan.gain


@kernel
def rank_units(battle: Battle, tables: Tables, side: int) -> None:
    """List the units that the card in effect could order, the most promising first."""
    thoughts, ranked = battle.thoughts, 0
    for place in range(battle.sides[side].standing):
        unit = in_line(battle, side, place)
        unit.plan.pools = pools_for(battle, unit)
        if battle.command.room[unsigned(unit.plan.pools)] > 0:
            unit.plan.promise, at = _promise(battle, tables, unit), ranked
            while at and battle.units[thoughts.ranking[at - 1]].plan.promise < unit.plan.promise:
                thoughts.ranking[at] = thoughts.ranking[at - 1]
                at -= 1
            thoughts.ranking[at] = unit.number
            ranked += 1
    thoughts.ranked = ranked
