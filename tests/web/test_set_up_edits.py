"""What edits of the set-up make of a scenario's text. Each result is read back as a file."""

import math
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

import sim
from sim.games.memoir44.rules.hexes import POSITIONS, neighbours
from sim.loading.files import locate
from sim.loading.key_paths import type_at
from sim.loading.toml_editing import differences
from sim.loading.toml_text import comments_in
from sim.shapes import Label, Picture, Polygon, rectangle
from sim.web.edit.set_up.edits import SetUp, Unit
from sim.web.edit.set_up.svg import SetUpSvg, still
from tests.support import refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

# For each game a scenario, and a unit that has open ground before it.
SCENARIOS = {
    "memoir44/landing": "allies.infantry_1",
    "custom-table/crossroads": "garrison.armoured_car_1",
    "fire-and-sword/caracole": "horse.reiters_1",
    "flames-of-war/fighting-withdrawal": "attacker.us_57mm_1",
    "napoleon/meeting": "french.grenadiers_1",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class File:
    def __init__(self, scenario):
        shutil.copytree(locate(scenario).file.parent, ".", dirs_exist_ok=True)
        self.write(locate(scenario).file.read_text())

    def write(self, text):
        Path("mine.toml").write_text(text)
        self.text, self.picture = text, SetUpSvg.of(sim.load("mine.toml"))
        self.set_up, self.spec = self.picture.set_up, self.picture.set_up.scenario.spec

    def edit(self, edit, *arguments):
        """A unit is given by its key."""
        self.write(edit(self.set_up, self.text, *(self.set_up.units.get(str(each), each) for each in arguments)))
        return self.spec.model_dump(mode="json")

    def refusal(self, edit, key, *arguments):
        message = refusal(self.edit, edit, key, *arguments)
        return self.set_up.in_words(sim.InputError(message), self.set_up.units.get(key))

    def centres(self):
        return {key: unit.piece.centre for key, unit in self.set_up.units.items() if unit.piece}


@pytest.mark.parametrize(("scenario", "key"), SCENARIOS.items())
def test_a_first_move_is_sim_new_placed_with_one_position_changed(scenario, key):
    file = File(scenario)
    comments, shown = comments_in(file.text), file.centres()
    placed = sim.load(sim.new(scenario, "placed.toml", placed=True)).spec.model_dump(mode="json")
    side, unit = key.split(".")
    ((path, new),) = differences(placed, file.edit(SetUp.dragged, key, (0, -3.5)))
    assert path == ("sides", side, "units", unit, "position")
    first, second = placed["sides"][side]["units"][unit]["position"]
    assert new == pytest.approx([first - 2, second] if "memoir" in scenario else [first, second + 3.5], abs=0.051)
    assert set(comments) <= set(comments_in(file.text))
    assert [each for each, centre in file.centres().items() if math.dist(centre, shown[each]) > 0.01] == [key]
    for each in file.set_up.units.values():  # each piece is drawn where its own unit is said to be
        if each.piece:
            point = file.set_up.view.coordinates.point_of(file.set_up.value(each, "position"))
            assert math.dist(point, each.piece.centre) < 0.5, each.key


@pytest.mark.parametrize("scenario", ["custom-table/crossroads", "napoleon/meeting", "flames-of-war/mirror"])
def test_the_way_back_to_automatic_deployment(scenario):
    file = File(scenario)
    original = file.spec.model_dump(mode="json")
    file.edit(SetUp.all_placed)
    assert not file.set_up.is_automatic
    file.edit(SetUp.deploying_itself, file.spec.side_names[0])
    assert file.edit(SetUp.deploying_itself, file.spec.side_names[1]) == original
    assert "Each unit stands" not in file.text


@pytest.mark.parametrize(("scenario", "key"), SCENARIOS.items())
def test_a_unit_is_added_given_losses_and_removed(scenario, key):
    file = File(scenario)
    original, new = (
        file.spec.model_dump(mode="json"),
        file.set_up.new_unit(key.split(".")[0], file.set_up.units[key].type),
    )
    file.edit(SetUp.with_unit, new)
    file.edit(SetUp.with_value, new.key, "models_left", 1)
    assert file.set_up.units[new.key].piece.strength == 1
    assert file.edit(SetUp.without, new.key) == original


def test_hexes():
    hexes = File("memoir44/landing").set_up.view.coordinates
    for at in POSITIONS:
        x, y = hexes.point_of(at)
        assert {tuple(hexes.position_at((x + dx, y + dy))) for dx in (-0.9, 0.9) for dy in (-0.5, 0.5)} == {at}
        if at[0] and at[1] < 24:
            assert tuple(above := hexes.beside(at, 0, -1)) in [beside for _, beside in neighbours(at)]
            assert (above[0], hexes.beside(above, 0, 1)) == (at[0] - 1, list(at))


def test_a_refusal_gives_the_games_reason_with_the_units_names():
    file = File("napoleon/firefight")
    reason = file.refusal(SetUp.put_at, "austrian.line", file.centres()["french.line"])
    assert reason == "the unit, which is 15 by 3, overlaps french line"


def test_the_second_side_turns_from_facing_down():
    file = File("napoleon/firefight")
    assert file.edit(SetUp.turned, "austrian.line", -15)["sides"]["austrian"]["units"]["line"]["facing"] == 165


def test_a_general_staff_moves_by_a_key_of_its_side():
    file = File("napoleon/meeting")
    staff = next(unit for unit in file.set_up.units.values() if unit.side_key and unit.side == "french")
    assert file.edit(SetUp.put_at, staff.key, (10, 70))["sides"]["french"]["command_position"] == [10, 10]


def test_a_platoon_goes_into_reserve_and_comes_back():
    file = File("flames-of-war/no-mans-land")
    file.edit(SetUp.all_placed)
    key = next(key for key, unit in file.set_up.units.items() if file.set_up.value(unit, "starts") == "reserve")
    assert "not on the field" in file.refusal(SetUp.stepped, key, 1, 0)
    file.edit(SetUp.with_value, key, "starts", "table")
    file.edit(SetUp.put_at, key, (30, 10))
    assert math.dist(file.centres()[key], (30, 10)) < 0.5
    file.edit(SetUp.with_value, key, "position", None)
    file.edit(SetUp.with_value, key, "starts", "reserve")
    assert key not in file.centres()


def test_keeping_one_layout_keeps_the_terrain_that_is_shown():
    file = File("custom-table/crossroads")
    ground, layouts = file.set_up.view.scene.ground, file.set_up.layouts
    file.edit(SetUp.with_one_layout)
    assert (layouts, file.set_up.layouts, file.set_up.view.scene.ground) == (32, 1, ground)


@pytest.mark.parametrize("scenario", ["napoleon/meeting", "memoir44/landing"])
def test_sides_that_come_from_an_included_file(scenario):
    file, key = File(scenario), SCENARIOS[scenario]
    before, game = file.centres(), scenario.split("/")[0]
    file.write(f'format = 1\ngame = "{game}"\ninclude = ["{scenario.split("/")[1]}.toml"]\n')
    file.edit(SetUp.dragged, key, (0, -3.5))
    assert [each for each, centre in file.centres().items() if math.dist(centre, before[each]) > 0.01] == [key]
    if game == "memoir44":
        assert "a file that this one includes" in file.refusal(SetUp.without, key)


def test_names_stay_text_in_the_picture():
    file, name = File("napoleon/firefight"), '<img src=x onerror="alert(1)">'
    file.edit(SetUp.with_unit, Unit("french", name, file.set_up.units["french.line"].type, None))
    picture = ElementTree.fromstring(file.picture.text(None))
    assert {element.tag for element in picture} == {"path", "text"}
    assert any(element.text.startswith(name) for element in picture.iter("text"))


def test_a_game_with_no_field_to_edit_may_still_have_a_picture():
    assert SetUpSvg.of(sim.load("custom")) is None
    picture = Picture(4, 2, (Polygon(rectangle(0, 0, 4, 2), "#00ff00"), Label((1, 1), "<b>", 0.5)))
    ground, name = ElementTree.fromstring(still(picture))
    assert (ground.get("d"), ground.get("fill"), name.text) == ("M0,0 4,0 4,2 0,2Z", "#00ff00", "<b>")


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_keys_of_a_game_in_progress_are_set_and_taken_out(scenario):
    file = File(scenario)
    original, second = file.set_up.scenario.data, file.set_up.scenario.sides[1]
    paths = [tuple(key.replace("*", second).split(".")) for key in file.set_up.view.progress_keys]
    assert all(type_at(type(file.spec), path) for path in paths)
    values = {("rules", "start_turn"): 2, ("rules", "to_move"): second}
    assert set(values) <= set(paths)
    for path, value in values.items():
        file.write(file.set_up.with_setting(file.text, path, value))
    assert (file.spec.rules.start_turn, file.spec.rules.to_move) == (2, second)
    assert "start_turn" in refusal(file.set_up.with_setting, file.text, ("rules", "start_turn"), 0)
    for path in reversed(values):
        file.write(file.set_up.with_setting(file.text, path, None))
    assert file.set_up.scenario.data.get("rules", {}) == original.get("rules", {})
