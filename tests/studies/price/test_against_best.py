"""`sim price --against best`, and factions in the price report."""

import math

import numpy as np
import pytest

import sim
from sim.studies.lists import factions
from sim.studies.lists.armies import ArmySampler
from sim.studies.lists.rules import settings_of
from sim.studies.price import repricing
from sim.studies.price.best import numbers, rounds
from sim.studies.price.config import PricingConfig
from tests.studies.meta.rosters import game, unit
from tests.studies.price.planted import Planted
from tests.support import FIREFIGHT, refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")


class Massed(Planted):
    """Each pike adds more than the last. Ten of them are worth 30% more than ten of anything else."""

    def _strength(self, army, enemy):
        others = sum(self.worth[name] * count for name, count in army.items() if name != "pike")
        return self.slope * math.log(others + (70 + 6 * army.get("pike", 0)) * army.get("pike", 0))


def config_of(folder, units, **options):
    options = {"budget": 1000, "anchor": None, "fix": None, "step": None} | options
    return PricingConfig.read(settings_of([game(folder, units)], []), **options)


@pytest.fixture
def massed(tmp_path):
    config = config_of(tmp_path, {name: unit() for name in ("line", "bows", "pike")}, anchor="line")
    return config, Massed({"line": 100, "bows": 100}, 0, quirk=0)


def test_a_unit_that_pays_in_numbers_is_named_and_no_other(massed):
    config, battles = massed
    (found,) = numbers.units_that_pay_in_numbers(ArmySampler(config, config.start), battles, 2000)
    assert found.name == "pike"
    assert 3 <= found.limit <= 5  # five are worth just what they cost
    assert [rung.copies for rung in found.curve] == [0, 2, 3, 5, 7, 8, 10]


def test_a_unit_that_is_merely_cheap_does_not_pay_in_numbers(massed):
    config, _ = massed
    battles = Planted({"line": 100, "bows": 100, "pike": 115}, 0, quirk=0)
    assert numbers.units_that_pay_in_numbers(ArmySampler(config, config.start), battles, 2000) == []


def test_such_a_unit_is_priced_for_the_lists_that_mass_it(massed):
    """At 112 points or more, only 8 fit, which are worth 944. At 111, 9 fit, which are worth 1,116."""
    config, battles = massed
    at_random = repricing.reprice(config, battles, 2000, None).worth
    best = rounds.reprice(config, battles, at_random, config.start, 200)
    line, bows, pike = best.worth.value
    assert (line, bows) == (pytest.approx(100), pytest.approx(100, rel=0.08))
    assert pike == pytest.approx(111.1, abs=3)
    assert best.settled


def test_a_faction_that_is_too_cheap_becomes_dearer_and_a_fixed_price_stays(tmp_path):
    worth = {"line": 100, "guard": 170, "raider": 115, "rider": 150}
    listed = {"line": (100, "North"), "guard": (170, "North"), "raider": (100, "South"), "rider": (130, "South")}
    units = {name: unit(points, faction=faction) for name, (points, faction) in listed.items()}
    config, battles = config_of(tmp_path, units, budget=2000, fix=["line"]), Planted(worth, 0, quirk=0)
    best = rounds.reprice(config, battles, repricing.reprice(config, battles, 2000, None).worth, config.start, 200)
    assert {prices["line"] for prices in best.rounds} == {100}
    assert best.worth.value == pytest.approx(list(worth.values()), rel=0.05)


def test_the_proof_has_each_set_of_prices_under_both_measures(tmp_path):
    units = {"line": unit(faction="North"), "bows": unit(faction="North"), "raider": unit(wounds=7, faction="South")}
    result = sim.price(game(tmp_path, units), budget=600, against="best", round=5, trials=600, jobs=1)
    found = result.to_dict()
    proofs = {each["prices"]: each for each in found["against_best"]["proofs"]}
    assert proofs["new"]["points"] == {each["name"]: each["new"] for each in found["units"]}
    assert all(points % 5 == 0 for points in proofs["new"]["points"].values())
    assert proofs["old"]["random"] == found["before"]
    assert all(each["random"] and each["best"] for each in proofs.values())
    assert proofs["old"]["best"]["lists"][0]["army"] == {"raider": 6}
    assert "With good lists at the old prices, South is too strong" in repr(result)
    assert list(result.measures["prices"]) == list(proofs)
    assert "--against best" in result._manifest.about.command


def test_random_armies_show_a_faction_that_is_too_strong(tmp_path):
    units = {
        "line": unit(faction="North"),
        "bows": unit(90, faction="North"),
        "raider": unit(wounds=7, faction="South"),
    }
    scenario = game(tmp_path, units)
    result = sim.price(scenario, budget=500, trials=6000, no_grid=True, jobs=1)
    before = {each["faction"]: each for each in result.to_dict()["before"]["factions"]}
    truth = sim.run(scenario, set={"sides.red.army": {"raider": 5}, "sides.blue.army": {"line": 5}}, trials=2000).score
    assert before["South"]["score"] == pytest.approx(truth, abs=0.03)
    assert "Between random armies at the old prices, South is too strong" in repr(result)
    assert len(result.factions) == 2


@pytest.mark.parametrize(
    ("scores", "words"),
    [
        ((0.65, 0.65, 0.5), "A is too strong, at 65.0% (63.6% to 66.4%) against the others"),
        ((0.65, 0.35, 0.65), "no faction is too strong overall, but some meetings are uneven"),
        ((0.52, 0.47, 0.5), "the factions all score 45% to 55% against each other; the widest gap is C against A"),
    ],
)
def test_the_verdict_on_factions(scores, words):
    estimates = {
        pair: score + np.array([0, -0.02, 0.02]) for pair, score in zip(["AB", "AC", "BC"], scores, strict=True)
    }
    assert words in factions.verdict(factions.both_ways(estimates))


def test_prices_that_leave_a_faction_unused_are_provisional_on_the_cards_too(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.report.figures.draw", lambda charts: None)
    monkeypatch.setattr("sim.report.figures.png", lambda figure: b"")
    monkeypatch.setattr(rounds, "ROUNDS", 6)
    units = {"line": unit(faction="North"), "bows": unit(faction="North"), "raider": unit(wounds=7, faction="South")}
    options = {"budget": 600, "against": "best", "fix": list(units), "no_grid": True, "trials": 300, "jobs": 1}
    result = sim.price(game(tmp_path, units), out=tmp_path / "out", **options)
    words = "provisional: the factions are not level; good players rarely or never bring North"
    assert words in repr(result)
    assert "Try -n 12000." in repr(result)
    assert words in (tmp_path / "out" / "cards.html").read_text(encoding="utf-8")


def test_an_unknown_opponent_is_refused():
    assert 'against: found "bets"' in refusal(sim.price, FIREFIGHT, against="bets")
