"""The battle viewer, in a browser."""

import functools
import json

import pytest

import sim
from sim import games
from sim.report import playback
from sim.report.document import Document
from tests.report.support import LAPTOP, PHONE, opened, without_figures
from tests.support import BOARDING, without_luck

pytestmark = pytest.mark.browser

ATTACKS = {"attack", "volley", "close_combat", "shoot", "defensive_fire", "strike", "bombard", "fire"}
LOOK_AT = """(step) => {
  const find = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const inside = (element, frame) => {
    const [a, b] = [element, frame].map((each) => each.getBoundingClientRect());
    const onScreen = a.top >= 0 && a.bottom <= innerHeight && a.left >= 0 && a.right <= innerWidth;
    return onScreen && a.top >= b.top && a.bottom <= b.bottom && a.left >= b.left && a.right <= b.right;
  };
  find("input").value = step;
  find("input").dispatchEvent(new Event("input"));
  const arrows = all(".window .attack polygon").filter((arrow) => inside(arrow, find(".window")));
  return {
    arrows: arrows.map((arrow) => arrow.getBoundingClientRect()).map(({ width, height }) => Math.hypot(width, height)),
    badges: all(".window .badge text").filter((text) => inside(text, find(".window"))).length,
    lines: all(".log p.now").filter((line) => inside(line, find(".log"))).map((line) => line.textContent),
    sizes: all(".window text").map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a),
    place: find("output").value,
  };
}"""


@functools.cache
def battle(game):
    replay = sim.replay(game, trial=1)
    return replay, replay._document.playbacks()


def page_of(game, browser, tmp_path, viewport=PHONE, **options):
    replay, playbacks = battle(game)
    return opened(browser, without_figures(replay._document, tmp_path, playbacks), viewport, **options)


@pytest.mark.parametrize("viewport", [PHONE, LAPTOP], ids=["phone", "laptop"])
@pytest.mark.parametrize("game", games.names())
def test_an_attack_is_drawn_with_its_line_in_view_and_no_label_under_10_pixels(browser, tmp_path, game, viewport):
    attacks = [event for event in battle(game)[0].to_dict()["events"] if event["kind"] in ATTACKS]
    assert len(attacks) > 10
    with page_of(game, browser, tmp_path, viewport) as page:
        assert min(page.evaluate(LOOK_AT, 0)["sizes"], default=10) >= 10
        for event in attacks[:: len(attacks) // 10]:
            seen = page.evaluate(LOOK_AT, event["step"])
            assert seen["place"] == f"Turn {event['turn']}, step {event['step']}"
            assert event["text"] in map(without_luck, seen["lines"])
            assert len(seen["arrows"]) == 1, event
            assert seen["arrows"][0] >= 10, event
            assert seen["badges"], event
            assert min(seen["sizes"]) >= 10
        assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]


def test_the_buttons_and_keys_step_through_the_whole_log_to_the_verdict(browser, tmp_path):
    replay = battle("custom")[0]
    with page_of("custom", browser, tmp_path) as page:
        field, told, place = page.locator(".window"), page.locator(".log p:not(.to-come)"), page.locator("output")
        start = field.inner_html()
        assert place.inner_text() == "The start"
        page.get_by_label("Next step").click()
        page.keyboard.press("ArrowRight")
        assert place.inner_text().endswith("step 2")
        page.keyboard.press("ArrowLeft")
        page.get_by_label("Back a step").click()
        assert (field.inner_html(), told.count()) == (start, 0)
        for _ in range(replay.turns):
            page.get_by_label("Next turn").dispatch_event("click")
        assert place.inner_text() == f"Turn {replay.turns}, the end"
        assert list(map(without_luck, told.all_text_contents())) == [
            *replay.events["text"],
            replay.to_dict()["verdict"],
        ]


def test_the_viewer_plays_by_itself(browser, tmp_path):
    with opened(browser, without_figures(sim.replay(BOARDING)._document, tmp_path)) as page:
        page.clock.install()
        page.get_by_role("button", name="Play").click()
        page.clock.run_for(120_000)
        assert page.locator("output").inner_text().endswith("the end")
        assert page.get_by_role("button", name="Play").count() == 1


