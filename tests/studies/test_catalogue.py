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
    text = {"units": {"__all__": {"tags": True, "weapons": {"__all__": {"tags"}}}}}  # a key replaces its keyword there
    assert sim.load(name, set=again).spec.model_dump(exclude=text) == sim.load(name).spec.model_dump(exclude=text)


def test_check_says_what_was_read():
    found = sim.check("custom/skirmish").to_dict()
    assert [(side["side"], side["units"], side["points"]) for side in found["sides"]] == [
        ("crown", 5, 410),
        ("rebels", 6, 530),
    ]


@pytest.mark.parametrize("name", BUILT_IN)
def test_list_prints_the_main_settings_and_keeps_them_all(name):
    short, whole, loaded = sim.list(name), sim.list(name, all=True), sim.load(name)
    tactics = loaded.spec.sides[loaded.sides[0]].tactics.model_dump(by_alias=True)
    for word in (*loaded.spec.units, "rules.turns", "NAME.player", *(f"tactics.{key}" for key in tactics), "--all"):
        assert word in str(short)
    assert len(str(short).splitlines()) <= 125
    assert short.to_dict() == whole.to_dict()
    paths, printed = list(short.settings["path"]), str(whole)
    assert paths == [row["path"] for row in whole.to_dict()["settings"]]
    assert all(path in printed for path in paths)


def test_a_prefix_lists_the_settings_below_it():
    paths = [path for path in sim.list("memoir44").settings["path"] if path.startswith("units.armor.")]
    listing = sim.list("memoir44", "units.armor")
    assert list(listing.settings["path"]) == paths != []
    assert all(path in str(listing) for path in paths)
    assert "special_forces" not in str(listing)
    assert list(sim.list("memoir44", "rules.turns").settings["value"]) == [200]
    assert 'units.armour; did you mean "armor"?' in refusal(sim.list, "memoir44", "units.armour.range")
    assert "rules.turns has no keys" in refusal(sim.list, "memoir44", "rules.turns.x")


def test_new_copies_a_file_whose_last_line_has_no_end(tmp_path):
    lines = ["format = 1", 'game = "fire-and-sword"', "units.pikemen.points = 5"]
    lines += ["sides.red.army.pikemen = 1", "sides.blue.army.pikemen = 1"]
    (tmp_path / "mine.toml").write_text("\n".join(lines))
    assert sim.load(sim.new(tmp_path / "mine.toml", tmp_path / "copy.toml")).spec.units["pikemen"].points == 5
