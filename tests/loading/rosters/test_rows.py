"""Rows that are skipped though they look like units, and rows that are read though they are hidden."""

import pytest

from tests.loading.rosters.support import CLEAN, ROWS, UNITS, only_warning, workbook

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")


def test_a_skipped_row_that_holds_a_profile(load):
    commando = "#1 Commando,150,5,3,foot,rifle,24,1\n"
    loaded = load(CLEAN + "# from the rulebook, second edition\n" + commando)
    assert loaded.data["units"] == UNITS
    assert only_warning(loaded).count("(row") == 1
    assert '"#1 Commando" (row 5)' in only_warning(loaded)
    assert load(CLEAN + commando, unit="#1 Commando").spec.units["#1 Commando"].points == 150
    assert '"scouts" (row 1)' in only_warning(load("scouts,50,5,4,foot,bow,18,0\n" + CLEAN))


def test_hidden_rows_and_unread_tabs_are_named(load):
    def hide(tab):
        tab.row_dimensions[3].hidden = True

    loaded = load(workbook(("units", ROWS), edit=hide), file="units.xlsx")
    assert loaded.data["units"] == UNITS
    assert 'a hidden row is read like any other: "horse" (row 3)' in only_warning(loaded)
    assert 'not the rows of "old"' in only_warning(load(workbook(("old", ROWS), ("units", ROWS)), file="units.xlsx"))
