"""What the heuristic player works out before the battle: the values of dice, cards and terrain, and route lengths."""

import functools
import itertools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.dice.tables import Words
from sim.games.memoir44.ai.weights import Weights
from sim.games.memoir44.rules.cards import CARD_KINDS, Card
from sim.games.memoir44.rules.hexes import DISTANCES, ON_BOARD, STEPS
from sim.games.memoir44.rules.terrain import Site
from sim.games.memoir44.scenario.piece_schema import Unit
from sim.jit import pack_ints

LOSS_COLUMNS = 32  # a table of expected losses has a column for 0 to 31 dice
MEDAL = 1 << 20  # hexes and attacks are valued in whole numbers, which are quicker, with so many to a medal
SIXTEENTHS = 16  # the priorities of targets, and distances to them, are fixed-point numbers
_NO_EDGE = 1000  # longer than any route


@functools.lru_cache(maxsize=256)
def loss_table(models: int, chance: float, medals: int, focus: float, for_figures: float, for_medal: float) -> Words:
    """By figures left and dice rolled at a unit: the value that it loses on average.

    Part of its value lies in its figures, and the rest is lost only with the last one. That is what focuses fire.
    """
    kill_share = focus / (focus + for_figures)
    value = (1 + for_medal * medals) / (1 + for_medal)
    table = np.zeros((models + 1, LOSS_COLUMNS))
    for left in range(1, models + 1):
        for dice in range(LOSS_COLUMNS):
            for hits in range(dice + 1):
                lost = (1 - kill_share) * min(hits, left) / models + kill_share * (hits >= left)
                table[left, dice] += math.comb(dice, hits) * chance**hits * (1 - chance) ** (dice - hits) * lost
    return np.rint(table.ravel() * value * MEDAL).astype(np.int64)


@functools.lru_cache(maxsize=32)
def weight_tables(weights: Weights) -> bytes:
    """A `WeightTables` record."""
    keep = np.full(CARD_KINDS, weights.keep_other)
    section_cards = weights.keep_recon, weights.keep_probe, weights.keep_attack, weights.keep_assault
    keep[: Card.RECON_IN_FORCE] = np.repeat(section_cards, 3)  # left, centre and right
    keep[[Card.PINCER_MOVE, Card.GENERAL_ADVANCE, Card.DIRECT_FROM_HQ]] = weights.keep_wide
    keep[[Card.MEDICS_AND_MECHANICS, Card.ARTILLERY_BOMBARD]] = weights.keep_support
    keep[Card.DIG_IN] = weights.keep_dig_in
    keep[[Card.AIR_POWER, Card.BARRAGE]] += weights.keep_strike
    keep[Card.THEIR_FINEST_HOUR] += weights.keep_finest_hour
    keep[[Card.CLOSE_ASSAULT, Card.FIREFIGHT]] += weights.keep_standing
    keep[Card.COUNTER_ATTACK] += weights.keep_counter
    keep[Card.ARMOR_ASSAULT] += weights.keep_armor
    keep[[Card.MOVE_OUT, Card.INFANTRY_ASSAULT, Card.BEHIND_ENEMY_LINES]] += weights.keep_infantry
    cautious = weights.cautious_caution
    caution = [1, weights.bold_caution, cautious, 1, 1, weights.noisy_bold_caution, cautious, 1]  # by `Style`
    bonuses = weights.target_on_objective, weights.cornered_target, weights.winning_kill
    shares = itertools.product(*((0, bonus) for bonus in bonuses))
    by_arm = [
        (0, weights.caution_armor, weights.caution_artillery),
        (0, weights.approach_armor, weights.approach_artillery),
        (0, weights.target_armor, weights.target_artillery),
    ]
    priorities = pack_ints([int(SIXTEENTHS * (1 + sum(each))) for each in shares])
    return np.concatenate([keep, caution, *by_arm]).tobytes() + priorities


def best_range(unit: Unit, weights: Weights) -> int:
    """How near it wants to be: the longest range that costs it no dice, or few if it cannot move and battle."""
    enough = max(unit.dice, default=0) - weights.standoff_dice * (unit.move_and_battle == 0)
    return max((gap for gap, dice in enumerate(unit.dice, 1) if dice >= enough), default=1)


def route_table(board: NDArray[Any], arm: int, weights: Weights) -> Words:
    """The length of the route to each goal (rows) from each cell (columns). `board` holds the `Hex` records.

    A unit next to a goal has one hex to go even if it cannot enter, since it can fight from there.
    """
    costs, beside = board["edges"]["cost"][ON_BOARD, arm], ON_BOARD[:, np.newaxis] + STEPS
    is_slow = (board["stop"][:, arm] > 0) | board["wire"] | board["has_mines"] | (board["hazard_dice"] > 0)
    stops = is_slow[beside] * int(weights.stop_hexes)
    onward = np.where(costs > 0, costs + stops, _NO_EDGE).astype(np.int16)
    from_cells = np.where(DISTANCES <= 1, DISTANCES, np.int16(_NO_EDGE))
    while True:
        shortest = (from_cells[beside] + onward[:, :, np.newaxis]).min(axis=1)
        if not (shortest < from_cells[ON_BOARD]).any():
            return np.asarray(np.minimum(from_cells.T, int(weights.no_route_hexes) + DISTANCES), np.int64).ravel()
        from_cells[ON_BOARD] = np.minimum(from_cells[ON_BOARD], shortest)


def terrain_value(site: Site, side: str, is_cornered: bool, in_two_sections: bool, weights: Weights) -> int:
    """How good a hex is to stand on, wherever the enemy is. This is what gets units off a beach."""
    steps = (
        weights.terrain_cover * min(site.cover(side, "infantry"), weights.terrain_most_cover)
        + weights.terrain_flag * min(site.flags_ignored(side), 1)
        + weights.terrain_two_sections * in_two_sections
        - weights.terrain_shore * site.any("shore")
        - weights.terrain_cornered * is_cornered
        - weights.terrain_no_battle * (not site.all("battle"))
    )
    return round(round(weights.terrain * MEDAL) * steps)
