"""Which units the heuristic player orders: those with which the card would gain the most."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.ai.evaluation import best_attack_value, evaluate_unit
from sim.games.memoir44.ai.move_choice import plan_move
from sim.games.memoir44.ai.noise import order_noise
from sim.games.memoir44.ai.precomputed import MEDAL
from sim.games.memoir44.ai.quick_eval import quick_eval
from sim.games.memoir44.ai.threat_map import danger_at, sandbags_value
from sim.games.memoir44.rules.attack_dice import may_battle
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.movement import find_moves
from sim.games.memoir44.rules.orders import has_order_for, pools_for, set_order
from sim.games.memoir44.state import Battle, Unit, nth_unit
from sim.jit import inline, kernel, unsigned

# To sort without branches, a gain and its unit are one integer. The number is inverted, so the first unit wins a tie.
_NUMBER_BITS, _LAST_NUMBER = 8, 255


@kernel
def choose_unit(battle: Battle) -> int:
    """The next unit to order, or NOBODY to order no more. `rank_units` must have run."""
    for place in range(battle.ai.ranked):
        unit = ranked_unit(battle, place)
        if not unit.is_ordered and has_order_for(battle.command, unit.plan.pools):
            return unit.number
    return NOBODY


@inline
def ranked_unit(battle: Battle, place: int) -> Unit:
    return battle.units[unsigned(~battle.ai.ranking[unsigned(place)] & _LAST_NUMBER)]


@inline
def ranked_gain(battle: Battle, place: int) -> int:
    return battle.ai.ranking[unsigned(place)] >> _NUMBER_BITS


@inline
def _add_to_ranking(battle: Battle, unit: Unit, gain: int) -> None:
    ai, entry = battle.ai, gain << _NUMBER_BITS | _LAST_NUMBER - unit.number
    for place in range(ai.ranked):
        other = ai.ranking[unsigned(place)]
        ai.ranking[unsigned(place)], entry = max(other, entry), min(other, entry)
    ai.ranking[unsigned(ai.ranked)] = entry
    ai.ranked += 1


@kernel
def rank_units(battle: Battle, tables: Tables, side: int) -> None:
    """List the units that the card in effect could order, the highest gain first."""
    battle.ai.ranked, orderable = 0, 0
    for place in range(battle.sides[side].units_left):
        unit = nth_unit(battle, side, place)
        unit.plan.pools = pools_for(battle, unit)
        orderable |= int(has_order_for(battle.command, unit.plan.pools)) << place
    while orderable:
        place, orderable = pop_lowest(orderable)
        unit = nth_unit(battle, side, place)
        _add_to_ranking(battle, unit, _order_gain(battle, tables, unit) + order_noise(battle, unit))


@kernel
def _order_gain(battle: Battle, tables: Tables, unit: Unit) -> int:
    """What the card in effect would gain by ordering a unit. Extra moves and dice are estimated from a plain order."""
    card, plan, weights = battle.command.card, unit.plan, battle.weights[unsigned(unit.side)]
    if card == Card.CLOSE_ASSAULT or card == Card.FIREFIGHT:
        set_order(unit, card)
        attack = best_attack_value(battle, tables, unit, unit.hex) if may_battle(battle, unit) else 0
        return attack + int(weights.order_attack * attack)
    if card == Card.DIG_IN:
        evaluate_unit(battle, tables, unit, 0)
        return sandbags_value(battle, unit.side, danger_at(battle, unit.side, unit.hex))
    if not plan.is_estimated:
        _estimate_plain_order(battle, tables, unit)
    if card == Card.MEDICS_AND_MECHANICS:
        healed = min(battle.sides[unit.side].cards * unit.hit_chance, unit.most_figures - unit.figures)
        return int(weights.healing * (plan.gain + MEDAL * healed / unit.full_figures))
    if card == Card.ARTILLERY_BOMBARD:  # it battles twice
        return plan.gain + plan.attack_gain
    if card == Card.ARMOR_ASSAULT or card == Card.THEIR_FINEST_HOUR:
        return plan.gain + int(weights.extra_die * plan.attack_gain)
    if card == Card.INFANTRY_ASSAULT:
        return int(weights.infantry_assault * plan.gain + weights.infantry_assault_base * MEDAL)
    if card == Card.BEHIND_ENEMY_LINES:
        return int(weights.behind_lines * plan.gain + weights.behind_lines_base * MEDAL)
    return plan.gain


@kernel
def _estimate_plain_order(battle: Battle, tables: Tables, unit: Unit) -> None:
    """It is worked out once a turn, and only if a card could order the unit."""
    if unit.moves_at == NOBODY:
        set_order(unit, Card.ANY_ONE_UNIT.value)
        find_moves(battle, unit)
        unit.plan.gain = plan_move(battle, tables, unit)
        unit.plan.attack_gain, unit.plan.target = unit.plan.attack_value, NOBODY
    else:
        quick_eval(battle, tables, unit)
    unit.plan.gain += int(battle.weights[unsigned(unit.side)].order_attack * unit.plan.attack_gain)
    unit.plan.is_estimated = True
