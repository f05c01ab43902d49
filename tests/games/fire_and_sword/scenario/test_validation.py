"""Scenarios that must be refused, and what the studies ask of the game."""

import pytest

import sim
from sim.games.fire_and_sword import GAME
from sim.studies.common.unit_limits import UnitLimits
from tests.support import refusal

RED = "sides.red.units.musketeers"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"units.musketeers.weapon": "muskett"}, "musket"),
        ({"units.musketeers.weapon": "pike"}, "no missile weapon"),
        ({"units.musketeers.speed": "fly"}, "no speed"),
        ({"units.musketeers.shots": 0}, "at least 1"),
        ({"units.musketeers.abilities": ["caracole"]}, "no horses"),
        ({"units.pikemen.abilities": ["salvo"]}, "no weapon"),
        ({"units.pikemen.weapon": "pistol", "units.pikemen.shots": 1}, "would never fire"),
        ({"units.pikemen.order_points": 2}, "only an officer"),
        ({"units.reiters.rides": "cavalry"}, "only foot"),
        ({"weapons.musket.ranges": [20, 10]}, "rising"),
        ({"speeds.infantry.towed": 5}, "no effect"),
        ({"rules.deployment_depth": 60}, "the centre line is"),
        ({f"{RED}.position": [50, 60]}, "overlaps"),
        ({f"{RED}.position": [2, 2]}, "not wholly on the table"),
        ({f"{RED}.models_left": 7}, "at most 6"),
        ({f"{RED}.mounted": True}, "foot that ride"),
        ({f"{RED}.commander": "nobody"}, "no officer"),
        ({f"{RED}.type": "wagon"}, "neither an officer nor a wagon"),
        ({"table.areas": {"pond": {"type": "water", "position": [50, 34], "radius": 3}}}, "cannot enter"),
        ({"objectives": {"hill": {"position": [150, 34], "radius": 3}}}, "off the table"),
        ({"sides.red.army": {"reiters": 60}}, "no room"),
        ({"sides.red.army": {"general": 2}}, "more than one general"),
        ({"sides.red.army": {"colonel": 9}}, "the limit is 8"),
        ({"sides.red.army": {"general": 1}, "sides.red.order_points": 2}, "no effect beside officers"),
        ({"sides.red.surprised": True, "rules.start_turn": 2}, "after turn 1"),
    ],
)
def test_refusals(settings, message):
    assert message in refusal(sim.load, "fire-and-sword/firefight", set=settings)


def test_a_mustered_side_keeps_its_officers():
    spec = sim.load("fire-and-sword/battle").spec
    assert GAME.muster(spec, 0, {"reiters": 3}) == {"army": {"reiters": 3, "general": 1, "colonel": 2}, "units": {}}
    assert GAME.muster(spec, 0, {"wagon": 3}) is None


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_units_survive_a_spreadsheet(tmp_path, suffix):
    roster = tmp_path / f"units.{suffix}"
    sim.new("fire-and-sword", roster)
    read = sim.load("fire-and-sword", set={"roster": str(roster)})
    assert read.spec.units == sim.load("fire-and-sword").spec.units


def test_results_say_whose_the_stats_are():
    assert "this project's own" in str(sim.run("fire-and-sword/firefight", trials=10))


def test_the_guns_share_one_limit():
    limits = UnitLimits.of(sim.load("fire-and-sword"))
    guns = "light_gun", "medium_gun", "heavy_gun", "siege_gun", "light_mortar", "mortar"
    assert [(limits.room({}, gun), limits.room({"mortar": 1}, gun)) for gun in guns] == [(1, 0)] * 6
