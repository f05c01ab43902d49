"""A player and a designer each get an answer in the browser. It is the command line's, byte for byte."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.support import PHONE, Visitor, assert_repeats, fits_the_width, ready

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
        assert fits_the_width(page)
        start(page, "Keep as a result")
        assert_repeats(page, server, tmp_path / "odds")

        follow(page, "Ask")
        follow(page, "What should I do here?")
        page.get_by_text("More options").click()
        page.get_by_label("Battles for each option").fill("200")
        expect(page.get_by_role("status")).to_have_text(re.compile("It will take .*second"), timeout=180_000)
        start(page)
        assert_repeats(page, server, tmp_path / "advice")
        expect(page.frame_locator("iframe").locator(".answer")).to_have_text("The Axis to move in turn 7.")
