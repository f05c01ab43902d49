"""The reasons under the headline of a page agree with the figures, and tell of no change that is only noise."""

import pytest

import sim
from tests.support import FIREFIGHT, MISPRICED, ROOT

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

DRAGOONS = "units.dragoons.models"


@pytest.mark.parametrize("study", [sim.compare, sim.sweep])
def test_losses_are_those_of_the_table(study):
    result = study(FIREFIGHT, {DRAGOONS: [14, 6]}, trials=500, jobs=1)
    many, few = result.summary["casualties.red"]
    assert f"Red loses {many - few:.1f} fewer models" in result._document.reasons[-1]


def test_variants_that_play_alike_get_no_reason():
    vary = {"units.dragoons.points": [100, 101]}
    assert not sim.compare(FIREFIGHT, vary, trials=200, jobs=1)._document.reasons
    assert not sim.sweep(FIREFIGHT, vary, trials=200, jobs=1)._document.reasons


def test_balance_gives_the_ends_of_its_search():
    (reason,) = sim.balance(FIREFIGHT, {DRAGOONS: "1..40"}, trials=200, jobs=1)._document.reasons
    assert " at 1 and " in reason
    assert reason.endswith(" at 40.")


def test_better_targets_cost_the_enemy_more_models():
    (reason,) = sim.tune(MISPRICED, side="blue", trials=300, jobs=1)._document.reasons
    assert reason.partition("Red loses ")[2].split()[1] == "more"


def test_advice_says_what_the_best_option_saves():
    (reason,) = sim.advise(ROOT / "examples" / "positions" / "custom.toml", trials=300, jobs=1)._document.reasons
    assert reason.startswith("In an average battle after option 1, rather than after option 2, Red loses ")
    assert "fewer models" in reason
