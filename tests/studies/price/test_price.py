import json
import math
import re
from random import Random

import numpy as np
import openpyxl
import pytest

import sim
from sim.cli import execute
from sim.studies.common.records import Scored
from sim.studies.lists.armies import ArmySampler
from sim.studies.lists.rules import settings_of
from sim.studies.price import duels, report, repricing, verdicts
from sim.studies.price.changes import price_changes
from sim.studies.price.config import PricingConfig
from sim.studies.price.findings import Duel, Findings
from sim.studies.price.worth import WorthEstimate
from tests.studies.price.planted import Planted
from tests.support import HIT_ON_4, MISPRICED, SIGMAS, custom, refusal, unit

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

WORTH = {"a": 50, "b": 80, "c": 110, "d": 160}


def roster(prices, rules=None, **more):
    """Units that are all alike, but for their prices and what `more` gives them."""
    units = {name: unit(4, {}, points=points) | more.get(name, {}) for name, points in prices.items()}
    units = {name: {key: value for key, value in its.items() if value is not None} for name, its in units.items()}
    side = {"tactics": {"target": "random"}}
    return custom(units, side, side, **{"attack": [HIT_ON_4], "turns": 30} | (rules or {}))


def config_of(scenario, budget=1000, anchor=None, fix=None, step=None):
    return PricingConfig.read(settings_of([scenario], []), budget, anchor, fix, step)


def judged(config, worth, seed=0, trials=8000):
    repriced = repricing.reprice(config, Planted(worth, seed), trials, None)
    return {priced.name: priced for priced in verdicts.judge(config, repriced.worth)}, repriced


def is_near(priced, truth):
    return abs(priced["fair"] - truth) <= SIGMAS * (priced["high"] - priced["low"]) / 3.92


@pytest.fixture(scope="module")
def mispriced(tmp_path_factory):
    folder = tmp_path_factory.mktemp("price")
    return sim.price(MISPRICED, budget=1000, trials=8000, jobs=1, out=folder), folder


def test_the_mispriced_roster_is_mended(mispriced):
    found = mispriced[0].to_dict()
    units = {priced["name"]: priced for priced in found["units"]}
    assert is_near(units["levy"], units["line"]["fair"])
    assert (units["levy"]["verdict"], units["line"]["verdict"]) == ("too cheap", "too dear")
    assert sum(priced["fair"] for priced in units.values()) == pytest.approx(760)
    assert found["after"]["high"] < 0.15 < 0.3 < found["before"]["low"]
    assert found["after"]["exploit"]["high"] < 0.9 < found["before"]["exploit"]["low"]
    assert found["settled"]


def test_what_no_price_can_fix(mispriced):
    found = mispriced[0].to_dict()
    played = {frozenset((duel["unit"], duel["against"])): duel for duel in found["matchups"]}
    assert len(played) == 28
    guns = played[frozenset(("guns", "cuirassiers"))]
    assert (guns["unit"], guns["hard_counter"]) == ("guns", True)
    armies = {"sides.red.army": {"guns": guns["counts"][0]}, "sides.blue.army": {"cuirassiers": guns["counts"][1]}}
    assert sim.run(MISPRICED, set=armies, trials=2000).to_dict()["score"] > 0.9
    assert not played[frozenset(("line", "levy"))]["hard_counter"]


