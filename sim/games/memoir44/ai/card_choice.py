"""Which card the heuristic player plays: the one that gains the most now, less the value of keeping it."""

from sim.engine.bits import pop_lowest
from sim.engine.state import Tables
from sim.games.memoir44.ai import barrage_and_air_power
from sim.games.memoir44.ai.assessment import assess
from sim.games.memoir44.ai.commissar_choice import UNSCORED
from sim.games.memoir44.ai.order_choice import rank_units, ranked_gain, ranked_unit
from sim.games.memoir44.ai.precomputed import MEDAL
from sim.games.memoir44.rules.cards import CARD_KINDS, ORDERS, Card
from sim.games.memoir44.rules.commissar import may_play
from sim.games.memoir44.rules.hexes import ANYWHERE, LEFT
from sim.games.memoir44.rules.orders import (
    activate_card,
    card_repeated,
    fill_pools,
    has_order_for,
    has_spotter,
    is_recon,
    is_section_card,
    is_strike,
    recon_section,
    use_orders,
)
from sim.games.memoir44.state import Battle
from sim.jit import kernel

_SECTION_CARDS = sum(1 << card for card in Card if is_section_card(card))


@kernel
def rank_cards(battle: Battle, tables: Tables) -> None:
    """Fill `battle.ai.candidates` with every way to play a card of the hand."""
    side, held = battle.core.side, 0
    for card in range(CARD_KINDS):
        held |= int(battle.sides[side].hand[card] > 0) << card
    for card in range(CARD_KINDS * battle.sides[side].commissar):
        battle.ai.card_scores[card] = UNSCORED
    assess(battle, tables, side)
    _rank_for_section_cards(battle, tables, side, held & _SECTION_CARDS)
    while held:
        card, held = pop_lowest(held)
        effect = card_repeated(battle, side, card)
        for nth in range(3 if card == Card.INFANTRY_ASSAULT else 1):  # it is played in one of three sections
            section = battle.sides[1 - side].last_section if card == Card.COUNTER_ATTACK else LEFT << nth
            where = section if effect == Card.INFANTRY_ASSAULT else ANYWHERE
            gain, orders = _card_gain(battle, tables, side, effect, where, is_section_card(card))
            _add_candidate(battle, card, section, False, gain - _keep_value(battle, side, card, orders))
        if is_recon(effect) and has_spotter(battle, side):
            gain, orders = _card_gain(
                battle, tables, side, Card.AIR_POWER.value, recon_section(battle, side, effect), False
            )
            if gain:
                _add_candidate(battle, card, ANYWHERE, True, gain - _keep_value(battle, side, card, orders))


@kernel
def _rank_for_section_cards(battle: Battle, tables: Tables, side: int, cards: int) -> None:
    """One ranking serves a set of section cards, which are weighed first. It leaves out units that none can order."""
    left = centre = right = 0
    while cards:
        card, cards = pop_lowest(cards)
        left, centre, right = left | ORDERS[card, 0], centre | ORDERS[card, 1], right | ORDERS[card, 2]
    if battle.sides[side].is_on_top:
        left, right = right, left
    activate_card(battle, side, Card.GENERAL_ADVANCE.value, ANYWHERE)
    fill_pools(battle.command, min(left, 1), min(centre, 1), min(right, 1))
    rank_units(battle, tables, side)


@kernel
def _card_gain(
    battle: Battle, tables: Tables, side: int, card: int, section: int, is_ranked: bool
) -> tuple[float, int]:
    """What playing a card now would gain, in medals, and the units that it would order.

    Taking the best units first gives the best set that it allows.
    """
    command, gain, orders = battle.command, 0, 0
    activate_card(battle, side, card, section)
    if is_strike(command.card):
        return barrage_and_air_power.choose_strike(battle, tables, side) / MEDAL, 0
    if card == Card.THEIR_FINEST_HOUR:
        fill_pools(command, 0, int(battle.weights[side].finest_hour_orders * (battle.sides[side].cards + 1)), 0)
    if not is_ranked:
        rank_units(battle, tables, side)
    for place in range(battle.ai.ranked):
        pools = ranked_unit(battle, place).plan.pools
        is_ordered = has_order_for(command, pools)
        use_orders(command, pools, is_ordered)
        gain += ranked_gain(battle, place) * is_ordered
        orders += is_ordered
    return gain / MEDAL, orders


@kernel
def _keep_value(battle: Battle, side: int, card: int, orders: int) -> float:
    """Of the card in effect. One that can order nobody only clogs the hand, and near the end none is worth saving."""
    ours, theirs, weights = battle.sides[side], battle.sides[1 - side], battle.weights[side]
    value = battle.weight_tables[side].keep[card] + weights.keep_order * orders
    value *= 1 - weights.keep_no_arm * (battle.command.card == Card.ANY_ONE_UNIT and card != Card.COUNTER_ATTACK)
    value *= 1 - weights.keep_late / min(ours.medals_needed - ours.medals, theirs.medals_needed - theirs.medals)
    if card <= Card.ASSAULT_RIGHT:
        value += weights.keep_spare * battle.ai.spare_orders[recon_section(battle, side, card % 3)]
    return ours.tactics.thrift * value * battle.ai.keep_factor


@kernel
def _add_candidate(battle: Battle, card: int, section: int, calls_air_power: bool, score: float) -> None:
    """Under a commissar, a card that cannot be played now is scored only for the choice of the next."""
    ai, at, ours = battle.ai, battle.ai.candidate_count, battle.sides[battle.core.side]
    if ours.commissar:
        ai.card_scores[card] = max(ai.card_scores[card], score)
        if not may_play(ours, card):
            return
        score += battle.weights[battle.core.side].commit_play * (card == ours.commissar_card)
    while at and ai.candidates[at - 1].score < score:
        ai.candidates[at] = ai.candidates[at - 1]
        at -= 1
    added = ai.candidates[at]
    added.card, added.section, added.calls_air_power, added.score = card, section, calls_air_power, score
    ai.candidate_count += 1
