"""A bad argument gets the real reason, in the caller's own words."""

import inspect
import re

import numpy as np
import pandas as pd
import pytest
import typer

import sim
from sim.cli import execute
from sim.cli.commands import app
from sim.loading.option_names import respelled
from tests.support import BOARDING, MISPRICED, refusal

TURNS = {"rules.turns": [2, 3]}
VERBS = [name for name in sim.__all__ if name.islower() and not name.startswith("_")]
NEEDED = {"scenario": MISPRICED, "vary": TURNS, "attacker": "line", "target": "line", "file": "a.toml", "folder": "a"}
NEEDED |= {"log": "a.csv"}
TAKES_A_FRAME = (("sweep", "vary"), ("playtests", "log"))
NEVER_RIGHT = [
    pd.DataFrame(TURNS),
    pd.Series([1.5, 2.5]),
    np.eye(2),
    np.array(-1),
    np.float64("nan"),
    np.int64(-1),
    object(),
    b"bytes",
    [[1]],
    {1: 2},
    1j,
    -2.5,
    len,
]
OPTION = re.compile(r"(^|\s)(--[a-z]|-[nj]\b)")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", VERBS)
def test_every_argument_of_every_verb_refuses_what_is_never_right(name):
    verb = getattr(sim, name)
    parameters = inspect.signature(verb).parameters
    needed = {key: NEEDED[key] for key, each in parameters.items() if each.default is each.empty}
    for key in parameters:
        for value in NEVER_RIGHT[(name, key) in TAKES_A_FRAME :]:
            message = refusal(verb, **needed | {key: value})
            assert message.startswith(f"{key}: found "), (key, value)
            assert "\n" not in message
            assert not OPTION.search(message)


@pytest.mark.parametrize(
    ("verb", "arguments", "message"),
    [
        (sim.compare, {"vary": pd.DataFrame(TURNS)}, "vary: found a DataFrame, but it must be a dict of paths"),
        (sim.sweep, {"vary": {"rules.turns": pd.DataFrame(TURNS)}}, "vary rules.turns: found a DataFrame"),
        (sim.sweep, {"vary": {"rules.turns": np.int64(3)}}, "vary rules.turns: found 3, but it takes a list"),
        (sim.sweep, {"vary": None}, '`vary` is missing: say what to vary, such as `vary="rules.turns=4,6,8"`'),
        (sim.sweep, {"vary": TURNS, "cells": 3}, '`cells` needs `sample="lhs"` or `sample="sobol"`,'),
        (sim.run, {"jobs": 0}, "jobs: found 0, but it must be a whole number from 1"),
        (sim.run, {"exact": "no"}, 'exact: found "no", but it must be true or false'),
        (sim.run, {"trials": 5, "precision": 0.1}, "give either `trials` or `precision`"),
        (sim.run, {"side": "a -n --set b"}, 'side: there is no side "a -n --set b"'),
        (sim.run, {"set": {"rules": {1: 2}}}, "set rules: found the key 1, but a key must be text"),
        (sim.run, {"set": {"rules.turns": {3}}}, "set rules.turns: found a value of type set"),
        (sim.price, {"budget": 1e9}, "budget: found 1000000000.0, but it must be below 1,000,000,000"),
        (sim.price, {"round": 1e-9}, "round: found 1e-09, but it must be at least 0.000001"),
    ],
)
def test_python_is_told_the_reason(verb, arguments, message):
    assert refusal(verb, MISPRICED, **arguments).startswith(message)


def test_numpy_and_pandas_values_are_as_good_as_plain_ones():
    plain = sim.sweep(BOARDING, TURNS, set={"rules.distance": 3}, trials=20, seed=1, side="crew", jobs=1).to_dict()
    same = {"set": np.array(["rules.distance=3"]), "trials": np.float32(20), "seed": np.array(1), "jobs": np.int8(1)}
    for vary in ({"rules.turns": np.arange(2, 4)}, {"rules.turns": pd.Series([2, 3])}, pd.Series(["rules.turns=2,3"])):
        assert sim.sweep(BOARDING, vary, side=np.str_("crew"), dry_run=np.False_, **same).to_dict() == plain


@pytest.mark.parametrize(
    ("words", "line", "on_the_command_line", "in_a_file"),
    [
        (["-j", "0"], "jobs = 0", "error: -j: found", "a.toml: jobs: found 0"),
        (["--side", "x"], 'side = "x"', "error: --side: there is no", "a.toml: side: there is no"),
        (["--set", "rules.turns=0"], "set.rules.turns = 0", ": --set rules.turns: found", ": set.rules.turns: found"),
        (["--exact", "-n", "5"], "exact = true\ntrials = 5", "cannot go with -n", "cannot go with `trials`"),
    ],
)
def test_commands_and_files_have_their_own_words(tmp_path, capsys, words, line, on_the_command_line, in_a_file):
    (tmp_path / "a.toml").write_text(f'format = 1\nstudy = "run"\nscenario = "custom"\n{line}\n')
    for arguments, expected in (["run", "custom", *words], on_the_command_line), (["study", "a.toml"], in_a_file):
        assert execute(arguments) == 2
        assert expected in capsys.readouterr().err


@pytest.mark.parametrize("name", ["run", "compare", "sweep", "balance", "price", "tune", "odds", "replay"])
def test_every_key_of_an_experiment_refuses_what_is_never_right(tmp_path, name):
    parameters = inspect.signature(getattr(sim, name)).parameters
    written = {"scenario": '"custom"', "vary": '{ "rules.turns" = [2, 3] }', "attacker": '"a"', "target": '"a"'}
    needed = {key: written[key] for key, each in parameters.items() if each.default is each.empty}
    for key in parameters:
        for value in ("-2.5", "nan", "[[1]]", "2020-01-01"):
            lines = (f"{key} = {text}" for key, text in (needed | {key: value}).items())
            (tmp_path / "a.toml").write_text("\n".join(["format = 1", f'study = "{name}"', *lines]))
            message = refusal(sim.study, "a.toml")
            assert f"a.toml: {key}: found " in message, (key, value)
            assert not OPTION.search(message)


def test_every_option_of_every_command_has_its_python_name():
    """`sim serve` has no Python function."""
    for command in typer.main.get_command(app).commands.values():
        for parameter in command.params:
            if (option := parameter.opts[0]).startswith("-") and option != "--json" and command.name != "serve":
                assert respelled(f"{option}: bad", "python") == f"{parameter.name}: bad"


def test_a_warning_is_in_pythons_words_and_points_at_the_caller():
    with pytest.warns(sim.InputWarning, match=r"firefight: set rules\.tether: has no effect") as caught:
        sim.load("napoleon/firefight", set={"rules.tether": 3})
    assert caught[0].filename == __file__
