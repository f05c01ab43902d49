"""A position: who is to move, and the cards that are in the hands and the discard pile."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from sim.errors import KeyPath, Problem
from sim.games.memoir44.rules.cards import CARD_KINDS, COPIES, Card, title
from sim.games.memoir44.rules.hexes import CENTRE, LEFT, RIGHT
from sim.games.memoir44.scenario.schema import Spec
from sim.words import counted

_CARDS = {title(card): card for card in range(CARD_KINDS)}
_SECTIONS = {"left": (LEFT, RIGHT), "centre": (CENTRE, CENTRE), "right": (RIGHT, LEFT)}  # from below, and from the top


def deck_of(spec: Spec) -> list[int]:
    """The copies of each card."""
    copies: list[int] = COPIES.tolist()
    if spec.rules.air_power_as_bombard:
        copies[Card.ARTILLERY_BOMBARD] += copies[Card.AIR_POWER]
        copies[Card.AIR_POWER] = 0
    return copies


def _piles(spec: Spec) -> dict[KeyPath, list[str]]:
    """The cards that are out of the deck, by the key that names them. A last card may be among the discards."""
    piles: dict[KeyPath, list[str]] = {("rules", "discards"): spec.rules.discards}
    unclaimed = list(spec.rules.discards)
    for name, side in spec.sides.items():
        piles["sides", name, "hand"] = side.hand
        if side.last_card in unclaimed:
            unclaimed.remove(side.last_card)
        elif side.last_card:
            piles["sides", name, "last_card"] = [side.last_card]
    return piles


def position_problems(spec: Spec) -> Iterator[Problem]:
    piles, named, dealt = _piles(spec), Counter[str](), 0
    for path, cards in piles.items():
        named.update(cards)
        for card in dict.fromkeys(cards):
            if named[card] > (copies := deck_of(spec)[_CARDS[card]]):
                where = "in the hands and discards"
                yield Problem(path, f"that makes {named[card]} of {card} {where}, but the deck has {copies}")
    for name, side in spec.sides.items():
        key, size = ("starting_cards", side.starting_cards) if side.starting_cards else ("cards", side.cards)
        dealt += max(size - len(side.hand), 0)
        if len(side.hand) > size:
            yield Problem(("sides", name, "hand"), f"has {counted(len(side.hand), 'card')}, but {key} is {size}")
        if side.commissar_card and not (side.commissar and side.commissar_card in side.hand):
            yield Problem(("sides", name, "commissar_card"), "it must be one of the `hand` of a side with a commissar")
        if side.last_card == title(Card.COUNTER_ATTACK):
            yield Problem(("sides", name, "last_card"), "give the card that the Counter-Attack repeated")
        elif (side.last_card == title(Card.INFANTRY_ASSAULT)) != (side.last_section is not None):
            yield Problem(("sides", name, "last_section"), 'give it if, and only if, last_card is "Infantry Assault"')
    if named.total() + dealt >= COPIES.sum():
        message = "with both hands they leave no card in the deck; after a reshuffle there are no discards"
        yield Problem(("rules", "discards"), message)


def apply_position(spec: Spec, battle: Any) -> None:
    """Write the position into the starting state. Setting up then fills the hands."""
    battle["is_turn_half_played"] = spec.rules.to_move not in (None, spec.rules.first)
    for path, cards in _piles(spec).items():
        for card in map(_CARDS.__getitem__, cards):
            battle["deck"][card] -= 1
            battle["deck_cards"] -= 1
            if path[-1] == "hand":
                holder = battle["sides"][spec.side_names.index(path[1])]
                holder["hand"][card] += 1
                holder["cards"] += 1
            else:
                battle["discards"][card] += 1
    for index, (name, side) in enumerate(spec.sides.items()):
        if side.last_card:
            battle["sides"][index]["last_card"] = _CARDS[side.last_card]
        if side.commissar_card:
            battle["sides"][index]["commissar_card"] = _CARDS[side.commissar_card]
        if side.last_section:
            battle["sides"][index]["last_section"] = _SECTIONS[side.last_section][name == spec.board.top]
