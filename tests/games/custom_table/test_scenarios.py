"""The built-in scenarios, and the example that a designer's workbook gives."""

import pytest

import sim
from sim.games.custom_table import GAME
from sim.loading.files import built_in
from tests.support import ROOT

ASHFALL = ROOT / "examples" / "ashfall" / "ashfall.toml"
UNREAD = '"Aura(+1 to hit)" (on Marshal); "Transport" (on Mule APC and War Rig); "Suppressive" (on a weapon of Drones)'

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")


def test_there_is_one_for_each_kind_of_activation():
    kinds = {sim.load(f"custom-table/{name}").spec.rules.activation for name in built_in(GAME)}
    assert kinds == {"alternate", "sides", "bag"}


@pytest.mark.parametrize("name", built_in(GAME))
def test_each_is_roughly_level_and_has_both_shooting_and_melee(name):
    result = sim.run(f"custom-table/{name}", trials=600, jobs=1).to_dict()
    assert 0.35 < result["score"] < 0.65
    assert all(result["counters"][key] > 1 for key in ("shots", "charges", "objectives_seized"))


def test_ashfall_plays_and_its_page_names_the_unread_keywords_once(tmp_path):
    with pytest.warns(sim.InputWarning) as caught:
        sim.run(ASHFALL, trials=32, jobs=1, out=tmp_path)
    assert [str(each.message).split("no effect: ")[1] for each in caught] == [UNREAD]
    assert (tmp_path / "report.html").read_text("utf-8").count("(on Mule APC and War Rig)") == 1
