"""`report.html`, opened from a file in headless Chromium."""

import contextlib
import csv
import shutil

import pytest

import sim
from sim import games
from tests.support import BOARDING, FIREFIGHT, MISPRICED, custom, unit

pytestmark = pytest.mark.browser

PHONE = {"width": 360, "height": 720}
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
    "tune": lambda out: sim.tune("custom/skirmish", trials=200, out=out),
}


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@contextlib.contextmanager
def opened(browser, folder):
    """The page alone, as a friend would get it. It must log nothing and ask for nothing."""
    copy = shutil.copy(folder / "report.html", folder.parent / "sent.html")
    page, faults = browser.new_page(viewport=PHONE, offline=True), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.url.startswith((copy.as_uri(), "data:")) or faults.append(request.url))
    page.goto(copy.as_uri())
    yield page
    page.context.close()
    assert faults == []


@pytest.mark.parametrize("study", STUDIES)
def test_every_kind_of_page(browser, tmp_path, study):
    STUDIES[study](tmp_path / "result")
    with opened(browser, tmp_path / "result") as page:
        assert page.locator(".answer").inner_text().endswith(".")
        assert page.locator("pre").inner_text().startswith("sim ")
        assert page.locator("tbody tr").count()
        widths = page.locator("img").evaluate_all("images => images.map(image => image.naturalWidth)")
        assert len(widths) == len(list((tmp_path / "result").glob("*.png"))) > 0
        assert min(widths) > 0
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_tables_sort_by_value_and_not_by_text(browser, tmp_path):
    STUDIES["sweep"](tmp_path / "result")
    with (tmp_path / "result" / "summary.csv").open(encoding="utf-8-sig") as stream:
        scores = {row["units.dragoons.models"]: float(row["score"]) for row in csv.DictReader(stream)}
    with opened(browser, tmp_path / "result") as page:
        table = page.locator("table", has=page.get_by_role("button", name="units.dragoons.models"))

        def after_clicking(heading):
            table.get_by_role("button", name=heading).first.click()
            return table.locator("td:first-child").all_inner_texts()

        assert [scores[models] for models in after_clicking("Score")] == sorted(scores.values())
        assert after_clicking("units.dragoons.models") == [str(models) for models in range(1, 13)]
        assert after_clicking("units.dragoons.models") == [str(models) for models in range(12, 0, -1)]


@pytest.mark.parametrize("game", games.names())
def test_the_viewer_steps_through_the_whole_log(browser, tmp_path, game):
    replay = sim.replay(game, trial=1)
    with opened(browser, replay.save(tmp_path / "result")) as page:
        field, told, place = page.locator("svg"), page.locator(".log p:not(.to-come)"), page.locator("output")
        start, lines = field.inner_html(), told.count()
        assert place.inner_text() == "The start"
        assert field.locator("polygon").count()

        page.get_by_label("Next step").click()
        assert told.count() > lines
        page.get_by_label("Back a step").click()
        assert (field.inner_html(), told.count()) == (start, lines)

        for _ in range(replay.turns + 1):
            page.get_by_label("Next turn").dispatch_event("click")
        assert place.inner_text() == f"Turn {replay.turns}, the end"
        assert told.all_text_contents() == replay.events["text"].tolist()
        assert field.inner_html() != start


def test_the_viewer_plays_by_itself(browser, tmp_path):
    with opened(browser, sim.replay(BOARDING).save(tmp_path / "result")) as page:
        page.clock.install()
        page.get_by_role("button", name="Play").click()
        page.clock.run_for(120_000)
        assert page.locator("output").inner_text().endswith("the end")
        assert page.get_by_role("button", name="Play").count() == 1


def test_zooming_enlarges_the_field_and_not_the_page(browser, tmp_path):
    with opened(browser, sim.replay(BOARDING).save(tmp_path / "result")) as page:
        field, zoom = page.locator("svg"), page.get_by_role("button", name="Zoom")
        width = field.bounding_box()["width"]
        zoom.click()
        assert field.bounding_box()["width"] > 2 * width
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        zoom.click()
        assert field.bounding_box()["width"] == width


def test_names_stay_text(browser, tmp_path):
    names = ["</script><b>x</b>", "<img src=x onerror=alert(1)>"]
    scenario = custom({name: unit(5, {"attacks": "d2 - 1"}) for name in names})
    settings = {"sides": {name: {"army": {name: 1}} for name in names}, "name": names[0]}
    sim.run(scenario, set=settings, trials=100, out=tmp_path / "result")
    with opened(browser, tmp_path / "result") as page:
        assert page.title() == names[0]
        assert page.locator("b, img[src=x]").count() == 0
        assert any(names[0] in label for label in page.locator("svg text").all_text_contents())
        assert names[1] in page.locator(".log").first.inner_text()
