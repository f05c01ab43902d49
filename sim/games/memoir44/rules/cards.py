"""The 60 command cards, as data."""

import re
from enum import IntEnum

import numpy as np

from sim.engine.scenario import MAX_UNITS


class Card(IntEnum):
    RECON_LEFT = 0
    RECON_CENTRE = 1
    RECON_RIGHT = 2
    PROBE_LEFT = 3
    PROBE_CENTRE = 4
    PROBE_RIGHT = 5
    ATTACK_LEFT = 6
    ATTACK_CENTRE = 7
    ATTACK_RIGHT = 8
    ASSAULT_LEFT = 9
    ASSAULT_CENTRE = 10
    ASSAULT_RIGHT = 11
    RECON_IN_FORCE = 12
    PINCER_MOVE = 13
    GENERAL_ADVANCE = 14
    DIRECT_FROM_HQ = 15
    MOVE_OUT = 16
    ARMOR_ASSAULT = 17
    INFANTRY_ASSAULT = 18
    COUNTER_ATTACK = 19
    AIR_POWER = 20
    BARRAGE = 21
    ARTILLERY_BOMBARD = 22
    AMBUSH = 23
    BEHIND_ENEMY_LINES = 24
    CLOSE_ASSAULT = 25
    FIREFIGHT = 26
    DIG_IN = 27
    MEDICS_AND_MECHANICS = 28
    THEIR_FINEST_HOUR = 29
    # Not cards, but effects that a card can have.
    ANY_ONE_UNIT = 30
    NOTHING = 31
    STRIKE_BACK = 32


CARD_KINDS = int(Card.ANY_ONE_UNIT)
_ALL = MAX_UNITS

# Each card's copies, and the units that it orders: a section card's on the left, in the centre and on the right.
_DECK = {
    Card.RECON_LEFT: (2, (1, 0, 0)),
    Card.RECON_CENTRE: (2, (0, 1, 0)),
    Card.RECON_RIGHT: (2, (0, 0, 1)),
    Card.PROBE_LEFT: (4, (2, 0, 0)),
    Card.PROBE_CENTRE: (5, (0, 2, 0)),
    Card.PROBE_RIGHT: (4, (0, 0, 2)),
    Card.ATTACK_LEFT: (3, (3, 0, 0)),
    Card.ATTACK_CENTRE: (4, (0, 3, 0)),
    Card.ATTACK_RIGHT: (3, (0, 0, 3)),
    Card.ASSAULT_LEFT: (2, (_ALL, 0, 0)),
    Card.ASSAULT_CENTRE: (2, (0, _ALL, 0)),
    Card.ASSAULT_RIGHT: (2, (0, 0, _ALL)),
    Card.RECON_IN_FORCE: (3, (1, 1, 1)),
    Card.PINCER_MOVE: (1, (2, 0, 2)),
    Card.GENERAL_ADVANCE: (1, (2, 2, 2)),
    Card.DIRECT_FROM_HQ: (2, (0, 4, 0)),
    Card.MOVE_OUT: (2, (0, 4, 0)),
    Card.ARMOR_ASSAULT: (2, (0, 4, 0)),
    Card.INFANTRY_ASSAULT: (2, (0, _ALL, 0)),
    Card.COUNTER_ATTACK: (2, (0, 0, 0)),
    Card.AIR_POWER: (1, (0, 0, 0)),
    Card.BARRAGE: (1, (0, 0, 0)),
    Card.ARTILLERY_BOMBARD: (1, (0, _ALL, 0)),
    Card.AMBUSH: (1, (0, 0, 0)),
    Card.BEHIND_ENEMY_LINES: (1, (0, 1, 0)),
    Card.CLOSE_ASSAULT: (1, (0, _ALL, 0)),
    Card.FIREFIGHT: (1, (0, 4, 0)),
    Card.DIG_IN: (1, (0, 4, 0)),
    Card.MEDICS_AND_MECHANICS: (1, (0, 1, 0)),
    Card.THEIR_FINEST_HOUR: (1, (0, 0, 0)),  # the dice decide
    Card.ANY_ONE_UNIT: (0, (0, 1, 0)),
    Card.NOTHING: (0, (0, 0, 0)),
    Card.STRIKE_BACK: (0, (0, 0, 0)),
}
COPIES = np.array([_DECK[card][0] for card in Card])[:CARD_KINDS]
ORDERS = np.array([_DECK[card][1] for card in Card])

AIR_POWER_TARGETS = 4
AIR_POWER_DICE = {"allies": 2, "axis": 1}
BARRAGE_DICE = 4

_TITLES = {
    Card.RECON_IN_FORCE: "Recon in Force",
    Card.DIRECT_FROM_HQ: "Direct from HQ",
    Card.COUNTER_ATTACK: "Counter-Attack",
    Card.DIG_IN: "Dig-In",
    Card.MEDICS_AND_MECHANICS: "Medics & Mechanics",
}


def title(card: int) -> str:
    return _TITLES.get(Card(card)) or Card(card).name.replace("_", " ").title()


def card_called(name: str) -> Card | None:
    """Capitals, punctuation and the American spelling make no difference."""

    def letters(text: str) -> str:
        return re.sub("[^a-z]", "", text.lower().replace("&", "and")).replace("center", "centre")

    return next((card for card in Card if card < CARD_KINDS and letters(card.name) == letters(name)), None)
