"""How a result names settings to a reader, and in the command that repeats it."""

import shlex

import pytest

import sim
from sim.loading.set_syntax import parse_value, typed
from sim.studies.common.wording import SideName, paths_in_words, settings_in_words, short_name
from tests.support import FIREFIGHT


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("sides.red.tactics.bid", "bid"),
        ("sides.blue.tactics.bid", "blue bid"),
        ("sides.red.tactics", "tactics"),
        ("rules.start_turn", "start turn"),
        ('units."7.5cm PaK".weapons.gun.range', "7.5cm PaK gun range"),
        ("units", "units"),
    ],
)
def test_a_path_in_a_sentence_about_red(path, name):
    assert short_name(path, "red") == name


def test_paths_that_would_share_a_name_stay_whole():
    settings = {"rules.cards": 1, "sides.red.cards": 2, "rules.turns": 3}
    assert settings_in_words(settings, "red") == "rules.cards = 1, sides.red.cards = 2 and 3 turns"


@pytest.mark.parametrize(
    ("side", "words"),
    [
        ("poles", "the Poles score"),
        ("red", "Red scores"),
        ("axis", "the Axis scores"),
        ("chaos", "Chaos scores"),
        ("french", "the French score"),
        ("us", "US scores"),
        ("space_marines", "the Space Marines score"),
        ("lizardmen", "the Lizardmen score"),
        ("sons_of_horus", "the Sons of Horus score"),
        ("army_of_the_dukes", "Army of the Dukes scores"),
        ("the_empire", "the Empire scores"),
        ("Wales", "Wales score"),
        ("NATO", "NATO scores"),
        ("team_2", "Team 2 scores"),
        ("赤軍", "赤軍 scores"),
    ],
)
def test_a_side_agrees_with_its_verb(side, words):
    assert SideName(side).does("score") == words


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"sides.poles.army.pikemen": 2}, "2 pikemen"),
        ({"sides.poles.army.pikemen": 1}, "1 unit of pikemen"),
        ({"sides.poles.army.light_gun": 0}, "no light gun units"),
        ({'sides.poles.army."7.5cm PaK"': 1}, "1 7.5cm PaK unit"),
        ({"sides.swedes.army.reiters": 3}, "3 reiters for the Swedes"),
        ({"sides.poles.army": {"hussars": 2, "gun": 1, "levy": 0}}, "an army of 2 hussars and 1 gun unit"),
        ({"sides.poles.cards": 1, "rules.over_the_wire": True}, "1 card and over the wire on"),
        ({"sides.poles.cards": 4, "sides.swedes.cards": 5}, "4 cards for the Poles and 5 cards for the Swedes"),
        ({"sides.poles.tactics.stance": "best_range"}, 'stance "best_range"'),
        ({"units.dragoons.weapons.carbine.range": 12}, "carbine range 12 for dragoons"),
    ],
)
def test_settings_in_a_sentence_about_the_poles(settings, words):
    assert settings_in_words(settings, "poles") == words


def test_a_path_as_the_subject_of_a_sentence():
    guns, skill = "sides.poles.army.gun", "units.dragoons.skill"
    assert paths_in_words([guns], "poles") == {guns: "the number of gun units"}
    both = {guns: "the number of gun units for the Poles", skill: "skill for dragoons"}
    assert paths_in_words([guns, skill], "poles") == both


@pytest.mark.parametrize("value", ["hold", "best_range", "true", "7", "1e3", "a,b", "1..3", "a b", "", 7, True, ["a"]])
def test_a_typed_value_reads_back(value):
    again = parse_value(typed(value), "--set")
    assert (again, type(again)) == (value, type(value))


def test_a_command_of_plain_words_needs_no_quotes():
    vary, overrides = {"sides.red.tactics.target": ["best", "random"]}, {"sides.blue.player": "random"}
    command = sim.compare(FIREFIGHT, vary, set=overrides, trials=10)._document.command
    assert {"sides.red.tactics.target=best,random", "sides.blue.player=random"} <= set(command.split())
    assert shlex.split(command)[3:] == command.split()[-8:]


def test_tuning_tells_apart_paths_that_end_alike():
    units = {name: {"type": "musketeers"} for name in ("left", "right")}
    vary = {f"sides.red.units.{name}.models_left": [12, 6] for name in units}
    search = sim.tune(FIREFIGHT, vary=vary, set={"sides.red.units": units}, trials=200).search
    assert "units.left.models_left = 6, units.right.models_left = 6" in set(search["changes"])
