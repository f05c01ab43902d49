"""`report.html`, opened from a file in headless Chromium."""

import csv
import re

import pytest

import sim
from sim.report.document import Column, Document, Table
from tests.report.support import PHONE, opened, without_figures
from tests.support import BOARDING, FIREFIGHT, MISPRICED, custom, unit

pytestmark = pytest.mark.browser

STUDIES = {
    "odds": lambda out: sim.odds(FIREFIGHT, "musketeers", "dragoons", out=out),
    "grid": lambda out: sim.odds(MISPRICED, "all", "all", out=out),
    "run": lambda out: sim.run(BOARDING, trials=500, out=out),
    "exact": lambda out: sim.run(FIREFIGHT, exact=True, out=out),
    "replay": lambda out: sim.replay(BOARDING, out=out),
    "compare": lambda out: sim.compare(BOARDING, {"sides.boarders.rerolls": "0..2"}, trials=500, out=out),
    "sweep": lambda out: sim.sweep(FIREFIGHT, {"units.dragoons.models": "1..12"}, trials=500, out=out),
    "balance": lambda out: sim.balance(FIREFIGHT, {"units.dragoons.models": "1..30"}, trials=500, out=out),
    "price": lambda out: sim.price(MISPRICED, budget=1000, trials=2000, out=out),
    "advise": lambda out: sim.advise("custom/skirmish", trials=200, out=out),
    "tune": lambda out: sim.tune("custom/skirmish", trials=200, out=out),
}


@pytest.mark.parametrize("study", STUDIES)
def test_every_kind_of_page(browser, tmp_path, study):
    STUDIES[study](tmp_path / "result")
    with opened(browser, tmp_path / "result") as page:
        assert page.locator(".answer").inner_text().endswith(".")
        assert page.locator(".game").text_content() == "A game written as data"
        assert page.locator("pre").inner_text().startswith("sim ")
        assert page.locator("tbody tr").count()
        widths = page.locator("img").evaluate_all("images => images.map(image => image.naturalWidth)")
        assert (
            len(widths) == len(list((tmp_path / "result").glob("*.png"))) - (study == "replay") > 0
        )  # its chart is SVG
        assert min(widths) > 0
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_tables_sort_by_value_and_not_by_text(browser, tmp_path):
    STUDIES["sweep"](tmp_path / "result")
    with (tmp_path / "result" / "summary.csv").open(encoding="utf-8-sig") as stream:
        scores = {row["units.dragoons.models"]: float(row["score"]) for row in csv.DictReader(stream)}
    with opened(browser, tmp_path / "result") as page:
        table = page.locator(".table", has=page.get_by_role("button", name="units.dragoons.models"))

        def after_clicking(heading):
            table.get_by_role("button", name=heading).first.click()
            return table.locator("td:first-child").all_inner_texts()

        assert [scores[models] for models in after_clicking("Score")] == sorted(scores.values())
        assert after_clicking("units.dragoons.models") == [str(models) for models in range(1, 13)]
        assert after_clicking("units.dragoons.models") == [str(models) for models in range(12, 0, -1)]


def test_a_table_keeps_its_rows_named_and_shows_each_number_whole_or_not_at_all(browser, tmp_path):
    look = """async (frame, left) => {
      frame.scrollLeft = left;
      for (let wait = 0; wait < 2; wait++) await new Promise(requestAnimationFrame);
      const [, unit, ...cells] = frame.querySelector("tbody").rows[0].cells;
      const edge = frame.getBoundingClientRect();
      const shown = cells.filter((cell) => cell.dataset.value && getComputedStyle(cell).color !== "rgba(0, 0, 0, 0)");
      const boxes = shown.map((cell) => {
        const range = document.createRange();
        range.selectNodeContents(cell);
        return range.getBoundingClientRect();
      });
      const name = unit.getBoundingClientRect();
      const isNamed = [name.left + 2, name.right - 2].every((x) => document.elementFromPoint(x, name.top + 9) === unit);
      const areWhole = boxes.every((box) => box.left >= name.right && box.right <= edge.right);
      return [isNamed, areWhole, shown.map((cell) => cell.cellIndex)];
    }"""
    with opened(browser, without_figures(sim.run("custom/skirmish", trials=100)._document, tmp_path)) as page:
        frame, seen = page.get_by_role("region", name="Units, in an average battle"), set()
        frame.scroll_into_view_if_needed()
        assert frame.evaluate("frame => frame.scrollWidth > frame.clientWidth")
        for left in range(0, 400, 45):
            is_named, are_whole, columns = frame.evaluate(look, left)
            assert (is_named, are_whole) == (True, True)
            seen |= set(columns)
        assert len(seen) == frame.locator("tbody tr").first.locator("[data-value]").count()


def test_a_wide_table_is_printed_whole(browser, tmp_path):
    numbers = [Column(f"c{index}", [1_000_000 + index], f"Column {index}", "count") for index in range(40)]
    document = Document("Wide", "Wide.", tables=[Table("wide", "Wide", [Column("name", ["row"], "Name"), *numbers])])
    with opened(browser, without_figures(document, tmp_path), {"width": 703, "height": 1000}) as page:  # A4
        page.emulate_media(media="print")
        cells = page.locator("td[data-value]:visible")
        assert cells.all_inner_texts() == [f"{1_000_000 + index:,}" for index in range(40)]
        assert max(cells.evaluate_all("cells => cells.map((cell) => cell.getBoundingClientRect().right)")) <= 703


def test_the_reasons_of_a_run_agree_with_its_tables():
    run = sim.run("custom/skirmish", trials=200)
    reasons, units = " ".join(run._document.reasons), run.units
    for side, army in units.groupby("side"):
        kills, best = army.groupby("type")["kills"].sum(), army.groupby("type")["kills"].mean().idxmax()
        assert f"{army['losses'].sum():.1f} of {army['models'].sum()} models" in reasons
        assert re.search(rf"deadliest is {best}: \d of \d units, with {kills[best] / kills.sum():.0%} of", reasons)
        wins = run.endings.set_index("ending")[f"wins.{side}"]
        assert f'"{wins.idxmax().replace("_", " ")}" in {wins.max() / wins.sum():.0%} of cases' in reasons


def test_names_stay_text(browser, tmp_path):
    names = ["</script><b>x</b>", "<img src=x onerror=alert(1)>"]
    scenario = custom({name: unit(5, {"attacks": "d2 - 1"}) for name in names})
    settings = {"sides": {name: {"army": {name: 1}} for name in names}, "name": names[0]}
    sim.run(scenario, set=settings, trials=100, out=tmp_path / "result")
    with opened(browser, tmp_path / "result") as page:
        assert page.title() == names[0]
        assert page.locator("b:text-is('x'), img[src=x]").count() == 0
        assert any(names[0] in label for label in page.locator("svg text").all_text_contents())
        assert names[1] in page.locator(".log").first.inner_text()
