"""What the grid of units shows, and what its changes write. No browser is needed."""

import shutil
import tomllib

import pytest

import sim
from sim import games
from sim.loading.files import Source
from sim.loading.inspection import Inspection
from sim.loading.scenario import load_source
from sim.web.edit.units import changes, prices
from sim.web.edit.units.grid import Content
from sim.web.edit.units.origins import Origins
from sim.web.edit.units.tables import tables_of
from tests.support import ROOT, refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")

TROOPERS, PLASMA = ("units", "Troopers"), ("units", "Troopers (Plasma Gun)")


class Edited:
    def __init__(self, file):
        self.file = file

    @property
    def text(self):
        return self.file.read_text("utf-8")

    @property
    def origins(self):
        return Origins(Inspection.of_data(Source(self.file.name, self.file), tomllib.loads(self.text)))

    @property
    def spec(self):
        """By the ordinary loader."""
        return load_source(Source(self.file.name, self.file)).spec

    def apply(self, change, *arguments):
        self.file.write_text(change(self.text, self.origins, *arguments), "utf-8")


@pytest.fixture
def ashfall(tmp_path):
    shutil.copytree(ROOT / "examples/ashfall", tmp_path, dirs_exist_ok=True)
    return Edited(tmp_path / "on-a-line.toml")


@pytest.mark.parametrize("game", games.BUILT_IN)
def test_in_every_game_a_cell_reads_back_as_its_value_and_a_row_can_be_copied_and_removed(tmp_path, game):
    edited = Edited(sim.new(game, tmp_path / "mine.toml"))
    before, origins = edited.spec, edited.origins
    for table in tables_of(origins.inspection):
        content = Content(table, origins, everything=True)
        for row_id, row in content.paths.items():
            for field, column in content.columns.items():
                if text := content.rows[row_id][field]:
                    path = (*row, *column)
                    assert changes.from_text(text, path, origins) in (origins.value(path), origins.written(path)), path
        original = next(iter(content.paths.values()))
        edited.apply(changes.with_copy, original, copy := (*original[:-1], "A copy"))
        rows = edited.spec.model_dump()
        for key in original[:-1]:
            rows = rows[key]
        assert rows["A copy"] == rows[original[-1]]
        edited.apply(changes.without_row, copy)
        assert edited.spec == before


def test_a_value_of_the_sheet_is_changed_in_the_scenario_and_there_are_two_ways_back(ashfall):
    text, path = ashfall.text, (*TROOPERS, "points")
    for typed in ("", "100"):
        ashfall.apply(changes.with_typed, path, "82,5")
        assert [ashfall.spec.units[row[1]].points for row in (TROOPERS, PLASMA)] == [82.5, 92.5]
        assert ashfall.origins.mark(path) == "changed"
        assert ashfall.origins.beneath(path) == (100, "ashfall.xlsx, cell Units!K5")
        ashfall.apply(changes.with_typed, path, typed)
        assert ashfall.text.strip() == text.strip()
    assert "cannot be emptied" in refusal(ashfall.apply, changes.with_typed, path, "")
    assert "1,250" in refusal(ashfall.apply, changes.with_typed, path, "1,250")


def test_each_value_says_where_it_comes_from(ashfall):
    story = ashfall.origins.story
    assert story((*TROOPERS, "quality")) == "From ashfall.xlsx, cell Units!E5."
    assert story((*PLASMA, "quality")) == "From its base, Troopers."
    assert story((*PLASMA, "points")) == "It is that of Troopers, plus 10."
    assert story(("units", "Veterans", "relentless")) == "From a keyword."
    assert story((*TROOPERS, "furious")) == "Not given, so it is the default."


def test_keywords_and_weapons_are_changed_as_a_sheet_writes_them(ashfall):
    ashfall.apply(changes.with_typed, ("units", "Veterans", "tags"), "")
    ashfall.apply(changes.with_typed, (*TROOPERS, "quality"), "3+")
    ashfall.apply(changes.with_typed, (*TROOPERS, "weapons", "Rifle", "tags"), "AP(2), Rending")
    ashfall.apply(changes.with_typed, (*PLASMA, "weapons", "Rifle", "range"), '30"')
    ashfall.apply(changes.without_row, (*TROOPERS, "weapons", "Bayonet"))
    units = ashfall.spec.units
    assert (units["Veterans"].relentless, units["Troopers"].quality) == (False, 3)
    assert [
        (units[row[1]].weapons["Rifle"].ap, units[row[1]].weapons["Rifle"].range) for row in (TROOPERS, PLASMA)
    ] == [(2, 24), (2, 30)]
    assert units["Troopers"].weapons["Bayonet"].count == 0


