"""Which card the heuristic player puts under its commissar: the one that it would best like to play now.

The card that it is playing will bring units forward, so one for the same section counts for more.
"""

from sim.games.memoir44.rules.cards import CARD_KINDS, ORDERS, Card
from sim.games.memoir44.rules.commissar import needs_no_notice
from sim.games.memoir44.rules.orders import is_section_card
from sim.games.memoir44.state import Battle
from sim.jit import kernel

UNSCORED = -1e9


@kernel
def choose_next_card(battle: Battle, side: int, played: int) -> int:
    """`card_choice.rank_cards` must have run in this turn. An empty hand gives NOTHING."""
    weights, choice, best = battle.weights[side], Card.NOTHING.value, 0.0
    for card in range(CARD_KINDS):
        if battle.sides[side].hand[card]:
            score = battle.ai.card_scores[card] + weights.commit_follow_up * _share_a_section(card, played)
            score -= weights.commit_free_card * (needs_no_notice(card) or card == Card.AMBUSH)
            if choice == Card.NOTHING or score > best:
                choice, best = card, score
    return choice


@kernel
def _share_a_section(one: int, other: int) -> bool:
    shared = 0
    for section in range(3):
        shared += ORDERS[one, section] * ORDERS[other, section]
    return shared > 0 and is_section_card(one) and is_section_card(other)