def test_the_grid_marks_the_duels_that_are_too_unequal_to_be_hard_counters(mispriced):
    result = mispriced[0]
    sure = {"score": 1.0, "low": 0.99, "high": 1.0, "counts": (1, 1)}
    played = [
        Duel(unit="line", against="levy", points=(110, 100), hard_counter=False, **sure),
        Duel(unit="line", against="mob", points=(100, 110), hard_counter=True, **sure),
    ]
    document = report.document(
        Findings.model_validate(result.to_dict()).model_copy(update={"matchups": played}), result._manifest
    )
    grid = next(table for table in document.tables if table.name == "matchups")
    columns, line = {column.key: column for column in grid.columns}, grid.columns[0].values.index("line")
    assert [columns[f"against.{name}"].shown(line) for name in ("levy", "mob")] == ["*100%", "100%"]
    assert "* too unequal" in grid.title
    assert sorted(score for row in document.charts[-1].scores for score in row if not math.isnan(score)) == [0, 1]


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ((0.3, 0.0), (0.1, 0.05), "an improvement"),
        ((0.3, 0.0), (0.2, 0.35), "no verdict"),  # 0.3 in the 65% that are decided would give 0.195
        ((0.3, 0.1), (0.01, 0.9), "no verdict"),
        ((0.01, 0.9), (0.3, 0.1), "no verdict"),
        ((0.1, 0.1), (0.3, 0.2), "the new prices are worse"),
        ((0.3, None), (0.1, None), "an improvement"),
    ],
)
def test_draws_are_no_improvement(mispriced, old, new, verdict):
    found = Findings.model_validate(mispriced[0].to_dict())
    before, after = (
        found.after.model_copy(update={"imbalance": size, "low": size - 0.01, "high": size + 0.01, "drawn": drawn})
        for size, drawn in (old, new)
    )
    found = found.model_copy(update={"before": before, "after": after})
    assert f"at the new prices: {verdict}" in report.document(found, mispriced[0]._manifest).headline


def test_anchor_and_fix_take_any_spelling():
    result = sim.price(roster({"big_a": 100, "b": 100}), anchor="Big A", fix=["B=90"], trials=200, jobs=1).to_dict()
    assert (result["scale"], [priced["new"] for priced in result["units"]]) == ("big_a is worth 100", [100, 90])


def test_its_folder_and_figures(mispriced):
    result, folder = mispriced
    assert sim.read(folder).to_dict() == result.to_dict()
    assert {"summary.csv", "proof.csv", "matchups.csv", "prices.png", "report.html"} <= {
        f.name for f in folder.iterdir()
    }
    assert [line.get_label() for line in result.plot("prices").axes[0].lines[:2]] == ["fair", "listed"]
    assert list(result.summary.columns[:5]) == ["name", "points", "fair", "low", "high"]


def test_intervals_cover_planted_worth_at_their_rate():
    """The quirks of pairings outweigh the dice here, so intervals for the dice alone would be far too narrow."""
    config, seeds = config_of(roster(dict.fromkeys(WORTH, 100))), 60
    runs = [judged(config, WORTH, seed, 4000)[0] for seed in range(seeds)]
    covered = sum(run[name].low <= worth <= run[name].high for run in runs for name, worth in WORTH.items())
    assert covered / (4 * seeds) > 0.95 - 3 * math.sqrt(0.95 * 0.05 / (3 * seeds))
    errors = [(run[n].fair - w) / (run[n].high - run[n].fair) * 1.96 for run in runs for n, w in WORTH.items()]
    assert math.sqrt(sum(error**2 for error in errors) / len(errors)) == pytest.approx(
        1, abs=SIGMAS / (6 * seeds) ** 0.5
    )


def test_a_fair_roster_is_left_alone():
    config = config_of(roster(WORTH))
    untouched = sum({name: p.new for name, p in judged(config, WORTH, seed)[0].items()} == WORTH for seed in range(20))
    assert untouched >= 17  # at a rate of 95%, fewer come up once in 60 times


def test_a_fair_roster_is_left_alone_in_real_battles():
    result = sim.price(roster(dict.fromkeys("abc", 100)), trials=4000, jobs=1)
    assert result.summary["new"].tolist() == [100] * 3
    assert result.to_dict()["before"] == result.to_dict()["after"]
    assert "No listed price is shown to be wrong" in repr(result)


