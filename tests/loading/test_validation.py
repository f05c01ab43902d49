from pathlib import Path

import pytest

import sim
from tests.support import FIREFIGHT, refusal

TEXT = Path(FIREFIGHT).read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"Firefight"', "\u201cFirefight\u201d", "line 4: not valid TOML (Invalid value)"),
        ('"Firefight"', "\u201cFirefight\u201d", "curly quotes"),
        ("points = 100", "points = 99,5", "decimal point"),
        ("save = true", "save = True", "lower case"),
        ("die = 10", "die = 2d6", "need quotes"),
        ("[units.dragoons]", "[units.dragouni_česká]", "needs quotes"),
        ("turns = 6", "turns = 6\nturns = 7", "given twice"),
        ("format = 1", "format = 2", "upgrade wargame-sim"),
        ("format = 1", "", "format: is missing"),
        ('game = "custom"', 'game = "costum"', 'did you mean "custom"'),
        ("turns = 6", "turn = 6", 'rules.turn: unknown key; did you mean "turns"'),
        ("turns = 6", "turns = 6\ndistance = nan", "a finite number"),
        ("models = 12", "modles = 12", 'is "modles" meant to be it'),
        (
            "musketeers = 1",
            "musketers = 1",
            'sides.red.army.musketers: there is no unit called "musketers"; did you mean',
        ),
        ("musketeers = 1", "musketeers = 0", "the army is empty"),
        ("musketeers = 1", "musketeers = -1", "found -1, but it must be at least 0"),
        ("musketeers = 1", "musketeers = 1000000000000", "at most 64"),
        ("musketeers = 1", "musketeers = 40, dragoons = 25", "has 65 units, but the limit is 64"),
        ("{ musketeers = 1 }", '"foot"', 'there is no army called "foot"'),
        ("{ musketeers = 1 }", "[1]", "found [1], but it must be a table"),
        ("[sides.blue]", "[sides.draw]", 'cannot be called "draw"'),
        ("[sides.blue]", "[sides.green]\n[sides.blue]", "there must be two sides"),
        ("skill = 4", 'base = "musketeers"', "based on each other"),
        ("skill = 4", 'base = "dragons"', 'did you mean "dragoons"'),
    ],
)
def test_a_fault_is_named_with_its_place(write, old, new, message):
    found = refusal(sim.load, write(TEXT.replace(old, new, 1)))
    assert message in found
    assert all("mine.toml: " in line for line in found.splitlines())


def test_all_errors_come_at_once(write):
    text = TEXT.replace("turns = 6", 'turns = "six"').replace("at_limit", "at_limt")
    text = text.replace("dragoons = 1", "dragoons = 1, lancers = 2").replace("skill = 5", "skill = 5\nwound = 2")
    lines = refusal(sim.load, write(text.replace('"attacker.skill"', '"attacker.skill / 0"'))).splitlines()
    places = {
        "rules.turns",
        "rules.at_limt",
        "sides.blue.army.lancers",
        "units.dragoons.wound",
        "rules.attack.hit.at_most",
    }
    assert {line.split(": ")[1] for line in lines} == places


def test_units_are_numbered_in_the_file_s_order():
    red = {"army": {"dragoons": 2, "musketeers": 0}, "units": {"dragoons_1": {"type": "musketeers"}}}
    units = sim.check(FIREFIGHT, set={"sides.red": red}).units
    assert list(units["id"]) == ["dragoons_2", "dragoons_3", "dragoons_1", "dragoons_1"]


@pytest.mark.parametrize("more", [{"rules.attack.hit.at_most": "attacker.skil"}, {"units.dragoons.models": "ten"}])
def test_bad_values_hide_neither_each_other_nor_a_rule_that_does_not_need_them(more):
    values = {"rules.turns": 0, "sides.blue.player": "nobody", "sides.red.tactics.aim": 1} | more
    said = refusal(sim.load, FIREFIGHT, set=values)
    assert [path for path in values if path not in said] == []


def test_effort_without_search_gets_a_warning():
    with pytest.warns(sim.InputWarning, match='sides.red.effort: has no effect.* has "heuristic"'):
        assert len(sim.load(FIREFIGHT, set={"sides.red.effort": 2}).warnings) == 1
    assert sim.load(FIREFIGHT, set={"sides.red.effort": 2, "sides.red.player": "search"}).warnings == ()


@pytest.mark.filterwarnings("error::sim.InputWarning")
def test_effort_gets_no_warning_where_the_player_is_varied(tmp_path):
    options = {"set": {"sides.red.effort": 2}, "trials": 2, "jobs": 1}
    sim.compare(FIREFIGHT, "sides.red.player=heuristic,search", **options)
    with pytest.warns(sim.InputWarning, match="sides.red.effort"):
        sim.compare(FIREFIGHT, "sides.blue.player=heuristic,search", **options)
    lines = ["format = 1", 'study = "compare"', 'scenario = "custom/firefight"', "set.sides.red.effort = 2"]
    (tmp_path / "a.toml").write_text("\n".join([*lines, 'vary.sides.red.player = ["heuristic", "search"]']))
    sim.study(tmp_path / "a.toml", trials=2, jobs=1)


@pytest.mark.parametrize(
    ("efforts", "ending"),
    [("2,3", 'has "heuristic"'), ("1,2", "(with sides.red.effort = 2)"), ("1,2,3", "effort = 2, among others)")],
)
def test_a_warning_that_holds_for_only_some_cells_names_one(efforts, ending):
    with pytest.warns(sim.InputWarning) as caught:
        sim.sweep(FIREFIGHT, f"sides.red.effort={efforts}", trials=2, jobs=1)
    (warning,) = caught
    assert str(warning.message).endswith(ending)
