"""`sim meta` against rosters whose good lists are known."""

import shlex

import pytest

import sim
from sim.cli import execute
from sim.studies.lists import metagame
from tests.studies.meta.rosters import circle, every_list, game, scores, unit
from tests.support import FIREFIGHT, refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

FACTIONS = {
    "line": unit(faction="North"),
    "guard": unit(200, wounds=8, attacks=6, faction="North", limit=1),
    "raider": unit(wounds=6, faction="South"),
    "chief": unit(50, attacks=8, faction="South", hero=True),
    "shaman": unit(50, attacks=7, faction="South", hero=True),
    "hireling": unit(attacks=2),
}


def meta(scenario, budget=500, trials=1000, **options):
    return sim.meta(scenario, budget=budget, trials=trials, jobs=1, **options)


def by_name(found, key):
    return {each["name"]: each[key] for each in found["units"]}


def test_no_list_beats_the_mix_when_every_list_is_tried(tmp_path):
    found = meta(scenario := circle(tmp_path), 400, 10_000).to_dict()
    mix, shares = ([each[key] for each in found["lists"]] for key in ("army", "share"))
    lists = list(every_list(scenario, 400))
    rough = scores(scenario, lists, mix, 200) @ shares
    contenders = [army for army, score in zip(lists, rough, strict=True) if score > 0.42]
    assert len(mix) >= 3
    assert sum(shares) == pytest.approx(1)
    assert (scores(scenario, contenders, mix, 5000) @ shares).max() < 0.52
    assert found["reply"]["low"] < 0.51 < found["reply"]["high"] + 0.02


def test_it_finds_a_combination_of_two_poor_units_and_a_useless_unit(tmp_path):
    """The wall draws all the fire. Without it, the mortar is shot first."""
    others = {f"line_{number}": unit(wounds=9, attacks=5) for number in range(5)}
    planted = {"mortar": unit(wounds=1, attacks=15), "wall": unit(wounds=11, attacks=1, move=6)}
    planted["wall"]["weapons"]["gun"]["range"] = 0
    units = planted | {"line": unit(wounds=10, attacks=5), "dud": unit(wounds=2, attacks=1)} | others
    scenario = game(tmp_path, units, "nearest")
    alone = [{name: count, "line": 5 - count} for name in planted for count in (1, 3, 5)]
    assert scores(scenario, alone, [{"line": 5}], 500).max() < 0.5

    result = meta(scenario)
    found = result.to_dict()
    combined = [each for each in found["lists"] if each["army"].keys() >= planted.keys()]
    assert sum(each["share"] for each in combined) > 0.3
    assert scores(scenario, [each["army"] for each in combined], [{"line": 5}], 500).max() > 0.58
    assert (by_name(found, "taken")["dud"], by_name(found, "share")["dud"]) == ("never", 0)
    with_dud = by_name(found, "alternative")["dud"]
    assert "dud" in with_dud["army"]
    assert with_dud["high"] < 0.47
    assert "Nobody takes " in repr(result)


def test_lists_are_legal_and_the_strong_faction_is_named(tmp_path):
    scenario = game(tmp_path, FACTIONS, lists={"hero": "0..1", "hireling": "20..100%"})
    result = meta(scenario)
    found = result.to_dict()
    for each in (*found["lists"], *found["near_best"], *found["best_lists"], found["reply"]):
        army = each["army"]
        assert each["points"] == sum(FACTIONS[name]["points"] * count for name, count in army.items()) <= 500
        assert {FACTIONS[name].get("faction") for name in army} == {each["faction"], None}
        assert max(army.get("chief", 0) + army.get("shaman", 0), army.get("guard", 0)) <= 1
        assert 100 * army["hireling"] >= 0.2 * each["points"]
    south, north = found["best_lists"]
    assert (south["faction"], north["faction"]) == ("South", "North")
    grid = {each["faction"]: each for each in found["factions"]}
    assert grid["South"]["score"] == pytest.approx(1 - grid["North"]["score"])
    assert grid["South"]["score"] == pytest.approx(scores(scenario, [south["army"]], [north["army"]], 1000), abs=0.06)
    assert "South is too strong" in repr(result)
    assert "No near-best list is of North" in repr(result)
    assert by_name(found, "faction_share")["line"] > by_name(found, "share")["line"] == 0


def test_the_advantage_of_a_side_enters_no_score(tmp_path):
    """Red moves, which spoils its aim."""
    twins = {name: unit(wounds=1, move=30) for name in ("line", "twin")}
    scenario = game(
        tmp_path, twins, **{"rules.attack.hit.at_most": "9 - 7 * moved", "sides.blue.tactics.stance": "hold"}
    )
    assert sim.run(scenario, trials=500).score < 0.3
    found = meta(scenario, 100, against="line").to_dict()
    assert [each["score"] for each in found["near_best"]] == pytest.approx([0.5, 0.5], abs=0.05)


