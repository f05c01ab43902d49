"""Every army that a study makes up obeys [lists], and prices stay right under them."""

import itertools
from random import Random

import pytest

import sim
from sim.studies.balance.reinforcements import reinforcements
from sim.studies.lists.armies import ArmySampler
from sim.studies.lists.rules import settings_of
from sim.studies.price import duels, imbalance_check, repricing, verdicts
from sim.studies.price.config import PricingConfig
from tests.studies.price.planted import Planted
from tests.support import HIT_ON_4, SIGMAS, custom, refusal, unit

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

PRICES = {"lord": 120, "mage": 80, "spears": 50, "bows": 70, "scouts": 40, "cart": 110, "tank": 260}
KINDS = {"hero": ("lord", "mage"), "core": ("spears", "bows"), "scout": ("scouts",), "vehicle": ("cart", "tank")}


def roster(lists, army=None, **more):
    units = {name: unit(4, {}, points=PRICES[name], type=kind) for kind, names in KINDS.items() for name in names}
    units = {name: its | more.get(name, {}) for name, its in units.items()}
    return sim.load(custom(units, army and {"army": army}, attack=[HIT_ON_4]), set={"lists": lists})


def config_of(scenario, budget=1000, anchor=None, fix=None):
    return PricingConfig.read(settings_of([scenario], []), budget, anchor, fix, None)


def count(army, kind):
    return sum(army.get(name, 0) for name in KINDS[kind])


def cost(army, names=PRICES):
    return sum(army.get(name, 0) * PRICES[name] for name in names)


def share(army, kind):
    return cost(army, KINDS[kind]) / cost(army)


def judged(config, worth, seed=0):
    repriced = repricing.reprice(config, Planted(worth, seed), 8000, None)
    return {each.name: each for each in verdicts.judge(config, repriced.worth)}


def assert_near(priced, truth):
    assert abs(priced.fair - truth) <= SIGMAS * (priced.high - priced.low) / 3.92 + 1e-6
    assert priced.high - priced.low < 0.6 * truth


STRICT = {"hero": "1..2", "scouts": 3, "core": "40%..", "vehicle": "0..35%"}


def is_strictly_legal(army):
    counts = 1 <= count(army, "hero") <= 2 and army.get("scouts") == 3
    return counts and share(army, "core") >= 0.4 and share(army, "vehicle") <= 0.35


def test_nearly_every_draw_is_legal_and_all_units_appear():
    sampler, rng = ArmySampler(config_of(roster(STRICT)), PRICES), Random(0)
    armies = [sampler.fill(rng, sampler.random_weights(rng), 1000) for _ in range(300)]
    assert list(map(sampler.is_legal, armies)) == list(map(is_strictly_legal, armies))
    assert sum(map(is_strictly_legal, armies)) > 285
    assert all(900 < cost(army) <= 1000 for army in armies)
    assert set().union(*armies) == set(PRICES)
    assert {count(army, "hero") for army in armies} == {1, 2}


def test_a_share_is_of_the_army_even_if_limits_keep_it_far_below_the_budget():
    limits = {name: {"limit": 2} for name in PRICES if name not in KINDS["vehicle"]}
    sampler, rng = ArmySampler(config_of(roster({"vehicle": "0..35%"}, **limits), 5000), PRICES), Random(0)
    armies = [sampler.fill(rng, sampler.random_weights(rng), 5000) for _ in range(30)]
    assert all(0.2 < share(army, "vehicle") <= 0.35 for army in armies)


def test_random_armies_and_the_best_list_obey_and_duels_keep_the_maximums():
    worth = PRICES | {"tank": 900, "lord": 500}
    battles, sampler = Planted(worth, 0), ArmySampler(config_of(roster(STRICT)), PRICES)
    best = imbalance_check.measure(sampler, battles, worth, 2000).check.exploit
    assert all(map(is_strictly_legal, battles.armies))
    assert (best.army["tank"], best.army["lord"]) in ((1, 1), (1, 2))
    battles.armies.clear()
    assert list(duels.play_duels(sampler, battles, 2000))
    assert max(count(army, "hero") for army in battles.armies) == 2


def test_prices_are_found_under_minimums_and_shares():
    worth = PRICES | {"spears": 70, "bows": 50, "lord": 80, "mage": 120}
    units = judged(config_of(roster({"hero": "1..2", "core": "25%..", "vehicle": "0..35%"})), worth)
    for name, truth in worth.items():
        assert_near(units[name], truth)


