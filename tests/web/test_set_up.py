"""The section Set-up in a real browser: by mouse, by touch and by keyboard."""

import csv
import json
import re
import tomllib

import pytest
from playwright.sync_api import expect

import sim
from sim.loading.files import locate
from tests.games.memoir44.scenario.test_editor import document, hexagon
from tests.web.support import PHONE, Visitor, assert_repeats, fits_the_width, ready

pytestmark = [pytest.mark.browser, pytest.mark.filterwarnings("ignore::sim.InputWarning")]


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def unit(page, key):
    return page.locator(f'.board .body[data-unit="{key}"]')


def hex_at(page, name):
    """Its number is written near its bottom corner."""
    number = page.locator(".board").get_by_text(name, exact=True)
    x, y = middle(number)
    return x, y - 2 * number.bounding_box()["height"]


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def says(page, text):
    expect(page.locator(".set-up .status")).to_contain_text(text)


def test_an_author_drops_in_a_memoir_file_moves_a_unit_and_compares_the_two(visitor, server, tmp_path):
    pieces = hexagon(2, 12, unit="infger"), hexagon(7, 11, unit="infus"), hexagon(4, 12, terrain="woods")
    content = json.dumps(document(*pieces, info={"victory_player1": 1, "victory_player2": 1})).encode()
    page = visitor.open("/")
    page.locator("input[type=file]").set_input_files({"name": "ford.m44", "mimeType": "text/plain", "buffer": content})
    ready(page, "/edit").locator(".board").scroll_into_view_if_needed()
    drag(page, middle(unit(page, "allies.infantry_1")), hex_at(page, "2,12"))
    says(page, re.compile("Allies infantry 1 is not moved: .*hex 2,12 already holds"))
    expect(page.get_by_label("Position")).to_have_value("7, 11")
    expect(page.get_by_text("All is saved.")).to_be_visible()
    drag(page, middle(unit(page, "allies.infantry_1")), hex_at(page, "4,12"))
    says(page, "Allies infantry 1 is moved to 4, 12.")

    page.get_by_role("button", name="Save a copy").click()
    page.get_by_role("button", name="Save the copy").click()
    page.wait_for_url(re.compile(r"scenario=ford\.toml"))
    for link in ("Ask", "Compare this copy with its original, ford.m44"):
        with page.expect_navigation():
            ready(page).get_by_role("link", name=link, exact=True).click()
    ready(page).get_by_text("More options").click()
    page.get_by_label("Battles for each choice").fill("500")
    page.get_by_role("button", name="Start").click()
    result = assert_repeats(ready(page, "/result"), server, tmp_path / "copy")

    original = server.folder / "ford.m44"
    assert original.read_bytes() == content
    moved = sim.load(original, set={"sides.allies.units.infantry_1.position": [4, 12]})
    scores = [sim.run(each, trials=500, jobs=1).summary["score"][0] for each in (original, moved)]
    rows = list(csv.DictReader((result / "summary.csv").read_text("utf-8-sig").splitlines()))
    assert [row["scenario"] for row in rows] == ["ford.m44", "ford.toml"]
    assert [float(row["score"]) for row in rows] == pytest.approx(scores)
    assert scores[0] != scores[1]


def test_a_player_gives_a_hand_of_cards_by_keyboard(visitor, server):
    name = server.add(locate("memoir44/landing").file)
    page = visitor.open("/edit", scenario=name, section="Set-up")
    hand = page.get_by_role("combobox", name="Hand of the Allies")
    for count, card in enumerate(("Probe Left", "Probe Left", "Barrage", "Barrage"), 1):
        hand.press_sequentially(card)
        expect(page.get_by_role("option")).to_have_text([card])
        hand.press("ArrowDown")
        hand.press("Enter")
        expect(page.get_by_role("option")).to_have_count(0)
        expect(page.locator(".pick")).to_have_count(min(count, 3))
    says(page, "Nothing is changed")  # the deck has one Barrage
    page.mouse.click(*middle(unit(page, "axis.infantry_1")))
    says(page, "Axis infantry 1 is chosen.")
    page.get_by_role("button", name="Undo").press("Enter")
    expect(page.get_by_role("button", name="Remove Barrage")).to_have_count(0)
    says(page, "Axis infantry 1 is chosen.")
    page.get_by_role("button", name="Save", exact=True).press("Enter")
    expect(page.get_by_text("All is saved.")).to_be_visible()
    assert sim.load(server.folder / name).spec.sides["allies"].hand == ["Probe Left", "Probe Left"]


