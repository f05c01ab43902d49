"""`sim new --placed`. The layout is tested with a stand-in for deployment, since `custom` has none."""

import tomllib

import pytest

import sim
from sim import games
from sim.cli import execute
from tests.support import refusal

HEAD = """# about the file
format = 1
game = "custom" # beside the game
description = '''
[sides.green] # no comment
'''
"""
REST = """
# about the rules
[rules]
attack = [{ name = "hit", die = 6, at_least = 4 }] # beside the attack
[units]
line = { points = 10, models = 5, weapons.gun = {} }
[armies]
two = { line = 2 }
# at the end
"""
LAYOUTS = {
    "tables": """
# one
[sides.red] # two
army = "two" # three
tactics = { target = "weakest" } # four
[sides."blue #2"]
rerolls = 0
# five
[sides."blue #2".units.old] # six
type = "line"
conditions = [ # seven
]
""",
    "dotted keys": """
# one
sides.red.army.line = 2 # two
sides."blue #2".units.old.type = "line" # three
# four
# five
sides.red.tactics.target = "weakest" # six
# seven
sides."blue #2".rerolls = 0
""",
    "braces": """
# one
[sides] # two
# three
red = { army = { line = 2 }, tactics.target = "weakest" } # four
# five
# six
'blue #2' = { units.old.type = "line", rerolls = 0 } # seven
""",
    "sub-tables alone, and interleaved": """
[sides.red.army] # one
# two
line = 2 # three
[sides."blue #2"] # four
units = { old = { type = "line" } } # five
rerolls = 0
# six
[sides.red.tactics]
target = "weakest" # seven
""",
}


@pytest.fixture
def stand_in(monkeypatch):
    """It writes out every unit, with `models_left` in place of a position."""

    def placed_sides(self, spec):
        sides = {name: {"army": {}, "units": {}} for name in spec.sides}
        for unit in spec.fielded():
            sides[spec.side_names[unit.side]]["units"][unit.id] = {"type": unit.type, "models_left": 4}
        return sides

    monkeypatch.setattr(type(games.find("custom")), "placed_sides", placed_sides)


@pytest.mark.usefixtures("stand_in")
@pytest.mark.filterwarnings("ignore::sim.InputWarning")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_unit_gets_a_line_and_all_else_is_kept(layout, tmp_path):
    (source := tmp_path / "mine.toml").write_text(HEAD + LAYOUTS[layout] + REST)
    copy = tmp_path / "copy.toml"
    assert execute(["new", str(source), str(copy), "--placed"]) == 0
    text, unit = copy.read_text("utf-8"), {"type": "line", "models_left": 4}
    sides = {
        "red": {"army": {}, "tactics": {"target": "weakest"}, "units": {"line_1": unit, "line_2": unit}},
        "blue #2": {"army": {}, "rerolls": 0, "units": {"old": unit}},
    }
    assert tomllib.loads(text) == tomllib.loads(HEAD + REST) | {"sides": sides, "prefer_roster": True}
    assert sim.load(copy).sides == ("red", "blue #2")
    for name in ("line_1", "line_2", "old"):
        assert f'\n{name} = {{ type = "line", models_left = 4 }}' in text
    own = ["one", "two", "three", "four", "five", "six", "seven", "no comment"]
    for comment in (*own, "about the file", "beside the game", "about the rules", "beside the attack", "at the end"):
        assert text.count(f"# {comment}\n") == 1, comment
    assert sim.run(copy, trials=10).to_dict()["units"][0]["models"] == 4
    assert sim.new(copy, tmp_path / "again.toml", placed=True).read_text("utf-8").split() == text.split()


@pytest.mark.usefixtures("stand_in")
def test_comments_stay_with_their_keys(tmp_path):
    text = sim.new("custom/skirmish", tmp_path / "mine.toml", placed=True).read_text("utf-8")
    assert '[sides.crown]\narmy = {}\ntactics = { stance = "hold" } # or "advance" to contact' in text


def test_a_set_up_that_the_game_refuses_is_not_written(tmp_path, monkeypatch):
    changes = {"red": {"units": {"ghost": {"type": "ghost"}}}}
    monkeypatch.setattr(type(games.find("custom")), "placed_sides", lambda self, spec: changes)
    assert "sides.red.units.ghost.type" in refusal(sim.new, "custom/firefight", tmp_path / "mine.toml", placed=True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mine.toml", "custom has no deployment to write out"),
        ("units.csv", "`placed` needs a scenario file"),
        ("mine.weights.toml", "`placed` needs a scenario file"),
    ],
)
def test_nothing_to_place(name, message, tmp_path):
    assert message in refusal(sim.new, "custom", tmp_path / name, placed=True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.usefixtures("stand_in")
@pytest.mark.parametrize(("options", "is_said"), [(["--placed"], True), ([], False), (["--placed", "--json"], False)])
def test_the_command_says_that_the_copy_holds_one_set_up_of_several(options, is_said, tmp_path, capsys):
    assert execute(["new", "custom/firefight", str(tmp_path / "mine.toml"), *options]) == 0
    assert ("one set-up. The original may draw from several" in capsys.readouterr().out) == is_said
