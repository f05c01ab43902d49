"""`sim odds --got`."""

import json

import pytest

import sim
from sim.cli import execute
from tests.support import FIREFIGHT, HIT_ON_4, custom, refusal, unit


def six_coins(got, **target):
    scenario = custom({"six": unit(6, {"attacks": 1}), "target": unit(**target)}, attack=[HIT_ON_4])
    return sim.odds(scenario, "six", "target", got=got)


@pytest.mark.parametrize(
    ("got", "ways", "words"),
    [
        (6, (1, 1, 64), "very lucky for the attacker: about 1 roll in 64 is as high"),
        (5, (6, 7, 63), "is lucky for the attacker: about 1 roll in 9 is as high"),
        (3, (20, 42, 42), "an ordinary roll"),
        (0, (1, 64, 1), "very unlucky for the attacker: about 1 roll in 64 is as low"),
        (7, (0, 0, 64), "cannot come from this attack"),
    ],
)
def test_the_chances_are_binomial(got, ways, words):
    result = six_coins(got)
    assert [64 * result.got[key] for key in ("chance", "at_least", "at_most")] == pytest.approx(ways)
    assert words in result._document.headline
    assert "A loss of" not in result._document.headline


def test_it_also_answers_for_models_lost_where_that_differs():
    result = six_coins(3, wounds=2)
    assert result.got["as_losses"]["at_least"] == pytest.approx(1 / 64)
    assert "A loss of 3 models is very lucky" in result._document.headline


def test_the_command_and_an_experiment_file_take_it(tmp_path, capsys):
    assert execute(["odds", FIREFIGHT, "dragoons", "musketeers", "--got", "0", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["got"]["at_most"] == pytest.approx(printed["damage"][0])
    keys = 'study = "odds"\nscenario = "custom/firefight"\nattacker = "dragoons"\ntarget = "musketeers"\ngot = 0'
    (file := tmp_path / "roll.toml").write_text(f"format = 1\n{keys}")
    assert sim.study(file, out=tmp_path / "out").got["amount"] == 0


def test_a_grid_and_a_bad_number_are_refused():
    assert "one attacker and one target" in refusal(sim.odds, FIREFIGHT, "all", "all", got=1)
    assert "a whole number from 0" in refusal(six_coins, -1)


def test_the_result_may_be_the_wounds_that_were_really_removed():
    """Three hits of 10 remove a model's 11 wounds, and 10 of the next."""
    units = {"gun": unit(1, {"attacks": 3, "damage": 10}), "target": unit(5, wounds=11)}
    scenario = custom(units, attack=[HIT_ON_4 | {"at_least": 1}], spill=False)
    assert "A loss of 21 wounds is certain." in sim.odds(scenario, "gun", "target", got=21)._document.headline


def test_a_card_in_place_of_the_attacker_is_pointed_to_its_condition():
    assert "that is a condition" in refusal(sim.odds, "memoir44", "Air Power", "infantry")
