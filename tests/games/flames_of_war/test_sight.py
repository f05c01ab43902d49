"""The short cuts in sight and terrain give what the table's exact tests give."""

import random

import pytest

from sim.games.flames_of_war import sight
from sim.games.flames_of_war.platoons import stand, take_stock
from sim.tabletop.terrain import areas_at, areas_crossed, line_of_sight
from tests.games.flames_of_war.table import Table, unit


def scattered(rng):
    areas = {}
    for number in range(8):
        shape = {"size": [rng.uniform(0.2, 25), rng.uniform(0.2, 12)], "facing": rng.uniform(0, 180)}
        where = {"type": rng.choice(["woods", "hill", "crops"]), "position": [rng.uniform(0, 72), rng.uniform(0, 48)]}
        areas[f"a{number}"] = where | (shape if number % 2 else {"radius": rng.uniform(1, 9)})
    return Table({"a": unit("3 flak36", 36, 10)}, {"d": unit("3 hulk", 36, 30)}, areas=areas, teams__flak36__range=99)


@pytest.mark.parametrize("seed", range(4))
def test_on_scattered_terrain(seed):
    rng = random.Random(seed)
    table, answers = scattered(rng), set()
    battle, terrain, rules = table.battle, table.battle.terrain, table.battle.rules
    for _ in range(25):
        for name in "ad":
            x, y = rng.uniform(-36, 36), rng.uniform(-24, 24)
            for team in table.teams(name):
                stand(battle, team, x + rng.uniform(-6, 6), y + rng.uniform(-3, 3))
                assert team.in_concealment == bool(areas_at(terrain, rules.concealing, team.x, team.y))
            take_stock(battle, table[name])
        table.valid("a", "d")
        plain = 0
        for viewer in table.teams("a"):
            for place, team in enumerate(table.teams("d")):
                line = viewer.x, viewer.y, team.x, team.y
                is_seen = line_of_sight(terrain, terrain.blocks_sight, *line, 6.0)
                own = areas_at(terrain, rules.concealing, viewer.x, viewer.y)
                is_screened = bool(areas_crossed(terrain, rules.concealing, *line) & ~own)
                assert sight.is_in_sight(battle, *line) == is_seen == viewer.targets >> place & 1
                assert sight.is_screened(battle, rules.concealing, viewer, team) == is_screened
                plain |= int(is_seen and not is_screened and not team.in_concealment) << place
                answers.add(is_seen)
        assert table["d"].in_plain_view == plain
    assert answers == {False, True}