def test_anchor_fix_and_round():
    scenario = roster(dict.fromkeys(WORTH, 100))
    anchored, _ = judged(config_of(scenario, anchor="b", step=5), WORTH)
    assert (anchored["b"].fair, anchored["b"].verdict) == (100, "anchor")
    assert is_near(anchored["d"].model_dump(), 200)
    assert all(priced.new % 5 == 0 and abs(priced.new - priced.fair) <= 2.5 for priced in anchored.values())
    fixed, repriced = judged(config_of(scenario, fix=["a=52", "c"], step=5), WORTH)
    assert (fixed["a"].new, fixed["c"].new) == (52, 100)
    assert is_near(fixed["d"].model_dump(), 160 * 152 / 160)
    assert all((prices["a"], prices["c"]) == (52, 100) for prices in repriced.rounds)


def test_a_unit_without_points_gets_a_first_price():
    found, _ = judged(config_of(roster(WORTH | {"d": None})), WORTH)
    assert (found["d"].points, found["d"].verdict) == (None, "first price")
    assert is_near(found["d"].model_dump(), 160)


def test_a_unit_that_is_worth_nothing():
    found, repriced = judged(config_of(roster(WORTH), anchor="b"), WORTH | {"c": 0})
    assert (found["c"].verdict, found["c"].new, found["c"].low) == ("worth nothing", 0, 0)
    assert is_near(found["d"].model_dump(), 160)
    assert repriced.settled


def test_prices_that_do_not_settle_are_called_so(monkeypatch):
    monkeypatch.setattr(repricing, "MAX_ROUNDS", 1)
    result = sim.price(roster({"a": 20, "b": 200}), budget=500, trials=4000, jobs=1)
    assert not result.to_dict()["settled"]
    assert result.to_dict()["stopped"] == "round limit"
    assert "did not settle: repricing stopped at its limit of 1 round." in repr(result)
    name, tried, new = re.search(r"gave (.) a trial price of (\d+), .* its new price is (\d+)", repr(result)).groups()
    assert float(tried) == result.to_dict()["rounds"][-1][name]
    assert float(new) == result.summary.set_index("name")["new"][name]


def test_no_price_is_made_up_where_nobody_can_win():
    result = sim.price(roster({"a": 100, "b": 70}, a={"weapons": {}}, b={"weapons": {}}), trials=200, jobs=1)
    assert [(priced["fair"], priced["new"]) for priced in result.to_dict()["units"]] == [(None, 100), (None, 70)]
    assert "No prices could be found" in repr(result)
    assert result.to_dict()["stopped"] == "no scale"
    assert result.plot()


def test_precision_adds_pairings():
    config = config_of(roster(WORTH))
    rough, fine = (repricing.reprice(config, Planted(WORTH, 0), 2000, precision) for precision in (None, 0.02))
    assert repricing.relative_error(config, fine.worth) <= 0.02 < repricing.relative_error(config, rough.worth)


def test_armies_keep_to_factions_limits_and_the_games_own_rules(monkeypatch):
    more = {"a": {"faction": "x"}, "b": {"faction": "y"}, "c": {"limit": 2}, "e": {"limit": 0}}
    scenario = roster(WORTH | {"e": 10}, **more)
    monkeypatch.setattr(
        type(scenario.game_definition), "muster", lambda _, spec, side, army: {"army": army} if "d" in army else None
    )
    repricing.reprice(config_of(scenario), battles := Planted(WORTH, 0), 2000, None)
    assert {name for army in battles.armies for name in army} == set(WORTH)
    assert all("d" in army and army.get("c", 0) <= 2 and not {"a", "b"} <= army.keys() for army in battles.armies)


def test_fresh_armies_spend_the_budget_or_the_nearest_to_it():
    rng = Random(0)
    sampler = ArmySampler(config_of(roster(WORTH)), WORTH)
    assert all(970 <= sampler.cost(sampler.draw(rng, 1000)) <= 1000 for _ in range(200))
    sampler = ArmySampler(config_of(roster(WORTH)), {"a": 300, "b": 450})
    assert {sampler.cost(sampler.draw(rng, 1000)) for _ in range(50)} == {900}


