"""The forms for settings and armies, in a real browser."""

import os
import tomllib

import pytest
from playwright.sync_api import expect

import sim
from sim import games
from sim.loading.files import locate
from sim.loading.key_paths import type_at
from sim.web.edit.settings import editable_settings
from sim.web.fields import as_text, from_text
from tests.support import ROOT
from tests.web.support import PHONE, Server, Visitor, fits_the_width

MARKUP = "<img src=x onerror=alert(1)> {{ 1 + 1 }}"
PLUG_IN = ROOT / "tests" / "first-release-game"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """With a game from outside installed."""
    (record := tmp_path_factory.mktemp("site") / "volley-1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: volley\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[wargame_sim.games]\nvolley = volley:GAME\n")
    paths = os.pathsep.join(map(str, [ROOT, PLUG_IN, record.parent]))
    with Server(tmp_path_factory.mktemp("served"), env=os.environ | {"PYTHONPATH": paths}) as running:
        yield running


def enter(field, text):
    field.fill(text)
    field.press("Enter")


def save(page):
    expect(page.get_by_text("kept as a draft")).to_be_visible()
    page.get_by_role("button", name="Save", exact=True).press("Enter")
    expect(page.get_by_text("All is saved.")).to_be_visible()


@pytest.mark.parametrize("game", games.BUILT_IN)
def test_what_a_field_shows_reads_back_as_the_same_value(game):
    scenario = sim.load(game)
    for path, value, _ in editable_settings(scenario):
        kind = type_at(type(scenario.spec), path)
        assert from_text(as_text(value, kind), kind) == (None if value == "" else value), path


@pytest.mark.browser
def test_settings_and_armies_by_keyboard_on_a_phone(browser, server):
    name = server.add(locate("custom").file)
    before = (server.folder / name).read_text()
    with Visitor(browser, server, PHONE) as visitor:
        page = visitor.open("/edit", scenario=name, section="Settings")
        expect(page.get_by_text("The last turn of a battle")).to_be_visible()
        enter(turns := page.get_by_label("Turns", exact=True), "six")
        expect(turns).to_have_accessible_description(
            'found "six", but it must be a whole number The last turn of a battle'
        )
        page = visitor.open("/edit", scenario=name, section="Settings")
        expect(turns).to_have_value("six")
        enter(turns, "11")
        expect(page.get_by_text('found "six"')).to_have_count(0)
        enter(page.get_by_label("Name", exact=True), MARKUP)
        page.get_by_label("Find a setting").fill("crown stance")
        page.get_by_role("combobox", name="Crown: Tactics: Stance").press("Enter")
        expect(page.get_by_role("option", name="advance")).to_be_visible()
        for key in ("ArrowDown", "Enter"):
            page.keyboard.press(key)
        expect(page.get_by_role("listbox")).to_have_count(0)
        assert fits_the_width(page)

        page = visitor.open("/edit", scenario=name, section="Armies")
        army = sim.load("custom").spec.sides["crown"].army
        unit, total = next(iter(army)), int(sim.check("custom").sides["points"][0])
        expect(page.get_by_text(f"{total:,} points in {sum(army.values())} units").first).to_be_visible()
        page.get_by_label(f"{unit} in crown").press("ArrowUp")
        more = total + int(sim.load("custom").spec.units[unit].points)
        expect(page.get_by_text(f"{more:,} points in {sum(army.values()) + 1} units")).to_be_visible()
        assert fits_the_width(page)
        assert (server.folder / name).read_text() == before
        save(page)

    changes = {"rules.turns": 11, "name": MARKUP, "sides.crown.tactics.stance": "advance"}
    saved, expected = sim.load(server.folder / name).spec, sim.load("custom", set=changes).spec
    assert (saved.name, saved.rules) == (expected.name, expected.rules)
    assert saved.sides["crown"].tactics == expected.sides["crown"].tactics
    assert saved.sides["crown"].army == army | {unit: army[unit] + 1}
    assert (server.folder / name).read_text().count("#") == before.count("#") > 0


@pytest.mark.browser
def test_two_tabs_and_an_editor_lose_nothing(visitor, server):
    file = server.folder / server.add("examples/firefight.toml")
    first = visitor.open("/edit", scenario=file.name, section="Settings")
    second = visitor.second_tab("/edit", scenario=file.name, section="Settings")
    enter(first.get_by_label("Turns", exact=True), "11")
    expect(second.get_by_text("changed in another tab or program")).to_be_visible()
    expect(second.get_by_label("Turns", exact=True)).to_have_value("11")
    enter(second.get_by_label("Distance", exact=True), "3")
    expect(first.get_by_label("Distance", exact=True)).to_have_value("3")

    file.write_text(outside := f"{file.read_text()}# from an editor\n")
    first.get_by_role("button", name="Save", exact=True).click()
    expect(first.get_by_text("has been changed outside")).to_be_visible()
    first.get_by_role("button", name="Keep both").click()
    first.get_by_role("button", name="Save the copy").click()
    expect(first.get_by_role("heading", name="firefight-2.toml")).to_be_visible()
    assert file.read_text() == outside
    assert {"turns": 11, "distance": 3}.items() <= tomllib.loads(file.with_stem("firefight-2").read_text())[
        "rules"
    ].items()


@pytest.mark.browser
def test_a_file_that_is_not_toml_can_be_mended_as_text(visitor, server):
    good = (ROOT / "examples" / "firefight.toml").read_text()
    (file := server.folder / "bad.toml").write_text(f"description = {MARKUP}\n{good}")
    page = visitor.open("/edit", scenario=file.name, section="Settings")
    expect(page.get_by_role("alert").filter(has_text="line 1: not valid TOML")).to_contain_text(MARKUP)
    page = visitor.open("/edit", scenario=file.name, section="Text")
    page.get_by_label("The file's text").fill(good)
    expect(page.get_by_text("not valid TOML")).to_have_count(0)
    save(page)
    assert file.read_text() == good


@pytest.mark.browser
def test_a_game_from_outside_gets_the_forms_too(visitor, server):
    name = server.add(next((PLUG_IN / "volley").rglob("*.toml")), "volley.toml")
    page = visitor.open("/edit", scenario=name, section="Settings")
    enter(page.get_by_label("Turns", exact=True), "11")
    save(page)
    assert tomllib.loads((server.folder / name).read_text())["rules"]["turns"] == 11
    for section in ("Units", "Armies", "Set-up"):
        page = visitor.open("/edit", scenario=name, section=section)
        expect(page.get_by_text("needs the mistakes above")).to_have_count(0)
