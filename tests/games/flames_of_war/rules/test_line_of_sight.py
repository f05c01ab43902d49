"""The short cuts in sight and terrain give what the table's exact tests give."""

import random

import pytest

from sim.games.flames_of_war.rules import line_of_sight
from sim.games.flames_of_war.rules.platoons import place_team, update_platoon
from sim.tabletop import terrain as exact
from tests.games.flames_of_war.position import Position, unit


def scattered(rng):
    areas = {}
    for number in range(8):
        shape = {"size": [rng.uniform(0.2, 25), rng.uniform(0.2, 12)], "facing": rng.uniform(0, 180)}
        where = {"type": rng.choice(["woods", "hill", "crops"]), "position": [rng.uniform(0, 72), rng.uniform(0, 48)]}
        areas[f"a{number}"] = where | (shape if number % 2 else {"radius": rng.uniform(1, 9)})
    return Position(
        {"a": unit("3 flak36", 36, 10)}, {"d": unit("11 hulk", 36, 30)}, areas=areas, teams__flak36__range=99
    )


@pytest.mark.parametrize("seed", range(4))
def test_on_scattered_terrain(seed):
    rng = random.Random(seed)
    position, answers = scattered(rng), set()
    battle, terrain, rules = position.battle, position.battle.terrain, position.battle.settings
    for _ in range(10):
        for name in "ad":
            x, y = rng.uniform(-36, 36), rng.uniform(-24, 24)
            for team in position.teams(name):
                place_team(battle, team, x + rng.uniform(-6, 6), y + rng.uniform(-3, 3))
                assert team.in_concealment == bool(exact.areas_at(terrain, rules.concealing, team.x, team.y))
            update_platoon(battle, position[name])
        position.valid("a", "d")
        plain = 0
        for viewer in position.teams("a"):
            for place, team in enumerate(position.teams("d")):
                line = viewer.x, viewer.y, team.x, team.y
                is_seen = exact.line_of_sight(terrain, terrain.blocks_sight, *line, 6.0)
                own = exact.areas_at(terrain, rules.concealing, viewer.x, viewer.y)
                is_screened = bool(exact.areas_crossed(terrain, rules.concealing, *line) & ~own)
                assert line_of_sight.is_in_sight(battle, *line) == is_seen == viewer.targets >> place & 1
                assert line_of_sight.is_screened(battle, rules.concealing, viewer, team) == is_screened
                plain |= int(is_seen and not is_screened and not team.in_concealment) << place
                answers.add(is_seen)
        assert position["d"].unconcealed == plain
    assert answers == {False, True}
