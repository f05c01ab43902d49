"""A sheet that loads when it is read literally keeps that meaning. Other headings need the extended reading."""

import pytest

import sim
from tests.loading.rosters.support import CLEAN, OPR_HEADER, ROWS, TROOPERS, only_warning, table, workbook
from tests.support import refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

OWN_WORDS = "name,models,WS,kind,weapon,power,Cost,Max,Keywords\nline,10,4,foot,pike,1,3,2,Slow\n"


def extended(loaded, tmp_path, **roster):
    return sim.load(tmp_path / "mine.toml", set={"roster": {"file": str(loaded.roster.origin.source.file), **roster}})


def test_headings_stand_as_they_are_until_the_long_form_turns_them_on(load, tmp_path):
    loaded = load(OWN_WORDS)
    line = loaded.spec.units["line"]
    assert (line.points, line.limit, line.cost, line.max, line.keywords) == (None, None, 3, 2, "Slow")
    of_cost, of_others = loaded.roster.warnings
    assert of_cost.endswith('call it points, or write roster = { file = "units.csv" }')
    assert '"Max" (cell H1) as limit and "Keywords" (cell I1) as tags, write roster = { file =' in of_others
    line = extended(loaded, tmp_path).spec.units["line"]
    assert (line.points, line.limit, line.slow) == (3, 2, True)


@pytest.mark.parametrize(
    "edit", [("models", "Size"), ("name", "Unit Name"), ("Keywords", "tags"), ("Slow\n", "Slow\n,,,,bow,0,,,\n")]
)
def test_a_sheet_that_would_be_refused_gets_the_extended_reading(load, edit):
    assert load(OWN_WORDS.replace(*edit)).spec.units["line"].points == 3


def test_a_fault_that_neither_reading_mends_is_not_hidden_by_the_other_s(load):
    (said,) = refusal(load, OWN_WORDS.replace(",2,", ",many,").replace(",10,", ",0,")).splitlines()
    assert "cell B2: units.line.models: found 0" in said
    assert "cell B2: units.line.models: found 0" in refusal(load, OWN_WORDS.replace("Slow", "(").replace(",10,", ",0,"))


def test_further_tabs_wait_for_the_extended_reading(load, tmp_path):
    upgrades = table("Unit | Option | Gives | Cost\nline | Upgrade all | Brave | 5")
    loaded = load(workbook(("Units", ROWS), ("Upgrades", upgrades)), file="units.xlsx")
    assert 'not the rows of "Upgrades"; to have weapons and upgrades read, write roster =' in only_warning(loaded)
    assert list(extended(loaded, tmp_path).spec.units) == ["line", "horse", "line (Brave)"]


def test_a_heading_keeps_its_own_meaning_if_a_rule_reads_it_or_the_key_has_a_column(load, tmp_path):
    more = 'rules.defaults.unit.models = 5\nrules.morale = { die = 6, at_least = "unit.size" }'
    loaded = load("name,WS,kind,Size,Cost,Points\nline,4,foot,2,3,100", more=more)
    line = extended(loaded, tmp_path).spec.units["line"]
    assert (line.models, line.size, line.points, line.cost) == (5, 2, 100, 3)


def test_columns_from_set_join_a_rule_set_s(designed, tmp_path):
    designed([OPR_HEADER, TROOPERS])
    (other := tmp_path / "other.csv").write_text("Unit,Men,Qua,Def\nLevy,20,5+,6+")
    levy = sim.load(tmp_path / "mine.toml", set={"roster": other, "roster.columns.Men": "models"}).spec.units["Levy"]
    assert (levy.models, levy.quality) == (20, 5)


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ({"colums": {}}, 'roster.colums: unknown key; did you mean "columns"?'),
        ({"columns": ["W"]}, 'roster.columns: found ["W"], but it must be a table'),
        ({"columns": {"W": 3}}, "roster.columns.W: found 3, but it must be a key"),
        ({"weapons": "none.csv"}, 'roster.weapons: there is no file "none.csv"'),
    ],
)
def test_a_fault_of_the_long_form(load, tmp_path, roster, message):
    assert message in refusal(extended, load(CLEAN), tmp_path, **roster)


def test_two_headings_for_one_key_must_agree(designed):
    assert "cell H2: another cell of the row also gives points" in refusal(
        designed, [[*OPR_HEADER, "Pts"], [*TROOPERS, 9]]
    )


def test_without_any_models_the_error_says_how_to_give_a_default(load):
    sheet = "name,WS,kind\nline,4,foot\nhorse,3,horse"
    (said,) = refusal(load, sheet).splitlines()
    advice = said[said.index("rules.defaults") : said.index(" at the top")]
    assert load(sheet, more=advice).spec.units["horse"].models == 1


@pytest.mark.parametrize(
    ("heading", "cells", "values", "warnings"),
    [
        ("limit", ("0-2", "0\u20131"), (2, 1), 0),
        ("Max", ("1-3", "1+"), (3, None), 1),
        ("limit", ("any", "2"), (None, 2), 0),
        ("Cost", ("?", "TBD"), (None, None), 0),
        ("spread", ("D6+1", "2"), ("D6+1", 2), 0),
    ],
)
def test_limits_costs_and_dice(designed, heading, cells, values, warnings):
    loaded = designed(
        [
            ["Unit", "Size", "Quality", "Defense", "Weapon", heading],
            ["a", 1, 4, 4, "x", cells[0]],
            ["b", 1, 4, 4, "x", cells[1]],
        ]
    )
    key = {"Max": "limit", "Cost": "points"}.get(heading, heading)
    units = [loaded.data["units"][name] for name in "ab"]
    assert tuple((unit | unit["weapons"]["x"]).get(key) for unit in units) == values
    assert len(loaded.roster.warnings) == warnings


def test_a_variant_with_no_points_yet_does_not_take_its_base_s(designed):
    loaded = designed([[*OPR_HEADER, "Base"], TROOPERS, ["Elite", None, "3+", None, None, None, "?", "Troopers"]])
    assert loaded.spec.units["Elite"].points is None


def test_usual_headings_in_a_game_with_rules_of_its_own(tmp_path):
    (file := tmp_path / "units.csv").write_text(
        "Unit Name,Base,Size,Cost,Special Rules\nRangers,infantry,3,12,Overruns"
    )
    rangers = sim.load("memoir44", set={"roster": file}).spec.units["Rangers"]
    assert (rangers.models, rangers.points, rangers.overruns) == (3, 12, True)
