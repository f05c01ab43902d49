"""A player and a designer each get an answer in the browser. It is the command line's, byte for byte."""

import re

import openpyxl
import pytest
from playwright.sync_api import expect

import sim
from sim.web.drafts import Draft
from sim.web.workspace import Workspace
from tests.support import ROOT
from tests.web.support import PATIENCE, PHONE, Visitor, assert_repeats, fits_the_width, ready

pytestmark = pytest.mark.browser


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).click()
    page.get_by_role("option", name=option, exact=True).click()


def follow(page, link):
    with page.expect_navigation():
        page.get_by_role("link", name=link, exact=True).click()
    ready(page)


def start(page, button="Start"):
    page.get_by_role("button", name=button).click()
    ready(page, "/result")


def test_a_player_gets_odds_and_advice_on_a_position(browser, server, tmp_path):
    position = server.add("examples/positions/memoir44.toml")
    with Visitor(browser, server, PHONE) as player:
        page = player.open("/ask", scenario=position)
        follow(page, "What are the odds of this attack?")
        choose(page, "Target", "infantry")
        page.get_by_label("Range").fill("far")
        expect(page.get_by_role("alert")).to_contain_text('Range: found "far"')
        page.get_by_label("Range").fill("2")  # 2 dice, and 3 faces of 6 hit infantry
        expect(page.get_by_role("status")).to_contain_text("inflicts 1.00 damage")
        expect(page.get_by_role("row", name="2 25.00% 25.00%")).to_be_visible()
        page.wait_for_url(re.compile("range=2"))
        page.reload()
        expect(ready(page).get_by_role("status")).to_contain_text("inflicts 1.00 damage")
        page.get_by_role("combobox", name="Conditions").press_sequentially("forest")
        expect(page.get_by_role("option").first).to_contain_text("forest")
        page.keyboard.press("ArrowDown")
        expect(page.get_by_role("option").first).to_have_class(re.compile("focused"))
        page.keyboard.press("Enter")  # a forest takes 1 die away
        expect(page.get_by_role("status")).to_contain_text("inflicts 0.50 damage")
        page.keyboard.press("Escape")
        assert fits_the_width(page)
        start(page, "Keep as a result")
        assert_repeats(page, server, tmp_path / "odds")

        follow(page, "Ask")
        follow(page, "What should I do here?")
        page.get_by_text("More options").click()
        page.get_by_label("Battles for each option").fill("200")
        expect(page.get_by_role("status")).to_have_text(re.compile("It will take .*second"), timeout=PATIENCE)
        start(page)
        assert_repeats(page, server, tmp_path / "advice")
        expect(page.frame_locator("iframe").locator(".answer")).to_have_text("The Axis to move in turn 7.")


@pytest.mark.filterwarnings("ignore::sim.InputWarning")
def test_a_designer_goes_from_a_workbook_to_a_sheet_of_prices(visitor, server, tmp_path):
    page = visitor.open("/")
    page.locator("input[type=file]").set_input_files(ROOT / "examples" / "ashfall" / "ashfall.xlsx")
    ready(page, "/sheet").get_by_role("button", name="Create the scenario").click()
    follow(ready(page, "/edit"), "Ask")
    follow(page, "What should units cost?")
    page.get_by_label("Round prices to").fill("5")
    page.get_by_text("More options").click()
    page.get_by_role("switch", name="Skip the duels").click()
    page.get_by_label("Battles").fill("2,000")
    start(page)
    repeated = assert_repeats(page, server, tmp_path / "copy")

    with page.expect_download() as download:
        page.get_by_role("link", name="Download the priced sheet").click()
    download.value.save_as(sheet := tmp_path / download.value.suggested_filename)
    assert sheet.read_bytes() == (repeated / "ashfall-priced.xlsx").read_bytes()
    prices = {row[0]: row[-1] for row in openpyxl.load_workbook(sheet).worksheets[0].iter_rows(values_only=True)}
    assert all(prices[unit] % 5 == 0 for unit in ("Troopers", "Bulwark Tank", "Husks"))
    assert prices["Bulwark Tank"] > prices["Troopers"] > 0

    follow(page, "Edit")
    page.get_by_role("button", name="Use new prices").click()
    page.get_by_role("button", name="Use them").click()
    expect(page.get_by_text("This scenario overrides")).to_be_visible()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("All is saved.")).to_be_visible()
    units = sim.load(server.folder / "ashfall.toml").spec.units
    assert all(unit.points == prices[name] for name, unit in units.items() if not unit.base)


def test_questions_wait_for_a_saved_scenario_with_no_mistakes(visitor, server):
    name = server.add("examples/firefight.toml")
    Draft(Workspace(server.folder), name).set(("units", "dragoons", "models"), 3)
    page = visitor.open("/ask", scenario=name, question="odds", target="dragoons")
    expect(page.get_by_role("status")).to_contain_text("of its 12 models")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("of its 3 models")
    expect(page.get_by_text("changes that are not saved")).to_be_hidden()

    (server.folder / name).write_text((server.folder / name).read_text().replace("models = 3", "models = 0"))
    expect(page.get_by_role("alert")).to_contain_text("models: found 0")
    expect(page.get_by_role("link", name="Mend the scenario")).to_be_visible()
