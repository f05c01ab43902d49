"""Variants count towards their base's limit, in every army that a study makes up."""

import pytest

import sim
from sim.studies.common.unit_limits import UnitLimits
from sim.studies.lists.armies import ArmySampler
from sim.studies.lists.rules import settings_of
from sim.studies.price import duels, imbalance_check, list_search, repricing
from sim.studies.price.config import PricingConfig
from tests.studies.price.planted import Planted
from tests.support import HIT_ON_4, custom, unit

HEROES = ("hero", "hero_axe", "hero_bike")


def heroes(red=None, blue=None, **more):
    units = {
        "grunts": unit(10, {}, points=100),
        "hero": unit(1, {"attacks": 10}, points=50, wounds=10, limit=1),
        "hero_axe": {"base": "hero", "points": 55, "weapons": {"gun": {"attacks": 11}}},
        "hero_bike": {"base": "hero_axe", "points": 60, "wounds": 11},
    }
    armies = ({"army": army or {"grunts": 4}} for army in (red, blue))
    return custom(units | more, *armies, attack=[HIT_ON_4])


def test_check_says_when_a_side_is_over_a_limit():
    result = sim.check(heroes({"hero": 1, "hero_bike": 2}, {"hero_axe": 1, "grunts": 9}))
    assert result.to_dict()["over_limit"] == [{"side": "red", "unit": "hero", "count": 3, "limit": 1}]
    assert "has 3 units of hero, counting any variants, which is over the limit of 1" in repr(result)


def test_check_leaves_a_games_own_limits_and_a_limit_of_0_alone():
    assert sim.check("fire-and-sword/battle").to_dict()["over_limit"] == []
    assert sim.check(heroes({"king": 1}, king={"base": "hero", "limit": 0})).to_dict()["over_limit"] == []


def test_a_variant_shares_the_nearest_stated_limit():
    scenario = heroes(sergeant={"base": "hero", "limit": 1}, veteran={"base": "sergeant"}, mob={"base": "grunts"})
    limits = UnitLimits.of(scenario)

    def open_to(**army):
        return {name for name in scenario.spec.units if limits.room(army, name)}

    assert open_to(hero_bike=1) == {"grunts", "mob", "sergeant", "veteran"}
    assert open_to(veteran=1) == {"grunts", "mob", *HEROES}
    assert (
        UnitLimits.of(sim.load(scenario, set={"units.hero_axe.limit": 3})).room({"hero": 1, "hero_axe": 1}, "hero_bike")
        == 2
    )


@pytest.mark.parametrize("price", [50, 0])
def test_no_army_of_a_price_study_breaks_a_shared_limit(price):
    scenario = sim.load(
        heroes(), set={"units.hero.limit": 2, "units.hero.points": price, "units.hero_axe.points": price}
    )
    config, worth = PricingConfig.read(settings_of([scenario], []), 600, None, None, None), dict.fromkeys(HEROES, 150)
    battles, sampler = Planted(worth := worth | {"grunts": 100}, 0), ArmySampler(config, config.start)
    repricing.reprice(config, battles, 2000, None)
    imbalance_check.measure(sampler, battles, worth, 2000)
    list(duels.play_duels(sampler, battles, 2000))
    assert max(sum(army.get(name, 0) for name in HEROES) for army in battles.armies) == 2
    assert sum(list_search.best_list(sampler, battles, worth, 8000).army.get(name, 0) for name in HEROES) == 2


def test_the_best_list_has_the_hero_once_and_prices_are_still_found():
    """At 400 points every army has four units, until the budgets differ by more than usual."""
    found = sim.price(heroes(), budget=400, trials=4000, jobs=1).to_dict()
    assert [sum(found[key]["exploit"]["army"].get(name, 0) for name in HEROES) for key in ("before", "after")] == [1, 1]
    assert all(each["verdict"] == "too cheap" for each in found["units"] if each["name"] in HEROES)


def test_balance_buys_no_variant_beyond_its_bases_limit():
    scenario = heroes({"grunts": 6}, {"grunts": 1, "hero": 1, "hero_bike": 1})
    for limit, expected in ((2, ["grunts"]), (3, ["grunts", "hero", "hero_bike"])):
        found = sim.balance(scenario, set={"units.hero.limit": limit}, trials=200, jobs=1).to_dict()["advantage"]
        assert [row["unit"] for row in found["purchases"]] == expected
        assert found["confirmed"]["unit"] == "grunts"
