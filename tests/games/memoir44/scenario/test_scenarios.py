"""Scenario files and `--set`: what is refused, what has an effect, and what a run reports."""

from collections import Counter

import numpy as np
import pytest

import sim
from sim.games.memoir44 import GAME
from sim.games.memoir44.rules.hexes import POSITIONS
from tests.support import ROOT, assert_rate, refusal
from tests.test_docs import blocks


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("sides.allies.units.armor_1.position=[4,13]", "not a hex of the board"),
        ("sides.allies.units.armor_1.position=[7,3]", "already holds allies infantry_1"),
        ("sides.allies.units.armor_1.position=[4,22]", "cannot stand on hex 4,22"),
        ("sides.allies.units.armor_1.models_left=4", "has 3 figures"),
        ("sides.axis.units={}", "at least one unit"),
        ("sides.axis.army.infantry=50", "no room"),
        ("sides.axis.starting_cards=9", "the full hand"),
        ("sides.axis.starting_medals=9", "would already win"),
        ("sides.axis.paradrop={units=1,type='paras'}", "no unit called"),
        ("board.hexes.forrest=[[4,4]]", 'did you mean "forest"'),
        ("board.hexes.hill=[[3,11]]", "one ground"),
        ("board.spans=[[[0,0],[4,4],[8,8]]]", "each next to the one before"),
        ("objectives.church.hold=2", "the number of its hexes is 1"),
        ("objectives.church.kind=exit", "not on the board's edge"),
        ("terrain.wire.blocks_sight=true", "can be changed here"),
    ],
)
def test_what_cannot_be_played_is_refused(setting, words):
    assert words in refusal(sim.load, "memoir44", set=[setting])


def tallies(*settings, trials=30, scenario="memoir44"):
    return GAME.prepare(sim.load(scenario, set=settings).spec).play(0, 0, trials)


@pytest.mark.parametrize(
    "setting",
    [
        *("rules.first=axis", "rules.sandbags=0", "sides.axis.cards=2", "sides.axis.starting_cards=1"),
        *("sides.axis.starting_medals=2", "sides.axis.units.armor_1.models_left=1", "units.infantry.move=3"),
        *("units.armor.overruns=false", "units.artillery.needs_sight=true", "terrain.town.cover.infantry=0"),
        *("terrain.wire.stop=false", "terrain.sandbags.ignore_flag=false", "objectives.church.medals=3"),
    ],
)
def test_a_setting_has_an_effect(setting):
    assert not np.array_equal(tallies(setting, trials=200).counters, tallies(trials=200).counters)


@pytest.mark.filterwarnings("ignore:.*can never attack")
@pytest.mark.parametrize("player", ["random", "heuristic"])
def test_the_largest_values_stay_within_bounds(player):
    unit = "{arm='armor',models=12,move=8,move_and_battle=8,dice=[10,10,10,10,10,10,10,10,10,10],hit_by=[],retreat=8}"
    side = f"{{army={{giant=30,stone=4}},paradrop={{units=30}},cards=20,medals=40,player='{player}'}}"
    stone = "{base='giant',move=0,move_and_battle=0,dice=[],medals=0,hit_by=['infantry','armor','grenade','star']}"
    settings = f"units.giant={unit}", f"units.stone={stone}", f"sides.allies={side}", f"sides.axis={side}"
    assert tallies(*settings, "rules.turns=20", trials=10).counters[1].all()


@pytest.mark.filterwarnings("ignore:.*can never attack")
def test_the_last_of_64_units_is_a_target_like_any_other():
    crowd = [list(position) for position in POSITIONS[:63]]
    units = {f"far_{number}": {"type": "rock", "position": at} for number, at in enumerate(crowd)}
    settings = {
        "board.hexes": {},
        "units.rock": {"base": "infantry", "move": 0, "move_and_battle": 0, "dice": []},
        "units.post": {"base": "rock", "dice": [3]},
        "sides.axis.units": units | {"near": {"type": "rock", "position": [7, 13]}},
        "sides.allies.units": {"post": {"type": "post", "position": [8, 12]}},
    }
    events = sim.replay("memoir44", set=settings | {"rules.turns": 30}).to_dict()["events"]
    assert any("attacks axis near" in event["text"] for event in events)


def test_the_scenario_in_the_manual_is_played(tmp_path):
    file = tmp_path / "ford.toml"
    file.write_text(blocks(ROOT / "docs" / "games" / "memoir44.md", "toml")[0], "utf-8")
    assert tallies(scenario=file).outcomes[:2].all()


def test_a_generated_army_takes_over_the_hexes_of_the_sides_units():
    loaded = sim.load("memoir44/landing")
    keys = GAME.muster(loaded.spec, 1, {"armor": 8, "artillery": 1})
    spec = sim.load(loaded, set={f"sides.axis.{key}": value for key, value in keys.items()}).spec
    assert Counter(unit.type for unit in spec.fielded() if unit.side) == {"armor": 8, "artillery": 1}
    before, after = ({unit.position for unit in each.sides["axis"].units.values()} for each in (loaded.spec, spec))
    assert len(before - after) == 1  # only one of the two bunkers gets a unit that may stand in it


@pytest.mark.parametrize("name", ["crossroads", "landing", "counterattack"])
def test_the_built_in_scenarios_are_within_three_points_of_even(name):
    wins = tallies(trials=4000, scenario=f"memoir44/{name}").outcomes[0]
    assert_rate(wins, 4000, min(max(wins / 4000, 0.47), 0.53))


def test_scores_the_match_and_the_map_equal_those_from_the_replays():
    run, scores, lost = sim.run("memoir44", trials=12, jobs=1).to_dict(), [], Counter()
    for trial in range(12):
        medals = Counter(allies=0, axis=0)
        for event in sim.replay("memoir44", trial=trial).to_dict()["events"]:
            if event["kind"] == "destroyed":
                lost[event["side"], "{},{}".format(*event["hex"])] += 1 / 12
                medals["axis" if event["side"] == "allies" else "allies"] += event["medals"]
            elif event["kind"] == "objective":
                medals[event["side"]] += event["medals"]
        scores.append((medals["allies"], medals["axis"]))
    rates = {tuple(row["scores"].values()): row["rate"] for row in run["scores"]}
    assert rates == pytest.approx({score: times / 12 for score, times in Counter(scores).items()})
    places = run["places"]["units_lost"]
    assert {(side, at): mean for side in places for at, mean in places[side].items()} == pytest.approx(dict(lost))
    level = np.mean([one[0] + other[1] == one[1] + other[0] for one in scores for other in scores])
    swept = np.mean([(one[0] > one[1]) != (other[0] > other[1]) for one in scores for other in scores])
    assert run["match"] == pytest.approx({"both_battles": swept, "level": level, "on_score": 1 - swept - level})
