import pytest

import sim
from sim.errors import shown
from tests.support import BOARDING, refusal

BUILT_IN = list(sim.list().scenarios["scenario"])


@pytest.mark.parametrize("name", [*BUILT_IN, BOARDING])
def test_a_new_file_is_the_same_scenario_with_comments(name, tmp_path):
    file = sim.new(name, tmp_path / "deep" / "mine.toml")
    assert sim.load(file).spec == sim.load(name).spec
    assert "rules.start_turn" in file.read_text("utf-8")


def test_new_overwrites_nothing(tmp_path):
    (tmp_path / "mine.toml").write_text("precious")
    assert "already exists" in refusal(sim.new, "custom", tmp_path / "mine.toml")
    assert (tmp_path / "mine.toml").read_text() == "precious"


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_listed_path_has_a_meaning_and_can_be_set(name):
    settings = sim.list(name).to_dict()["settings"]
    assert [row["path"] for row in settings if not row["meaning"]] == []
    again = [f"{row['path']}={shown(row['value'])}" for row in settings if row["value"] is not None]
    assert sim.load(name, set=again).spec == sim.load(name).spec


def test_check_says_what_was_read():
    found = sim.check("custom/skirmish").to_dict()
    assert [(side["side"], side["units"], side["points"]) for side in found["sides"]] == [
        ("crown", 5, 410),
        ("rebels", 6, 530),
    ]