def test_an_upgrade_and_what_moved(tmp_path):
    prices, options = {"a": 100, "b": 100, "keen": 120}, {"anchor": "a", "budget": 700, "trials": 4000, "jobs": 1}
    sim.price(roster(prices, keen={"base": "a"}), **options).save(tmp_path)
    stronger = roster(prices, keen={"base": "a", "weapons": {"gun": {"attacks": 2}}})
    (before,) = sim.read(tmp_path).to_dict()["upgrades"]
    found = (result := sim.price(stronger, since=tmp_path, **options)).to_dict()
    assert "has moved by more than the noise for keen." in repr(result)
    same = sim.price(roster(prices, keen={"base": "a"}), since=tmp_path, **options)
    assert "no fair price has moved by more than the noise" in repr(same)
    assert (before["name"], before["base"], before["points"]) == ("keen", "a", 20)
    assert is_near(before, 0)
    assert (
        20 < found["upgrades"][0]["low"] < found["upgrades"][0]["high"] < 100
    )  # twice the fire is under twice the unit
    assert [move["name"] for move in found["moved"] if move["beyond_noise"]] == ["keen"]


def test_several_scenarios_and_players_and_the_advantage_of_going_first():
    even = roster({"a": 100, "b": 60})
    first = sim.load(even, set={"name": "Ambush", "rules.strikes": "initiative", "sides.red.initiative": 9})
    result = sim.price([even, first], player=["heuristic", "random"], trials=4000, jobs=1)
    found = result.to_dict()
    scores = {setting["name"]: setting["first_side_score"] for setting in found["settings"]}
    assert len(scores) == 4
    assert scores["Ambush, heuristic"]["low"] > 0.7 > found["settings"][0]["first_side_score"]["high"]
    assert all(is_near(priced, 80) for priced in found["units"])
    assert result.settings.shape == (2, 5)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_roster_comes_back_with_new_points(tmp_path, capsys, suffix):
    rows = [["My units"], ["Name", "Points", "Models", "Weapon"], ["a", 100, 4, "gun"], [], ["=b", 60, 4, "gun"]]
    sheet, written = tmp_path / f"units.{suffix}", tmp_path / f"new.{suffix}"
    if suffix == "csv":
        sheet.write_text("\n".join(";".join(map(str, row)) for row in rows))
    else:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.active["A5"].data_type = "s"
        book.save(sheet)
    text = f'format = 1\ngame = "custom"\nroster = "{sheet.name}"\nsides.x.army.a = 1\nsides.y.army.a = 1\n'
    (file := tmp_path / "mine.toml").write_text(text + 'rules.attack = [{ name = "hit", die = 6, at_least = 4 }]')
    assert (
        execute(["price", str(file), "-n", "2000", "-j", "1", "--round", "20", "--write", str(written), "--json"]) == 0
    )
    found = json.loads(capsys.readouterr().out)
    assert [priced["new"] for priced in found["units"]] == [80, 80]
    if suffix == "csv":
        lines = written.read_text("utf-8-sig").splitlines()
        assert lines[1:] == ["Name;Points;Models;Weapon;new_points", "a;100;4;gun;80", ";;;;", "'=b;60;4;gun;80"]
    else:
        tab = openpyxl.load_workbook(written).active
        assert [cell.value for cell in tab["E"]] == [None, "new_points", 80, None, 80]
        assert (tab["A5"].value, tab["A5"].data_type) == ("=b", "s")
    assert sim.load(file, set={"roster": written}).spec == sim.load(file).spec
    assert "never changed" in refusal(sim.price, file, write=sheet)
    assert "already exists" in refusal(sim.price, MISPRICED, write=sheet)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budget": 50}, 'budget: found 50, but "line" costs 100'),
        ({"budget": "lots"}, "budget: "),
        ({"budget": "1e9"}, "must be below 1,000,000,000"),
        ({"anchor": "lien"}, 'did you mean "line"'),
        ({"fix": ["levy=cheap"]}, "fix levy"),
        ({"round": 0}, "round: "),
        ({"round": 500}, "more than a usual unit"),
        ({"player": "serch"}, 'did you mean "search"'),
        ({"since": "nowhere"}, "since: "),
        ({"write": "units.ods"}, "write: "),
        ({"trials": 10, "precision": 0.1}, "not both"),
    ],
)
def test_bad_options(options, message):
    assert message in refusal(sim.price, MISPRICED, **options)