@pytest.mark.parametrize("enemy", ["4x horse", {"horse": 4}, "cavalry", "blue"])
def test_the_reply_to_a_list_is_its_counter(enemy, tmp_path):
    scenario = sim.load(circle(tmp_path), set={"armies.cavalry": {"horse": 4}, "sides.blue.army": {"horse": 4}})
    found = meta(scenario, None, 1000, against=enemy).to_dict()
    assert (found["budget"], found["lists"][0]["army"]) == (440, {"horse": 4})
    reply = found["reply"]
    truth, hunters = scores(scenario, [reply["army"], {"line": 4}], [{"horse": 4}], 2000).ravel()
    assert reply["low"] - 0.02 < truth < reply["high"] + 0.02
    assert truth > hunters - 0.02 > 0.8


def test_a_faction_may_reply_to_another(tmp_path):
    found = meta(
        game(tmp_path, FACTIONS), trials=100, against=["5 raider", "chief, 4 raider"], faction="north"
    ).to_dict()
    assert list(by_name(found, "share")) == ["line", "guard", "hireling"]
    assert [each["share"] for each in found["lists"]] == [0.5, 0.5]


def test_units_that_cannot_be_bought_are_left_out_with_a_note(tmp_path):
    units = {"line": unit(), "titan": unit(900), "draft": unit(), "banner": unit(0, 1, 1, limit=1)}
    del units["draft"]["points"]
    result = meta(game(tmp_path, units), trials=400)
    assert result.to_dict()["lists"][0]["army"] == {"line": 5, "banner": 1}
    assert "because they have no points: draft." in repr(result)
    assert "because no legal army of 500 points holds them: titan." in repr(result)


def test_it_takes_the_prices_of_a_price_study(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.report.figures.draw", lambda charts: None)
    monkeypatch.setattr("sim.report.figures.png", lambda figure: b"")
    priced = sim.price(FIREFIGHT, trials=1000, jobs=1, out=tmp_path / "priced").to_dict()
    assert by_name(priced, "new") != by_name(priced, "points")
    assert by_name(meta(FIREFIGHT, trials=10, prices=tmp_path / "priced").to_dict(), "points") == by_name(priced, "new")
    (tmp_path / "priced" / "findings.json").unlink()
    assert "is incomplete" in refusal(meta, FIREFIGHT, prices=tmp_path / "priced")


def test_its_page_has_the_charts_and_its_command_repeats_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    result = meta(circle(tmp_path), 400, 200, out="out")
    assert {file.stem for file in (tmp_path / "out").glob("*.png")} == {"units", "lists", "matchups"}
    assert execute([*shlex.split(result._manifest.about.command)[1:], "--out", "out"]) == 0
    assert "Played 0 battles" in capsys.readouterr().err


@pytest.mark.parametrize("verb", [sim.meta, sim.price])
@pytest.mark.filterwarnings("error::sim.InputWarning")
def test_the_written_armies_get_no_warning(verb):
    breaks_the_lists = {"lists": {"dragoons": "2..9"}}
    with pytest.warns(sim.InputWarning, match="its army breaks"):
        sim.load(FIREFIGHT, set=breaks_the_lists)
    assert "Warning" not in repr(verb(FIREFIGHT, set=breaks_the_lists, budget=600, trials=10, jobs=1))


@pytest.mark.parametrize(
    ("values", "key"),
    [
        ({"sides.red.initiative": 2}, "sides.red.initiative"),
        ({"sides.red.effort": 2}, "sides.red.effort"),
        ({"sides.red.tactics.stance": "advance", "rules.distance": 0}, "sides.red.tactics.stance"),
    ],
)
def test_a_key_of_a_side_with_no_effect_still_warns(values, key):
    with pytest.warns(sim.InputWarning, match=f"{key}: has no effect"):
        meta(FIREFIGHT, set=values, dry_run=True)


@pytest.mark.filterwarnings("error::sim.InputWarning")
def test_a_tactic_that_only_the_written_armies_make_idle_gets_no_warning():
    values = {"sides.red.tactics.target": "nearest", "sides.blue.army": {"dragoons": 1}}
    with pytest.warns(sim.InputWarning, match="only one unit"):
        sim.load(FIREFIGHT, set=values)
    meta(FIREFIGHT, set=values, dry_run=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budget": 5}, "buys no legal army"),
        ({"against": "2x dragons"}, "dragoons"),
        ({"against": {"dragoons": -1}}, "against"),
        ({"against": 3}, "an army, a side, or units"),
        ({"faction": "North"}, "no unit has a faction"),
        ({"prices": {"dragons": 3}}, "dragoons"),
        ({"prices": "nowhere"}, "not the result folder of a price study"),
        ({"prices": __file__}, "is a file; give the folder that `sim price --out` made"),
        ({"scenario": "memoir44"}, "none has points"),
        ({"set": {"lists": {"dragoons": "60..100%", "musketeers": "60..100%"}}}, "no army can obey"),
    ],
)
def test_bad_options_are_refused(options, message):
    assert message in refusal(meta, **{"scenario": FIREFIGHT} | options)


def test_too_many_units_are_refused(tmp_path):
    units = {"line": unit()} | {f"unit_{number}": unit() for number in range(metagame.MAX_ROSTER)}
    assert "may buy 201 of them, but the search for good lists takes at most 200" in refusal(
        meta, game(tmp_path, units)
    )
