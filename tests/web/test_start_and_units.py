"""The first page and the grid of units, in a browser."""

import re
import tomllib

import pytest
from playwright.sync_api import expect

import sim
from tests.support import ROOT
from tests.web.support import PHONE, fits_the_width, ready

pytestmark = [pytest.mark.browser, pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")]

ASHFALL = ROOT / "examples/ashfall/ashfall.xlsx"
MARKUP = "<img src=x onerror=alert(1)>"


def drop(page, files):
    payloads = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()]
    page.locator("input[type=file]").set_input_files(payloads)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def cell(page, row, heading):
    column = page.get_by_role("columnheader", name=heading, exact=True).first.get_attribute("col-id")
    return page.locator(f"[row-id='{row}'] [col-id={column}]")


def type_into(page, place, text):
    place.click()
    page.keyboard.press("Enter")
    page.locator(".ag-cell-inline-editing input").fill(text)
    page.keyboard.press("Enter")


def choose(page, label, option):
    page.get_by_label(label).fill(option)
    page.get_by_role("option", name=option, exact=True).click()


def test_a_designer_goes_from_a_workbook_to_a_scenario_and_edits_its_units(server, visitor):
    page = visitor.open("/")
    expect(page.get_by_text("Drop in your own units")).to_be_visible()
    with page.expect_file_chooser() as chooser:
        button(page, "Choose files").press("Enter")
    chooser.value.set_files(ASHFALL)
    expect(ready(page, "/sheet").get_by_text("One Page Rules, 3.5 (fits best)")).to_be_visible()
    page.get_by_role("radio", name="On a table").click()
    button(page, "Create the scenario").click()

    points = cell(ready(page, "/edit"), "units.Troopers", "Points")
    type_into(page, points, "dear")
    expect(points).to_have_class(re.compile("mark-mistake"))
    type_into(page, points, "110")
    expect(page.get_by_text("It is 100 in ashfall.xlsx, cell Units!K5.")).to_be_visible()
    expect(points).to_have_class(re.compile("mark-changed"))
    type_into(page, models := cell(page, "units.Veterans", "Models"), "7")
    expect(page.get_by_text("It is 5 in ashfall.xlsx")).to_be_visible()
    page.keyboard.press("Tab")
    expect(button(page, "Undo this change")).to_be_focused()
    page.keyboard.press("Enter")
    expect(models).to_have_text("5")

    button(page, "Add a unit").click()
    page.get_by_label("Name", exact=True).fill(MARKUP)
    button(page, "Add").click()
    expect(page.get_by_role("gridcell", name=MARKUP)).to_be_focused()
    page.get_by_label("Find").fill("Hounds")
    page.get_by_role("gridcell", name="Hounds").click()
    expect(page.get_by_text("From ashfall.xlsx.")).to_be_visible()
    button(page, "Remove").click()
    button(page, "Leave it out").click()
    expect(button(page, "Bring it back")).to_be_visible()
    button(page, "Save").click()
    expect(page.get_by_text("All is saved.")).to_be_visible()

    scenario = sim.load(server.folder / "ashfall.toml")
    units = scenario.spec.units
    assert (scenario.game, units["Troopers"].points, units["Hounds"].limit) == ("custom-table", 110, 0)
    assert units[MARKUP] == units["Veterans"]
    assert (server.folder / "ashfall.xlsx").read_bytes() == ASHFALL.read_bytes()


def test_on_a_phone_a_sheet_shows_its_mistakes_and_is_read_again_when_they_are_mended(server, visitor):
    sheet = f"Unit,Size,Q,D,Weapons,Body\n{MARKUP},5,4+,4+,Axe (A1),50\nMob,6-8,5+,5+,Club (A1),50\n"
    scenario = 'format = 1\ngame = "custom"\ninclude = ["one-page-rules"]\nroster = "mob.csv" # kept\n'
    scenario += "sides.red.army.Mob = 1\nsides.blue.army.Mob = 1\n"
    visitor.page.set_viewport_size(PHONE)
    page = visitor.open("/")
    drop(page, {"mob.toml": scenario.encode(), "mob.pdf": b"x"})
    expect(page.get_by_text("mob.pdf was not added")).to_be_visible()
    expect(page.get_by_text("mob.toml was added, but it needs mob.csv")).to_be_visible()
    drop(page, {"mob.csv": sheet.encode()})
    expect(page.get_by_text("Added mob.csv.")).to_be_visible()
    expect(page.get_by_role("alert").filter(has_text=re.compile("mob.pdf|it needs"))).to_have_count(0)
    assert fits_the_width(page)
    page.get_by_role("link", name="Edit: mob.toml").click()

    expect(ready(page, "/edit").locator(".ag-cell.mark-mistake")).to_contain_text(
        re.compile("6-8.*must be one number", re.DOTALL)
    )
    assert fits_the_width(page)
    choose(page, "Column Body", "Points")
    expect(page.get_by_text("kept as a draft")).to_be_visible()
    (server.folder / "mob.csv").write_text(sheet.replace("6-8", "6"))
    expect(page.get_by_text("A new version of mob.csv has been read.")).to_be_visible()
    expect(cell(page, "units.Mob", "Points")).to_have_text("50")
    assert fits_the_width(page)

    drop(page, {"mob.csv": sheet.replace("6-8", "8").replace("50", "70").encode()})
    button(page, "Replace").click()
    expect(cell(page, "units.Mob", "Points")).to_have_text("70")
    assert not page.get_by_text("in another tab or program").count()
    button(page, "Save").click()
    expect(page.get_by_text("All is saved.")).to_be_visible()
    text = (server.folder / "mob.toml").read_text()
    assert tomllib.loads(text)["roster"] == {"file": "mob.csv", "columns": {"Body": "points"}}
    assert "# kept" in text


def test_a_player_is_one_click_from_asking_about_a_built_in_game(server, visitor):
    page = visitor.open("/")
    button(page.get_by_role("group", name="Napoleon"), "Ask").click()
    ready(page, "/ask")
    (copy,) = server.folder.glob("napoleon-*.toml")
    assert sim.load(copy).spec == sim.load("napoleon").spec