def test_a_bad_value_is_kept_and_marked_at_its_cell(ashfall):
    ashfall.apply(changes.with_typed, (*TROOPERS, "models"), "lots")
    origins = ashfall.origins
    assert (origins.value((*TROOPERS, "models")), origins.mark((*TROOPERS, "models"))) == ("lots", "mistake")
    assert not origins.inspection.bad_cells


def test_a_copy_of_each_upgrade_plays_as_the_upgrade_does(ashfall):
    origins, text = ashfall.origins, ashfall.text
    for name in (upgrades := origins.loaded.roster.upgrades):
        text = changes.with_copy(text, origins, ("units", name), ("units", f"{name} 2"))
    ashfall.file.write_text(text, "utf-8")
    units = {name: unit.model_dump(exclude={"base"}) for name, unit in ashfall.spec.units.items()}
    assert [units[f"{name} 2"] for name in upgrades] == [units[name] for name in upgrades]
    assert "is taken" in refusal(changes.with_copy, text, origins, TROOPERS, ("units", "mule-apc"))


def test_a_unit_of_the_sheet_is_left_out_of_every_army(ashfall):
    ashfall.apply(changes.without_row, TROOPERS)
    assert ashfall.spec.units["Troopers"].limit == 0
    assert "Troopers" not in ashfall.spec.armies["concord"]
    assert changes.is_left_out(ashfall.origins, TROOPERS)


def test_a_unit_that_is_needed_stays(tmp_path):
    edited = Edited(sim.new("custom/firefight", tmp_path / "mine.toml"))
    assert "is all that red has" in refusal(edited.apply, changes.without_row, ("units", "musketeers"))
    edited.apply(changes.with_copy, ("units", "dragoons"), ("units", "hussars"))
    edited.apply(changes.with_typed, ("units", "dragoons", "base"), "Hussars")
    assert "is the base of dragoons" in refusal(edited.apply, changes.without_row, ("units", "hussars"))


def test_a_sheet_that_has_priority_gives_it_up_with_no_other_change(tmp_path):
    edited = Edited(sim.new("custom/firefight", tmp_path / "mine.toml"))
    (tmp_path / "units.csv").write_text("name,points,models\nmusketeers,99,7\n")
    edited.file.write_text(f'roster = "units.csv"\n{edited.text}', "utf-8")
    before, path = edited.spec, ("units", "musketeers", "points")
    assert edited.origins.prefers_sheet(path)
    assert edited.origins.story(path) == "From units.csv, cell B2."
    edited.apply(changes.without_sheets_priority, str(edited.file))
    assert edited.spec == before
    edited.apply(changes.with_typed, path, "5")
    assert (edited.spec.units["musketeers"].points, edited.spec.units["musketeers"].models) == (5, 7)


def test_a_stat_keeps_the_word_that_the_file_has_for_it(ashfall):
    ashfall.file.write_text(f"{ashfall.text}\n[units.Troopers]\nTough = 2 # testing\n", "utf-8")
    ashfall.apply(changes.with_typed, (*TROOPERS, "wounds"), "3")
    assert "Tough = 3 # testing" in ashfall.text


def test_new_prices_hold_for_upgrades_too_and_can_be_taken_back(ashfall):
    text, before = ashfall.text, {name: unit.points for name, unit in ashfall.spec.units.items()}
    new = before | {"Troopers": 85.0, "Veterans (Carapace)": 122.5}
    ashfall.apply(prices.with_prices, new)
    assert {name: unit.points for name, unit in ashfall.spec.units.items()} == new
    assert "Marshal" not in tomllib.loads(ashfall.text)["units"]
    ashfall.apply(changes.without_overrides)
    assert {name: unit.points for name, unit in ashfall.spec.units.items()} == before
    assert tomllib.loads(ashfall.text) == tomllib.loads(text)
