"""The army cards, and the column of change."""

import html
import re

import pytest

import sim
from sim.report import army_cards, profiles
from tests.support import ROOT, custom, unit


def texts(page, tag):
    found = re.findall(rf"<{tag}\b[^>]*>(.*?)</{tag}>", page, re.DOTALL)
    return [
        " ".join(html.unescape(re.sub(r"</?[bi]>", "", re.sub(r"<(?!/?[bi]>)[^>]*>", " ", each))).split())
        for each in found
    ]


@pytest.mark.filterwarnings("ignore::sim.InputWarning")
def test_an_upgrade_is_a_line_on_the_card_of_its_unit():
    page = army_cards.as_page("Ashfall", "", profiles.cards_of(sim.load(ROOT / "examples/ashfall/on-a-line.toml")))
    assert texts(page, "h1") == ["Ashfall: Concord", "Ashfall: Reavers", "Ashfall: Hollow"]
    assert len(texts(page, "article")) == 24
    assert {
        "LMG 1x LMG: range 30, attacks 3 in place of 1x Rifle +15",
        "Carapace defense 3+ +20",
        "Great Axes 10x Great Axes: range melee, attacks 1, AP(2) in place of 10x Twin Axes +10",
        "Stealth Stealth +15",
    } <= set(texts(page, "tr"))


def test_a_stored_study_has_cards_at_its_new_prices(tmp_path):
    name = "<script>alert(1)</script>"
    units = {"few": unit(5, {}, limit=9), name: unit(10, {})}
    result = sim.price(custom(units, turns=20), trials=400, jobs=1, out=tmp_path / "first")
    page, prices = (tmp_path / "first/cards.html").read_text("utf-8"), result.summary
    assert texts(page, "header") == [f"{row.name} {row.new:g} points" for row in prices.itertuples()]
    assert "<script>" not in page
    assert "At most 9 in an army" in page
    assert prices["change"].tolist() == pytest.approx((prices["new"] / 100 - 1).tolist())
    assert prices["change"][0] < 0 < prices["change"][1]
    assert (sim.read(tmp_path / "first").save(tmp_path / "copy") / "cards.html").read_text("utf-8") == page
