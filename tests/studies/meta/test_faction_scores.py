"""Faction against faction, and the verdicts on units, where the choice of lists matters as much as the dice."""

from random import Random

import numpy as np
import pytest

from sim.studies.lists import faction_scores, unit_use
from sim.studies.lists.armies import ArmySampler
from sim.studies.lists.double_oracle import factions_by_lot
from sim.studies.lists.findings import ScoredList
from sim.studies.lists.payoffs import Payoffs
from sim.studies.lists.rules import settings_of
from sim.studies.lists.space import ListSpace
from sim.studies.meta.config import read_rules
from tests.studies.meta.rosters import game, unit

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

FACTIONS = {"line": "North", "bows": "North", "raider": "South", "monk": "West"}
LINE, BOWS, RAIDERS, MONKS = LISTS = [((name, 5),) for name in FACTIONS]
SCORES = {(LINE, RAIDERS): 0.8, (LINE, MONKS): 0.2, (BOWS, RAIDERS): 0.2, (BOWS, MONKS): 0.8}


class Coins:
    """North's two lists are equally good, but for opposite reasons. By symmetry, every faction scores 50%."""

    fewest = 2

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def play(self, pairs, battles):
        chances = [SCORES.get(pair, 1 - SCORES.get(pair[::-1], 0.5)) for pair in pairs]
        wins = self.rng.binomial(round(battles), chances)
        return np.column_stack([wins, round(battles) - wins, 0 * wins])


@pytest.fixture
def space(tmp_path):
    scenario = game(tmp_path, {name: unit(faction=faction) for name, faction in FACTIONS.items()})
    rules, _ = read_rules(settings_of([scenario], []), 500, None, [])
    return ListSpace(ArmySampler(rules, rules.start), Random(0))


def test_the_interval_covers_the_choice_of_lists(space):
    """The last battles alone give a margin of 0.3 points. But the pool's scores have an error of 0.0126 each.

    That is 0.0084 on the lead of one list, 0.42 on its log odds, 0.105 on its weight and 0.063 on the faction's score.
    """
    found = []
    for seed in range(8):
        pool = Payoffs(battles := Coins(seed), LISTS)
        pool.top_up(np.full((4, 4), 1000))
        field = pool.mix(factions_by_lot(space).solve(pool.matrix, space.by_faction(LISTS)))
        found.append(faction_scores.measure(space, battles, pool, len(LISTS), field, 100_000)[0])
    assert np.std([each.score for each in found]) > 0.02
    assert sum(each.low < 0.5 < each.high for each in found) >= 7
    assert np.mean([each.high - each.low for each in found]) == pytest.approx(2 * 1.96 * 0.063, abs=0.06)


def test_the_interval_allows_that_a_late_list_might_have_been_missed(space):
    """Without its bows, North would score 80% against South."""
    pool = Payoffs(battles := Coins(0), lists := [LINE, RAIDERS, MONKS, BOWS])
    pool.top_up(np.full((4, 4), 10**6))
    field = dict(zip(lists, (1 / 6, 1 / 3, 1 / 3, 1 / 6), strict=True))
    early, late = (faction_scores.measure(space, battles, pool, count, field, 10**6)[0] for count in (4, 3))
    assert early.high < 0.51 < 0.8 < late.high


@pytest.mark.parametrize(("share", "taken"), [(0.02, "rarely"), (0.3, "always")])
def test_one_list_that_few_bring_does_not_make_its_units_a_must(share, taken, space):
    mix = {LINE: 0.4, RAIDERS: 0.6 - share, MONKS: share}
    assert unit_use.uses(space, list(mix), mix, {})[-1].taken == taken


@pytest.mark.parametrize(("high", "taken"), [(0.45, "always"), (0.52, "sometimes")])
def test_a_unit_is_a_must_only_if_lists_without_it_are_shown_to_be_worse(high, taken, space):
    line = unit_use.uses(space, [LINE], {LINE: 1}, {})[0]
    without = ScoredList(army=dict(BOWS), faction="North", points=500, score=0.4, low=0.3, high=high)
    assert unit_use.tested(line, without, 0.5).taken == taken
