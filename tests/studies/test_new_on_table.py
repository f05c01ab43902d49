"""`sim new --on-table`."""

import re
import tomllib
import warnings

import pytest

import sim
from sim import games
from sim.cli import execute
from sim.combat import rule_sets
from sim.loading.files import built_in
from tests.support import ROOT, refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

HEAD = """# about the file
format = 1
game = "custom" # beside the game
units.line = { points = 10, models = 5, move = 6, weapons.gun = { range = 12 } } # beside the unit
"""
ATTACK = 'attack = [{ name = "hit", die = 6, at_least = 4 }]'
LAYOUTS = {
    "tables": f"""
[rules] # one
distance = 30 # two
strikes = "initiative"
{ATTACK}
[sides.red]
army.line = 2
# three
[sides.red.tactics]
stance = "hold" # four
[sides.blue]
army.line = 1
""",
    "dotted keys": f"""
rules.distance = 30 # one
sides.red.army.line = 2 # two
# three
rules.{ATTACK}
sides.red.tactics.stance = "hold"
rules.strikes = "initiative"
sides.blue.army.line = 1 # four
""",
    "braces": f"""
# one
rules = {{ distance = 30, strikes = "initiative", {ATTACK} }} # two
# three
sides = {{ red = {{ army.line = 2, tactics = {{ stance = "hold" }} }}, blue.army.line = 1 }} # four
""",
}


def convert(source, file, **options):
    """The new scenario, and the remarks."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", sim.InputWarning)
        sim.new(source, file, on_table=True, **options)
    return sim.load(file), [str(each.message).removeprefix(f"{file}: ") for each in caught]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_comments_stay_and_each_dropped_key_is_named(layout, line_end, tmp_path):
    (tmp_path / "old.toml").write_text(HEAD + LAYOUTS[layout], "utf-8", newline=line_end)
    scenario, remarks = convert(tmp_path / "old.toml", tmp_path / "new.toml")
    text, spec = (tmp_path / "new.toml").read_text("utf-8"), scenario.spec
    assert [remark.split()[0] for remark in remarks] == ["rules.distance", "rules.strikes", "sides.red.tactics"]
    assert all(f"# - {remark}." in text for remark in remarks)
    assert all(comment in text for comment in re.findall("# .*", HEAD + LAYOUTS[layout]))
    assert (scenario.game, spec.rules.activation, spec.table.objective_count) == ("custom-table", "sides", 3)
    assert spec.table.depth - 2 * spec.table.deployment_depth == 30
    assert [side.army for side in spec.sides.values()] == [{"line": 2}, {"line": 1}]


@pytest.mark.parametrize("source", [*(f"custom/{name}" for name in built_in(games.find("custom"))), *rule_sets.files()])
def test_every_example_converts_with_its_units_and_its_number_of_turns(source, tmp_path):
    old = sim.load(sim.new(source, tmp_path / "old.toml"))
    new, _ = convert(tmp_path / "old.toml", tmp_path / "elsewhere" / "new.toml")
    assert new.spec.rules.turns == old.spec.rules.turns
    assert {unit.id for unit in new.spec.fielded()} == {unit.id for unit in old.spec.fielded()}
    assert "tactics.stance =" not in (tmp_path / "elsewhere" / "new.toml").read_text("utf-8").split("# Settings")[-1]


def test_ashfall_on_a_line_becomes_ashfall_on_a_table(tmp_path):
    folder = ROOT / "examples" / "ashfall"
    new, remarks = convert(folder / "on-a-line.toml", tmp_path / "new.toml")
    wanted = sim.load(folder / "ashfall.toml", set={"table.zone_depth": 12}).spec
    assert (new.spec.table, new.spec.rules, new.spec.units, remarks) == (wanted.table, wanted.rules, wanted.units, [])


def test_lengths_that_are_not_inches_scale_the_table(tmp_path):
    (tmp_path / "old.toml").write_text(HEAD + LAYOUTS["tables"].replace("30", "60"), "utf-8")
    spec = convert(tmp_path / "old.toml", tmp_path / "new.toml")[0].spec
    assert (spec.table.width, spec.terrain["woods"].across, spec.rules.objectives.radius) == (120, 20, 7.5)
    assert spec.terrain["woods"].blocks_sight


def test_what_means_something_else_on_a_table_is_named(tmp_path):
    text = HEAD.replace("move = 6, ", "").replace("range = 12", "") + LAYOUTS["tables"]
    (tmp_path / "old.toml").write_text(text, "utf-8")
    assert convert(tmp_path / "old.toml", tmp_path / "new.toml")[1][-2:] == [
        "a unit with no move stays where it deploys: line",
        "a weapon with no range shoots at any distance, and needs range = 0 for melee: gun",
    ]


def test_the_units_can_be_placed_too(tmp_path):
    scenario, _ = convert("custom/skirmish", tmp_path / "new.toml", placed=True)
    assert all(unit.placed.position for unit in scenario.spec.fielded())


def test_nothing_is_written_if_the_result_would_not_load(tmp_path):
    (tmp_path / "old.toml").write_text(HEAD + LAYOUTS["tables"].replace("line = 2", "line = 31"), "utf-8")
    message = refusal(sim.new, tmp_path / "old.toml", tmp_path / "new.toml", on_table=True)
    assert message == f"{tmp_path / 'old.toml'}, on a table: sides.red: has 31 units, but the limit is 30"
    assert not (tmp_path / "new.toml").exists()


@pytest.mark.parametrize(
    ("source", "file", "words"),
    [
        ("napoleon", "new.toml", 'on_table: it converts a scenario of game = "custom", but this one is of "napoleon"'),
        ("custom", "new.csv", "`on_table` needs a scenario file"),
        ("x-wing", "new.toml", "only one-page-rules and warhammer-40k have table rules"),
    ],
)
def test_refusals(source, file, words, tmp_path):
    assert words in refusal(sim.new, source, tmp_path / file, on_table=True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", rule_sets.files())
def test_a_rule_set_offers_the_table_if_it_has_table_rules(name, tmp_path, capsys):
    assert execute(["new", name, str(tmp_path / "line.toml")]) == 0
    is_offered = "--on-table" in capsys.readouterr().out
    assert is_offered == (name in ("one-page-rules", "warhammer-40k"))
    if is_offered:
        assert execute(["new", name, str(tmp_path / "table.toml"), "--on-table"]) == 0
        assert tomllib.loads((tmp_path / "table.toml").read_text("utf-8"))["game"] == "custom-table"
        assert sim.load(tmp_path / "table.toml").warnings == ()