def test_on_a_phone_the_zoom_follows_the_action_and_the_axes_follow_the_zoom(browser, tmp_path):
    events, table = battle("napoleon")[0].to_dict()["events"], sim.load("napoleon").spec.table
    move = next(event for event in events if event["kind"] == "move" and event["moved"] > 5)
    with page_of("napoleon", browser, tmp_path) as page:
        ground = page.locator(".ground polygon").first
        whole = ground.bounding_box()["width"]
        page.evaluate(LOOK_AT, move["step"])
        box = ground.bounding_box()
        assert box["width"] > 1.5 * whole
        numbers = [(int(each.text_content()), each.bounding_box()) for each in page.locator(".axes text").all()]
        lowest = max(at["y"] for _, at in numbers)
        along = [(number, at["x"] + at["width"] / 2) for number, at in numbers if at["y"] == lowest][1:-1]
        assert along
        assert all(x == pytest.approx(box["x"] + box["width"] * number / table.width, abs=2) for number, x in along)
        page.get_by_role("button", name="Zoom").click()
        assert ground.bounding_box()["width"] == pytest.approx(whole)


def test_the_hands_are_the_cards_drawn_and_not_yet_played(browser, tmp_path):
    events = battle("memoir44")[0].to_dict()["events"]
    step, hands = [event["step"] for event in events if event["kind"] == "card"][3], {"allies": [], "axis": []}
    for event in (event for event in events if event["step"] <= step and event["kind"] in ("draw", "card", "discard")):
        (list.append if event["kind"] == "draw" else list.remove)(hands[event["side"]], event["card"])
    with page_of("memoir44", browser, tmp_path) as page:
        page.evaluate(LOOK_AT, step)
        for side, cards in hands.items():
            shown = page.locator(".key p", has_text=side).locator("span").all_inner_texts()
            assert sorted(card.lower().replace(" ", "_").replace("-", "_") for card in shown) == sorted(cards)


@pytest.mark.parametrize("medium", ["without scripts", "on paper"])
def test_the_field_and_the_whole_log_show(browser, tmp_path, medium):
    with page_of("napoleon", browser, tmp_path, LAPTOP, java_script_enabled=medium == "on paper") as page:
        page.emulate_media(media="print" if medium == "on paper" else "screen")
        assert page.locator(".still svg").bounding_box()["height"] > 300
        assert page.locator(".still polygon").count() > 30
        assert not page.locator(".controls").is_visible()
        log, last = page.locator(".log").bounding_box(), page.locator(".log p").last.bounding_box()
        assert last["y"] + last["height"] <= log["y"] + log["height"] + 1
        assert last["x"] + last["width"] <= log["x"] + log["width"] + 1


def test_a_battle_as_the_first_release_stored_it(browser, tmp_path):
    bars = [{"corners": [[0, 2], [men, 2], [men, 3], [0, 3]], "fill": "#0072b2", "outline": None} for men in (9, 4)]
    name = {"centre": [20, 1], "text": "guards", "height": 0.5, "colour": "#222222"}
    steps = [{"turn": 0, "lines": [], "shapes": [0, 2]}, {"turn": 1, "lines": [[1, "Five fall."]], "shapes": [1, 2]}]
    stock = {"width": 44, "height": 10, "shapes": [*bars, name]}
    playbacks = playback.from_file(json.dumps([{"title": "A", "command": "sim", "stock": stock, "steps": steps}]))
    with opened(browser, without_figures(Document("Old", "Red wins."), tmp_path, playbacks)) as page:
        seen = page.evaluate(LOOK_AT, 1)
        assert (seen["lines"], len(seen["sizes"])) == (["Five fall."], 1)
        assert seen["sizes"][0] >= 10
        assert page.locator(".window polygon").get_attribute("points") == "0,2 4,2 4,3 0,3"


def test_the_chance_to_win_follows_the_step_and_a_turning_point_leads_to_its_own(browser, tmp_path):
    replay = sim.replay(BOARDING, trial=2, rollouts=300)
    facts, folder = replay.to_dict(), without_figures(replay._document, tmp_path)
    point = facts["turning_points"][0]
    first, *_ = facts["win_chance"][point["step"]]["outcomes"].values()
    with opened(browser, folder) as page:
        page.click("[data-go]")
        assert page.evaluate("document.querySelector('output').value").endswith(f"step {point['step']}")
        assert abs(int(page.inner_text(".win-chart b").removesuffix("%")) - 100 * first["rate"]) <= 1
    with opened(browser, folder, java_script_enabled=False) as page:
        assert page.is_visible(".win-chart .first")
        assert point["text"] in page.inner_text(".explanation")
