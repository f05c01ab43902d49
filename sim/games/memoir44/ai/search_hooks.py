"""What search needs: the options that it tries, a guess at the enemy's hand, and the value of a position."""

from sim.engine.evaluation import win_probability
from sim.engine.state import Tables
from sim.games.memoir44.ai.card_choice import rank_cards
from sim.games.memoir44.ai.features import features
from sim.games.memoir44.ai.heuristic import styles_tried
from sim.games.memoir44.rules.cards import CARD_KINDS, Card
from sim.games.memoir44.rules.deck import deal
from sim.games.memoir44.rules.rolls import Purpose, roll_key
from sim.games.memoir44.state import Battle
from sim.jit import kernel

_FEWEST_OPTIONS = 3  # the styles without noise


@kernel
def shortlist(battle: Battle, tables: Tables) -> int:
    """The options to try: the best few cards, each in several styles. With little effort, only the first of these."""
    side = battle.ai.searching_side = battle.core.side
    rank_cards(battle, tables)
    weights = battle.weights[side]
    options = styles_tried(battle) * min(battle.ai.candidate_count, int(weights.search_cards))
    rollouts = weights.search_rollouts * battle.core.effort[side]
    if options * weights.search_least_rollouts <= rollouts:
        return options
    return min(options, max(int(rollouts / weights.search_least_rollouts), _FEWEST_OPTIONS))


@kernel
def search_budget(battle: Battle, side: int) -> tuple[int, int]:
    return int(battle.weights[side].search_rollouts), int(battle.weights[side].search_horizon)


@kernel
def redeal(battle: Battle, tables: Tables, side: int) -> None:
    """Determinization: the enemy's hand could be any of the cards that a side has not seen.

    So could the card under its commissar. Mines need no guess, since their strength is drawn only when it is needed.
    """
    theirs = battle.sides[1 - side]
    cards, theirs.cards = theirs.cards, 0
    battle.deck_cards += cards
    for card in range(CARD_KINDS):
        battle.deck[card] += theirs.hand[card]
        theirs.hand[card] = 0
    theirs.commissar_card = Card.NOTHING.value
    for place in range(cards):
        card = deal(battle, 1 - side, roll_key(battle, Purpose.REDEAL, side, place))
        if theirs.commissar and (place == 0 or theirs.commissar_card == Card.AMBUSH):
            theirs.commissar_card = card


@kernel
def value(battle: Battle, tables: Tables, side: int) -> float:
    """A side's chance of winning."""
    return win_probability(features(battle, tables, side), battle.weights[side].coefficients)