def test_scenarios_that_cannot_be_priced():
    assert "two units or more" in refusal(sim.price, roster({"a": 100}))
    assert 'lacks "levy"' in refusal(sim.price, [roster({"line": 1, "levy": 1}), roster({"line": 1, "mob": 1})])
    assert "price each alone" in refusal(sim.price, [MISPRICED, "memoir44"])


def test_a_scale_that_a_short_round_cannot_see_gets_longer_rounds():
    config = config_of(roster(dict.fromkeys(WORTH, 100)))
    repriced = repricing.reprice(config, Planted(WORTH, 0, slope=1.5), 16_000, None)
    assert repriced.rounds[0] == repriced.rounds[1] != repriced.rounds[2]
    assert repriced.settled


def test_a_unit_that_may_be_worthless_is_not_made_nearly_free():
    worth = WorthEstimate(np.array([-5.0, 200.0]), np.diag([20.0**2, 1.0]), 1000)
    doubtful, _ = verdicts.judge(config_of(roster({"a": 100, "b": 100})), worth)
    assert (doubtful.verdict, doubtful.fair, doubtful.new) == ("too dear", 0, round((1.96 * 20 - 5) / 2))


@pytest.mark.parametrize(("worth", "verdict"), [(101.0, "fair"), (114.0, "unsure"), (116.0, "too cheap")])
def test_a_price_is_fair_only_if_the_whole_interval_is_near_it(worth, verdict):
    measured = WorthEstimate(np.array([worth, 200 - worth]), np.diag([6.5**2] * 2), 1000)
    assert verdicts.judge(config_of(roster({"a": 100, "b": 100})), measured)[0].verdict == verdict


def test_the_headline_warns_of_a_list_that_still_wins_and_weighs_the_first_sides_advantage(mispriced):
    result = mispriced[0]
    found, setting = result._findings, result._findings.settings[0]

    def headline(low, **changes):
        score = Scored(score=low + 0.005, low=low, high=low + 0.01)
        changes["settings"] = [setting.model_copy(update={"first_side_score": score})]
        return result._findings_document(found.model_copy(update=changes)).headline

    assert headline(0.495).endswith("too close to call.")
    assert "a slight advantage to Red" in headline(0.501)
    assert "an advantage to Red" in headline(0.52)
    assert "an advantage to Blue" in headline(0.4)
    assert "still beats" not in headline(0.5)
    assert "still beats" in headline(0.5, after=found.before)


def test_another_anchor_moves_no_price():
    scenario = roster(dict.fromkeys(WORTH, 100))
    earlier = list(judged(config_of(scenario), WORTH)[0].values())

    def moves(worth):
        later = list(judged(config_of(scenario, anchor="a"), worth, seed=1)[0].values())
        return list(price_changes(earlier, later, ["a"]))

    assert moves(WORTH)[0].was == pytest.approx(100)
    assert not any(move.beyond_noise for move in moves(WORTH))
    assert [move.name for move in moves(WORTH | {"c": 160}) if move.beyond_noise] == ["c"]


