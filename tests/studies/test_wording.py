"""How a result names settings to a reader, and in the command that repeats it."""

import shlex

import pytest

import sim
from sim.loading.overrides import parse_value, typed
from sim.studies.wording import phrase, short_name
from tests.support import BOARDING, FIREFIGHT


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
    assert phrase(settings, "red") == "rules.cards = 1, sides.red.cards = 2 and turns = 3"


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


def test_a_comparison_gives_both_scores_or_names_what_is_worse():
    better = sim.compare(BOARDING, {"sides.boarders.rerolls": [0, 4]}, trials=5000)
    first, second = (f"{variant['score']:.2%}" for variant in better.to_dict()["variants"])
    assert f"With rerolls = 4, boarders scores {second}, against {first} with rerolls = 0: better by" in str(better)
    worse = sim.compare(BOARDING, {"sides.boarders.rerolls": [4, 0, 1]}, trials=5000)
    assert "nothing is found better than rerolls = 4" in str(worse)
    assert "Worse: rerolls = 0; rerolls = 1.\n" in str(worse)