def test_a_unit_that_is_worth_more_than_its_share_is_still_measured():
    config = config_of(roster({"vehicle": "0..30%"}), anchor="spears")
    assert_near(judged(config, PRICES | {"tank": 400})["tank"], 400)


@pytest.mark.parametrize(("fix", "lord", "mage"), [(None, 70, 130), (["lord"], 120, 180)])
def test_of_units_whose_number_is_constant_only_the_differences_are_measured(fix, lord, mage):
    worth = PRICES | {"lord": 100, "mage": 160}
    config = config_of(roster({"hero": 1}), fix=fix)
    units = judged(config, worth)
    for name, truth in (worth | {"lord": lord, "mage": mage}).items():
        assert_near(units[name], truth)
    assert "only their differences are measured" in next(config.unmeasured_in_words())


def test_a_limit_can_make_a_number_constant():
    scenario = roster({"lord": "1.."}, lord={"limit": 1})
    lord = judged(config_of(scenario), PRICES | {"lord": 200})["lord"]
    assert (lord.verdict, lord.new) == ("anchor", 120)
    with pytest.warns(sim.InputWarning, match="cannot price them against the rest: lord stays at 120"):
        sim.price(scenario, budget=1000, trials=200, jobs=1)
    assert "cannot set the scale" in refusal(config_of, scenario, anchor="lord")


def test_units_that_the_lists_ban_are_not_priced():
    assert list(config_of(roster({"vehicle": 0, "hero": "0%"})).units) == ["spears", "bows", "scouts"]


@pytest.mark.parametrize(
    ("lists", "more", "message"),
    [
        ({"hero": 1, "core": "1..", "lord": 2}, {}, "no army can obey hero = 1 and lord = 2 together"),
        ({"core": "60%..", "vehicle": "50%.."}, {}, 'no army can obey core = "60%.." and vehicle = "50%.." together'),
        ({"lord": 2}, {"lord": {"limit": 1}}, "no army can obey lord = 2, with at most 64 units"),
        ({"lord": 1}, {"lord": {"faction": "a"}, "tank": {"faction": "b"}}, 'no army that holds "tank" can obey'),
        ({"hero": "1..", "core": "14.."}, {}, 'the cheapest army that holds "tank" and obeys [lists] costs 1,040'),
        (dict.fromkeys(KINDS, 2), {}, "battles cannot show what a point buys"),
    ],
)
def test_lists_that_cannot_be_priced_are_refused(lists, more, message):
    assert message in refusal(sim.price, roster(lists, **more), budget=1000)


def test_feasibility_agrees_with_trying_every_army():
    limits = {name: {"limit": 3 if name == "scouts" else 2} for name in PRICES}
    legal = config_of(roster(STRICT | {"core": "30%.."}, **limits)).legal_armies(PRICES)
    armies = [dict(zip(PRICES, (*n[:4], 3, *n[4:]), strict=True)) for n in itertools.product(range(3), repeat=6)]
    armies = [a for a in armies if 1 <= count(a, "hero") <= 2 and share(a, "core") >= 0.3 >= share(a, "vehicle") - 0.05]
    for budget in (290, 300, 340, 480, 700, 800):
        held = {name for army in armies if cost(army) <= budget for name in army if army[name]}
        assert set(legal.left_out(budget)) == set(PRICES) - held


def test_officers_that_a_side_keeps_count_in_a_published_game():
    scenario = sim.load("fire-and-sword", set={"lists": {"rank": "1..", "horse": "30..60%", "gun": "0..1"}})
    config, rng = config_of(scenario, None), Random(0)
    sampler = ArmySampler(config, config.start)
    for pairing in sampler.make_pairings(5, lambda: sampler.draw_equal(rng, config.budget)):
        assert not [line for line in scenario.varied(sampler.variant(pairing)).warnings if "[lists]" in line]


@pytest.mark.parametrize(
    ("lists", "rooms"),
    [
        ({"hero": "1..2", "core": "..6", "cart": 1}, {"lord": 1, "spears": 2}),
        ({"vehicle": "20..50%"}, {"lord": 1, "spears": 2, "cart": 1}),  # 110 of 430 points; at most 550 in all
        ({"hero": 0, "core": "6..7", "cart": "..3"}, {"spears": 3, "cart": 2}),  # broken as written, but no further
    ],
)
def test_reinforcements_stay_within_the_lists(lists, rooms):
    scenario = roster(lists, {"lord": 1, "spears": 4, "cart": 1})
    assert {each.unit: each.room for each in reinforcements(scenario, 0)} == rooms