def test_the_headline_gives_the_fixed_price_that_it_judges(mispriced):
    result = mispriced[0]
    line = result._findings.units[0].model_copy(update={"fixed": True, "new": 40, "verdict": "too cheap"})
    assert (
        "line (costs 40," in result._findings_document(result._findings.model_copy(update={"units": [line]})).headline
    )


def test_armies_that_cannot_spend_the_budget_are_not_passed_off_as_equal(mispriced):
    scenario = roster({"a": 100, "b": 50}, a={"limit": 2}, b={"limit": 2})
    result = sim.price(scenario, budget=1000, trials=2, jobs=1)
    assert "could spend only 30% of the budget" in repr(result)
    assert "could spend only" not in repr(mispriced[0])


def test_units_that_cannot_meet_at_equal_points_have_no_duel():
    prices = {"a": 30, "b": 300, "c": 100}
    sampler = ArmySampler(config_of(roster(prices, a={"limit": 1})), prices)
    played = duels.play_duels(sampler, Planted(prices, 0), 1000)
    assert [sorted(duel.points) for duel in played] == [[900, 900]]


def variants(worth, errors, correlation, prices=None, **options):
    """Verdicts on `a`, its variant `keen`, that one's variant `keener`, and `b`, from a stated measurement."""
    prices = prices or dict.fromkeys(("keener", "keen", "a", "b"), 100)
    config = config_of(roster(prices, keen={"base": "a"}, keener={"base": "keen"}), **options)
    correlations = np.eye(4)
    correlations[:3, :3] += correlation * (1 - np.eye(3))
    measured = WorthEstimate(np.array(worth, float), correlations * np.outer(errors, errors), 1000)
    units = verdicts.judge(config, measured)
    return {each.name: each for each in units}, {each.name: each for each in verdicts.upgrades(config, measured, units)}


def test_an_upgrade_that_is_worth_more_than_its_base_is_not_fair_at_the_same_price(mispriced):
    """Each price alone is 1 standard error off, but the difference of 7 has a standard error of only 1.1."""
    units, upgrades = variants([103.5, 103.5, 96.5, 100], [3.5] * 4, 0.95)
    assert (upgrades["keen"].points, upgrades["keen"].fair, upgrades["keen"].new) == (0, 7, 7)
    assert [(each.verdict, each.new, each.judged_against) for each in units.values()] == [
        ("too cheap", 107, "keen"),
        ("too cheap", 107, "a"),
        ("fair", 100, None),
        ("fair", 100, None),
    ]
    changes = {"units": list(units.values()), "upgrades": list(upgrades.values()), "matchups": []}
    report = mispriced[0]._findings_document(mispriced[0]._findings.model_copy(update=changes))
    assert "keen (costs 100, worth 7.0 more than a at 100)" in report.headline
    assert report.tables[0].columns[6].shown(1) == "too cheap beside a"


@pytest.mark.parametrize(("extra", "verdict", "new"), [(2, "fair", 100), (2.5, "unsure", 100), (-4, "too dear", 96)])
def test_an_upgrade_is_fair_only_if_its_interval_holds_its_cost(extra, verdict, new):
    units, upgrades = variants([98, 98 + extra, 98, 100], [3.5] * 4, 0.95)
    assert (units["keen"].verdict, units["keen"].new) == (verdict, new)
    assert (upgrades["keen"].low <= 0 <= upgrades["keen"].high) == (verdict == "fair")


@pytest.mark.parametrize(("worth", "new"), [(68.4, 69), (60, 60)])
def test_noise_alone_does_not_make_an_upgrade_cheaper_than_its_base(worth, new):
    units, _ = variants([100, worth, 69, 100], [1] * 4, 0.5, {"keener": 100, "keen": 55, "a": 50, "b": 100})
    assert (units["a"].new, units["keen"].new) == (69, new)


