"""What can be shown of a scenario that has mistakes."""

import tomllib

from sim.loading.files import Source
from sim.loading.inspection import Inspection
from sim.loading.rosters.key_editing import with_column

SIDES = 'roster = "units.csv" # mine\nsides.red.army = { Guards = 1 }\nsides.blue.army = { Guards = 1 }\n'
ONE_PAGE = f'format = 1\ngame = "custom"\ninclude = ["one-page-rules"]\n{SIDES}'
NAPOLEON = f'format = 1\ngame = "napoleon"\n{SIDES}'


def inspected(folder, sheet, text=ONE_PAGE):
    (folder / "units.csv").write_text(sheet, "utf-8")
    return Inspection.of_data(Source("mine.toml", folder / "mine.toml"), tomllib.loads(text))


def by_name(cells):
    return {str(at): text for at, text in cells.items()}


def test_cells_that_cannot_be_read_are_given_with_their_places(tmp_path):
    found = inspected(tmp_path, "Unit,Size,Q,D,Weapons\nGuards,5,4+,#REF!,Axe (A1)\nMob,6-8,5+,5+,Club (A1\n")
    assert by_name(found.bad_cells).keys() == {"D2", "B3", "E3"}
    assert "must be one number" in by_name(found.bad_cells)["B3"]
    assert found.sheets[0].rows[2][1] == "6-8"


def test_every_value_that_the_game_refuses_is_at_its_cell_even_beyond_the_messages_limit(tmp_path):
    rows = "".join(f"Mob {number},0,4+,4+,Club (A1)\n" for number in range(60))
    found = inspected(tmp_path, f"Unit,Size,Q,D,Weapons\nGuards,5,4+,4+,Axe (A1)\n{rows}")
    assert by_name(found.bad_cells).keys() == {f"B{row}" for row in range(3, 63)}
    assert len(found.expanded["units"]) == 61


def test_a_missing_value_is_at_its_empty_cell(tmp_path):
    found = inspected(tmp_path, "Unit,Size,Q,D,Weapons\nGuards,,4+,4+,Axe (A1)\nMob,5,4+,4+,Axe (A1)\n")
    assert by_name(found.bad_cells) == {"B2": "models is missing (models in the unit)"}


def test_an_unknown_heading_is_matched_or_skipped_and_the_comment_stays(tmp_path):
    sheet = "Name,Base,Men,Coat\nGuards,line_infantry,12,red\n"
    found = inspected(tmp_path, sheet, NAPOLEON)
    assert by_name(found.unknown_headings) == {"C1": "Men", "D1": "Coat"}
    assert not found.spec
    assert not found.bad_cells
    text = with_column(with_column(NAPOLEON, "Men", "models"), "Coat", "")
    found = inspected(tmp_path, sheet, text)
    assert found.spec.units["Guards"].models == 12
    assert found.own_columns == {"Men": "models", "Coat": ""}
    assert not found.unknown_headings
    assert "# mine" in text
