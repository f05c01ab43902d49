"""`sim odds` with the expansions' pieces, against every roll of the dice and against the battles' own rules."""

import itertools
import random

import numpy as np
import pytest

from sim.games.memoir44.rules.hexes import POSITIONS, named
from sim.games.memoir44.rules.terrain import sites_of
from sim.games.memoir44.scenario.schema import expansion_pieces
from tests.games.memoir44.board import Board
from tests.games.memoir44.rules.test_invariants import expansions
from tests.games.memoir44.rules.test_odds import DIE, by_every_roll, on_board


def hit_chance(attacker, target, arm):
    has_stars = attacker == "sniper" or ("anti_tank" in attacker and arm == "armor")
    faces = 1 + DIE.count(arm) * (target != "sniper") + has_stars
    return faces / (36 if target == "tiger" else 6)


@pytest.mark.parametrize("seed", range(4))
def test_scattered_units_lose_on_average_what_they_would_in_a_battle(seed):
    spec, chance, starts = expansions(), random.Random(seed), {"allies": [], "axis": []}
    kinds, sites = expansion_pieces()["units"], sites_of(spec)
    for position in chance.sample(POSITIONS, 40):
        if sites[position].may_start(kinds[kind := chance.choice(list(kinds))]["base"]):
            starts[chance.choice(list(starts))].append(f"{named(position)}:{kind}")
    more = {
        "board": spec.board.model_dump(),
        "terrain": expansion_pieces()["terrain"],
        "rules": {"visibility": 3 + seed},
    }
    board, attacks = Board(*map(" ".join, starts.values()), more=more), 0
    for attacker, target in itertools.permutations(board.spec.fielded(), 2):
        if attacker.side != target.side:
            dice = board.targets(attacker.id).get(target.id, 0)
            expected = dice * hit_chance(attacker.type, target.type, board.spec.units[target.type].arm)
            for flags, share in enumerate(by_every_roll(dice, "none")[1:], 1):  # as likely as so many grenades
                expected += share * board.retreats(target.id, flags)[1]
            damage = on_board(board, attacker.id, target.id).damage
            assert damage @ np.arange(len(damage)) == pytest.approx(expected)
            attacks += dice > 0
    assert attacks > 15


def test_a_big_guns_second_shot_has_a_die_more_after_a_hit():
    answer = on_board(Board("4,0:big_guns", "4,16"), "4,0", "4,16", "artillery_bombard")
    assert answer.damage == pytest.approx([1 / 4, 1 / 4 + 1 / 8, 1 / 4, 1 / 8])