def test_armies_that_cannot_spend_the_budget_still_meet_at_equal_points():
    """The first two draws cost 400 and 300."""
    prices = {"a": 100, "b": 150}
    scenario = roster(prices, a={"faction": "cheap"}, b={"faction": "dear"})
    sampler, rng = ArmySampler(config_of(scenario, 420), prices), Random(0)
    draws = iter([{"a": 4}, {"b": 2}])
    fresh = sampler.draw
    sampler.draw = lambda rng, budget: next(draws, None) or fresh(rng, budget)
    costs = np.array([list(map(sampler.cost, sampler.draw_equal(rng, 420)))])
    assert costs.tolist() == [[300, 300]]


def test_imbalance_between_unequal_armies_gives_no_verdict(mispriced):
    found = mispriced[0]._findings
    assert found.after.unequal == 0
    unequal = found.model_copy(update={"after": found.after.model_copy(update={"unequal": 0.5})})
    headline = mispriced[0]._findings_document(unequal).headline
    assert "in 50% of the pairings, no armies of equal points" in headline
    assert "an improvement" not in headline


def test_a_base_is_judged_against_a_variant_that_is_the_anchor():
    units, _ = variants(
        [400, 400, 394, 400], [0.5, 0, 0.5, 1], 0, dict.fromkeys(("keener", "keen", "a", "b"), 400), anchor="keen"
    )
    assert (units["a"].verdict, units["a"].new, units["a"].judged_against) == ("too dear", 394, "keen")


def test_a_price_outside_the_interval_in_its_row_is_not_called_fair():
    first, _ = verdicts.judge(
        config_of(roster({"a": 100, "b": 100})), WorthEstimate(np.array([104.2, 95.8]), 4 * np.eye(2), 1000)
    )
    assert (first.low > 100, first.verdict, first.new) == (True, "unsure", 100)


def test_the_headline_counts_hard_counters_and_gives_the_intervals_of_imbalance(mispriced):
    result = mispriced[0]
    hard = sum(duel["hard_counter"] for duel in result.to_dict()["matchups"])
    assert f"In 28 duels of unit against unit, there are {hard} hard counters" in repr(result)
    figures = re.search(
        r"imbalance is (\S+) \((\S+) to (\S+)\) at the old prices and (\S+) \((\S+) to (\S+)\)", repr(result)
    )
    expected = result.proof[["imbalance", "low", "high"]].to_numpy().ravel()
    assert list(map(float, figures.groups())) == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("interval", "points", "said"),
    [
        ((1.0, 0.72, 1.0), 100, "is shown.\nThere may be some: 1 duel is too close to call; 27 pairs"),
        ((0.995, 0.98, 0.999), 110, "There may be some: 1 duel had armies too unequal in points to tell;"),
        ((0.6, 0.5, 0.7), 90, "There may be some: 1 duel had armies too unequal in points to tell;"),
        ((0.6, 0.5, 0.7), 110, "There may be some: 27 pairs of units could not meet"),
        ((0.6, 0.5, 0.7), 100, "There may be some: 27 pairs of units could not meet"),
    ],
)
def test_a_hard_counter_that_is_not_shown_is_not_ruled_out(mispriced, interval, points, said):
    score = dict(zip(("score", "low", "high"), interval, strict=True))
    duel = Duel(**score, unit="line", against="levy", counts=(1, 1), points=(points, 100), hard_counter=False)
    report = mispriced[0]._findings_document(mispriced[0]._findings.model_copy(update={"matchups": [duel]}))
    assert said in report.headline
    grid = next(table for table in report.tables if table.name == "matchups")
    assert (grid.columns[2].shown(0) == "100%") == (grid.columns[1].shown(1) == "0%") == (duel.score == 1)


def test_prices_that_only_seemed_steady_are_told_from_those_that_ran_out_of_rounds(mispriced):
    result = mispriced[0]
    assert result.to_dict()["stopped"] == "converged"
    headline = result._findings_document(result._findings.model_copy(update={"settled": False})).headline
    assert "when they seemed steady, but the final measurement disagrees" in headline
