"""In `sim odds`, units that were placed on a measured table bring their range, terrain and state."""

import pytest

import sim

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")


def area(kind, x, y, width=20, depth=2):
    return {"table.areas": {"it": {"type": kind, "position": [x, y], "size": [width, depth]}}}


def assert_alike(placed, fresh):
    placed, fresh = placed.to_dict(), fresh.to_dict()
    assert placed["damage"] == pytest.approx(fresh["damage"])
    assert (placed["range"], placed["conditions"]) == (fresh["range"], fresh["conditions"])


NEAR = {"sides.french.units.line.position": [60, 38.5]}


@pytest.mark.parametrize(
    ("settings", "distance", "conditions"),
    [
        ({}, 12, []),
        (NEAR, 6, []),
        (NEAR | area("orchard", 60, 47.5), 6, ["cover"]),
        ({"sides.french.units.line.position": [60, 44.5]}, 0, ["close_combat"]),
        ({"sides.french.units.line.position": [60, 27.5]}, 17, []),
    ],
)
def test_napoleon(settings, distance, conditions):
    placed = sim.odds("napoleon/firefight", "french.line", "austrian.line", set=settings)
    assert_alike(placed, sim.odds("napoleon", "line_infantry", "line_infantry", range=distance, conditions=conditions))


@pytest.mark.parametrize(
    ("settings", "distance", "conditions"),
    [
        ({}, 24, []),
        (area("works", 50, 66), 24, ["works"]),
        (area("smoke", 50, 50), 24, ["poor_visibility"]),
        ({"sides.red.units.musketeers.order": "move"}, 24, ["moved"]),
        ({"sides.red.units.musketeers.position": [50, 58]}, 0, []),
    ],
)
def test_fire_and_sword(settings, distance, conditions):
    placed = sim.odds("fire-and-sword/firefight", "red.musketeers", "blue.musketeers", set=settings)
    assert_alike(placed, sim.odds("fire-and-sword", "musketeers", "musketeers", range=distance, conditions=conditions))


def duel(target="german_panzer_iv", y=30, **keys):
    ours, theirs = {"type": "us_sherman", "position": [36, 10]}, {"type": target, "position": [36, y]} | keys
    return {"table.areas": {}, "sides.us": {"units": {"a": ours}}, "sides.german": {"units": {"b": theirs}}}


@pytest.mark.parametrize(
    ("settings", "distance", "conditions"),
    [
        (duel(), 20, []),
        (duel(facing=0), 20, ["side_armour"]),
        (duel() | area("crops", 36, 20, 40), 20, ["concealed"]),
        (duel("german_hmgs"), 20, ["concealed", "dug_in"]),
        (duel("german_hmgs", dug_in=False), 20, []),
        (duel("german_hmgs", dug_in=False) | area("village", 36, 30, 40, 6), 20, ["concealed", "dug_in"]),
    ],
)
def test_flames_of_war(settings, distance, conditions):
    placed = sim.odds("flames-of-war/tank-duel", "a", "b", set=settings)
    target = settings["sides.german"]["units"]["b"]["type"]
    fresh = sim.odds("flames-of-war", "us_sherman", target, range=distance, conditions=conditions).to_dict()
    assert placed.to_dict()["damage"] == pytest.approx(fresh["damage"])
    assert placed.to_dict()["conditions"] == conditions
    assert placed.to_dict()["range"] == pytest.approx(distance, abs=0.1)


def test_each_team_fires_at_its_own_range():
    """Of five Shermans 2.5 inches apart, only the middle one is within 16 of a lone Panzer IV."""
    found = sim.odds("flames-of-war/tank-duel", "a", "b", set=duel(y=26, models_left=1, facing=180))
    near, far = 2 * 3 / 6 * 3 / 6 * 4 / 6, 2 * 2 / 6 * 2 / 6 * 4 / 6
    assert found.mean_damage == pytest.approx(near + 4 * far)


@pytest.mark.parametrize(
    ("scenario", "units", "settings", "reason"),
    [
        ("napoleon/firefight", "french.line austrian.line", area("woods", 60, 40), "terrain hides"),
        ("napoleon/firefight", "french.line austrian.line", {"sides.french.units.line.facing": 180}, "front arc"),
        ("fire-and-sword/firefight", "red.musketeers blue.musketeers", area("hill", 50, 50, 60), "its sight"),
        ("flames-of-war/tank-duel", "a b", duel() | area("hill", 36, 20, 40), "in sight"),
    ],
)
def test_a_shot_that_cannot_be_taken_says_why_and_a_range_lifts_it(scenario, units, settings, reason):
    found = sim.odds(scenario, *units.split(), set=settings)
    assert found.mean_damage == 0
    assert reason in found.to_dict()["workings"][0]
    assert sim.odds(scenario, *units.split(), set=settings, range=10).mean_damage > 0


def test_with_a_range_the_target_keeps_its_terrain():
    found = sim.odds("napoleon/firefight", "gun", "austrian.line", range=5, set=area("orchard", 60, 47.5))
    assert_alike(found, sim.odds("napoleon", "gun", "line_infantry", range=5, conditions=["cover"]))


def test_a_marching_unit_does_not_shoot():
    settings = {"units.line_infantry.march": 15, "sides.french.units.line.formation": "march"}
    assert sim.odds("napoleon/firefight", "french.line", "austrian.line", set=settings).mean_damage == 0