def test_a_player_lays_out_a_table_by_touch_and_by_keyboard(browser, server):
    name, key = server.add(locate("napoleon/meeting").file), "french.cuirassiers_1"
    with Visitor(browser, server, PHONE) as player:
        page = player.open("/edit", scenario=name, section="Set-up")
        expect(page.get_by_text("Armies deploy themselves here")).to_be_visible()
        width = page.locator(".board svg").bounding_box()["width"]
        page.get_by_role("button", name="Zoom in").tap()
        page.wait_for_function(f"document.querySelector('.board svg').clientWidth > {1.9 * width}")
        page.touchscreen.tap(*middle(unit(page, key)))
        says(page, "French cuirassiers 1 is chosen.")
        page.touchscreen.tap(*middle(page.locator(".board").get_by_text("orchard")))
        says(page, "All units are now fixed in this one set-up.")
        placed = [float(length) for length in page.get_by_label("Position").input_value().split(",")]
        assert placed == pytest.approx(sim.load("napoleon/meeting").spec.table.areas["orchard"].position, abs=1)

        page.get_by_label("Position").fill("500, 30")
        page.keyboard.press("Enter")
        says(page, "is not moved: the unit")
        expect(page.get_by_label("Position")).not_to_have_value("500, 30")
        page.get_by_label("Position").fill("40, 30")
        page.keyboard.press("Enter")
        for arrow in ("ArrowLeft", "ArrowLeft", "Shift+ArrowUp"):
            page.get_by_role("application").press(arrow)
        says(page, "is moved to 38, 35.")
        page.get_by_role("button", name="Turn left").press("Enter")
        expect(page.get_by_label("Facing")).to_have_value("345")
        page.get_by_label("Models left").fill("3")
        page.keyboard.press("Tab")
        expect(page.locator(".board")).to_contain_text("cuirassiers 1: 3")

        page.get_by_role("button", name="Add", exact=True).press("Enter")
        says(page, "is added.")
        page.get_by_role("button", name="Remove this unit").press("Enter")
        says(page, "is removed.")
        page.get_by_role("button", name="Let the Austrian deploy automatically").press("Enter")
        page.get_by_role("button", name="Deploy automatically", exact=True).press("Enter")
        says(page, "deploys automatically.")
        assert fits_the_width(page)
        page.get_by_role("button", name="Save", exact=True).press("Enter")
        expect(page.get_by_text("All is saved.")).to_be_visible()
        file = server.folder / name
        french, austrian = tomllib.loads(file.read_text())["sides"].values()
        assert french["units"]["cuirassiers_1"] == {
            "type": "cuirassiers",
            "position": [38, 35],
            "facing": 345,
            "models_left": 3,
        }
        assert (austrian["army"], austrian["units"]) == (sim.load("napoleon/meeting").spec.sides["austrian"].army, {})

        file.write_text(file.read_text().replace("[38, 35]", "[380, 35]"))
        page.get_by_label("Position of french cuirassiers 1").fill("38, 36")
        page.keyboard.press("Enter")
        expect(unit(page, key)).to_be_visible()

        page = player.open("/edit", scenario=server.add("examples/firefight.toml"), section="Set-up")
        expect(page.get_by_text("This game has no board to move units on.")).to_be_visible()
