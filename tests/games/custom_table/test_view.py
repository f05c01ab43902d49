"""Narration and pictures, on positions whose outcome is certain: every attack wounds."""

import copy

import pytest

import sim
from sim.games.custom_table import GAME
from sim.games.custom_table.enums import EventKind
from sim.games.custom_table.placed_odds import deployed
from sim.scenes.compose import compose
from sim.scenes.marks import marks_between
from sim.shapes import INK, PAPER, SIDE_COLOURS, Label, Polygon, blended
from tests.games.custom_table.position import FAILS, Position, area, areas, at

HILL = {"table": {"objectives": {"hill": {"position": [24, 20]}}}}
READS_COVER = [{"name": "hit", "die": 6, "at_least": "1 - cover - charged"}]


def told(position, since=0):
    return [GAME.narrate(position.spec, position.match.schema, event).text for event in logged(position, since)]


def logged(position, since):
    return position.events(*EventKind)[since:]


def step(position, *order, **keywords):
    """The words, the picture and the marks of one activation."""
    before, since = copy.deepcopy(position.battle), position.battle.core.logged
    position.act(*order, **keywords)
    old, new = (GAME.replay_scene(position.spec, position.match.schema, state) for state in (before, position.battle))
    marks = list(marks_between(old, new, [GAME.replay_cue(position.spec, event) for event in logged(position, since)]))
    return told(position, since), compose(new), marks


def texts(picture):
    return {shape.text for shape in picture.shapes if isinstance(shape, Label)}


def tips(marks, kind):
    """Where the arrows of a kind point, as positions of the file."""
    tips = (mark.shapes[0].corners[3] for mark in marks if mark.kind == kind)
    return [pytest.approx((x, 48 - y), abs=0.01) for x, y in tips]


def test_a_move_and_a_shot_into_cover():
    more = areas(area("hedge", 24, 30, 3))
    position = Position({"a": at(24, 10, left=4)}, {"b": at(24, 30)}, more, attack=READS_COVER)
    words, picture, marks = step(position, "a", "advance", to=(24, 16))
    assert words == [
        "red a activates: advance.",
        "It moves 6.0, to (24.0, 16.0).",
        "It shoots at blue b, into cover: the target loses 4 models, and has 6 left.",
    ]
    assert {"a: 4/10", "b: 6/10"} <= texts(picture)
    assert (tips(marks, "move"), tips(marks, "attack")) == ([(24, 15)], [(24, 29)])


def test_a_charge_that_shakes_its_target():
    rules = {"attack": READS_COVER, "melee": {"loser_tests": True}, "morale": FAILS | {"on_fail": "'shaken'"}}
    position = Position({"a": at(24, 10, left=4)}, {"b": at(24, 20, models=1, wounds=6)}, **rules)
    words, picture, marks = step(position, "a", "charge", target="b")
    assert words[1:] == [
        "It charges 8.0 into blue b.",
        "red a strikes blue b, on the charge: the target takes 4 wounds.",
        "blue b strikes red a: the target loses 1 model, and has 3 left.",
        "The melee goes to red a, 4 to 1.",
        "blue b has lost the melee. It fails its morale test, and is shaken.",
        "red a steps back to (24.0, 17.0).",
    ]
    assert "b: 2 W, shaken" in texts(picture)
    assert any(getattr(shape, "fill", None) == blended(SIDE_COLOURS[1], PAPER, 0.55) for shape in picture.shapes)
    assert tips(marks, "move") == [(24, 16)]


def test_a_destroyed_unit_loses_its_tag_and_an_unread_flag_is_not_told():
    position = Position({"a": at(24, 10)}, {"b": at(24, 30), "c": at(2, 46)}, areas(area("hedge", 24, 30, 3)))
    words, picture, marks = step(position, "a", "hold")
    assert words[-1] == "It shoots at blue b: the target loses 10 models, and is destroyed."
    assert [(mark.kind, mark.text) for mark in marks] == [("cross", "b"), ("badge", "\N{MINUS SIGN}10"), ("attack", "")]
    assert [text for text in sorted(texts(picture)) if "/" in text] == ["a: 10/10", "c: 10/10"]


@pytest.mark.parametrize(
    ("blue_at", "words", "colour", "key"),
    [
        (40, "red seizes hill.", SIDE_COLOURS[0], "red, 1 victory point"),
        (23, "Both sides contest hill, and neither holds it.", PAPER, "red"),
    ],
)
def test_an_objective_shows_its_holder(blue_at, words, colour, key):
    position = Position({"a": at(24, 18)}, {"b": at(24, blue_at)}, HILL, objectives={"score": "each_round"})
    position.next_round()
    picture = GAME.picture(position.spec, position.match.schema, position.battle)
    markers = [each.fill for each in picture.shapes if isinstance(each, Polygon) and each.fill and each.outline == INK]
    assert words in told(position)
    assert (markers, key in texts(picture)) == ([colour], True)


def test_the_set_up_picture_is_the_deployment_of_the_first_battle():
    scenario = sim.load("custom-table/crossroads")
    schema, picture = GAME.prepare(scenario.spec).schema, GAME.set_up_picture(scenario.spec)
    assert set(GAME.picture(scenario.spec, schema, deployed(scenario.spec)).shapes) < set(picture.shapes)
    assert {"warband, 1 in reserve", "guards 2: 10/10", "troll: 6 W", "objective 3"} <= texts(picture)
    assert not any("harpies" in text for text in texts(picture))
