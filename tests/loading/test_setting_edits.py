"""An edit of a scenario's text means what `--set` means, and keeps the comments."""

import shutil
import tomllib
import warnings

import pytest

import sim
from sim import games
from sim.errors import dotted
from sim.loading.files import locate
from sim.loading.setting_edits import with_setting
from sim.loading.settings import settings
from sim.loading.toml_editing import differences, with_value
from sim.loading.toml_text import comments_in
from tests.support import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

LAYOUTS = {
    "headings": "# top\n[rules]  # mine\nturns = 6  # six\n\n# red\n[sides.red]\nx = 1\n[rules.morale]\ndie = 6",
    "dotted": "# top\nrules.turns = 6  # six\nsides.red.x = 1  # about red\nrules.morale.die = 6\n",
    "braces": "# top\nrules = { turns = 6, morale = { die = 6 } }  # six\nsides = { red = { x = 1 } }  # about red\n",
}
CHANGES = [
    (("rules", "turns"), 8),
    (("rules", "turns"), None),
    (("rules", "morale"), None),
    (("rules", "distance"), 1.5),
    (("rules", "morale", "at_most"), 'a "b" # c'),
    (("sides", "red", "army", "Żołnierze z psem"), 2),
    (("sides", "red"), {"y": [1, 2]}),
    (("name",), "new"),
    (("table", "random", "woods"), 2),
]


@pytest.mark.parametrize(("path", "value"), CHANGES)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_that_value_changes_however_the_file_is_laid_out(layout, path, value):
    expected = owner = tomllib.loads(text := LAYOUTS[layout])
    for key in path[:-1]:
        owner = owner.setdefault(key, {})
    owner[path[-1]] = value
    if value is None:
        del owner[path[-1]]
    changed = with_value(text, path, value)
    assert tomllib.loads(changed) == expected
    assert sorted(comments_in(changed)) == sorted(comments_in(text))


def test_a_changed_value_stays_on_its_line():
    text = LAYOUTS["headings"] + "\n"
    assert with_value(text, ("rules", "turns"), 8) == text.replace("turns = 6", "turns = 8")


def test_differences():
    old = {"a": 1, "b": {"c": 1, "d": [1, 2]}, "steps": [{"name": "hit", "die": 6}], "gone": {"x": 1}}
    new = {"a": True, "b": {"c": 1.0, "d": [2]}, "steps": [{"name": "hit", "die": 8}]}
    assert differences(old, new) == [(("a",), True), (("b", "d"), [2]), (("steps", "hit", "die"), 8), (("gone",), None)]


def changed_settings(scenario, most):
    """A spread of its numbers and flags, each changed a little, with the scenario that `--set` then gives."""
    found = [(path, not value if type(value) is bool else value + 1) for path, value, _ in settings(scenario.spec)
             if type(value) in (bool, int) and "weights" not in path]  # fmt: skip
    first_of_each_kind = {(path[0], len(path), path[2:3] == ("army",)): (path, value) for path, value in found[::-1]}
    for path, value in [*first_of_each_kind.values(), *found[:: len(found) // most]]:
        try:
            yield path, value, sim.load(scenario, set={dotted(path): value})
        except sim.InputError:
            continue


@pytest.mark.parametrize("name", [*games.BUILT_IN, "ashfall"])
def test_it_gives_the_scenario_that_set_gives(name, tmp_path):
    shutil.copytree(ROOT / "examples" / "ashfall", tmp_path, dirs_exist_ok=True)
    text = (tmp_path / "ashfall.toml" if name == "ashfall" else locate(name).file).read_text("utf-8")
    (file := tmp_path / "mine.toml").write_text(text, "utf-8")
    with warnings.catch_warnings(action="ignore"):
        cases = list(changed_settings(scenario := sim.load(file), most=6))
    assert len(cases) > 5
    for path, value, expected in cases:
        file.write_text(changed := with_setting(text, scenario, path, value), "utf-8")
        assert sim.load(file).spec == expected.spec, path
        assert set(comments_in(text)) <= set(comments_in(changed))


def test_a_step_of_a_rule_set_is_changed_by_its_name_alone(tmp_path):
    file = sim.new("one-page-rules", tmp_path / "mine.toml")
    text = with_setting(file.read_text(), sim.load(file), ("rules", "attack", "hit", "die"), 8)
    text = with_setting(text, sim.load(file), ("rules", "attack", "block", "die"), 10)
    assert tomllib.loads(text)["rules"] == {"attack": [{"name": "hit", "die": 8}, {"name": "block", "die": 10}]}
