"""Moving, digging in, wire and mines."""

import math
import random

import pytest

from sim.games.flames_of_war.enums import Action
from sim.games.flames_of_war.rules.movement import begin_move, distance_to_enemy
from sim.games.flames_of_war.rules.shooting import may_shoot
from tests.games.flames_of_war.position import ATTACKER, Position, area, unit

FAR = {"d": unit("post", 2, 47)}


def mover(team, areas=None, enemy=FAR, rules=None, **keys):
    return Position({"a": unit(team, 36, 2, **keys)}, enemy, rules, areas)


def gone(position, dice="", action=Action.MOVE):
    """How far it gets up the table."""
    return pytest.approx(position.move("a", 36, 48, dice, action)[1] - 2, abs=0.11)


@pytest.mark.parametrize(
    ("team", "usual", "rough", "doubled"),
    [("rifle", 6, 6, 12), ("pak40", 4, 4, 8), ("m2a1", 0, 0, 0), ("sherman", 12, 8, 24), ("t34", 12, 8, 32)],
)
def test_distances(team, usual, rough, doubled):
    assert gone(mover(team)) == usual
    assert gone(mover(team, area("crops", 36, 20, 10, 40))) == rough
    assert gone(mover(team), action=Action.DOUBLE) == doubled


def test_at_night_a_move_is_8_at_most_and_never_doubled():
    assert gone(mover("sherman", rules={"light": "night"}), action=Action.DOUBLE) == 8


def test_the_double_stops_at_rough_ground_and_8_from_the_enemy_and_costs_the_shot():
    assert gone(mover("rifle", area("crops", 36, 13, 10, 4)), action=Action.DOUBLE) == 9
    position = mover("sherman", enemy={"d": unit("post", 36, 26)})
    assert gone(position, action=Action.DOUBLE) == 16
    assert not may_shoot(position.battle, position["a"])
    assert gone(mover("rifle", enemy={"d": unit("post", 43, 2)}), action=Action.DOUBLE) == 6


def test_a_move_keeps_2_from_the_enemy():
    assert gone(mover("sherman", enemy={"d": unit("post", 36, 10)})) == 6


def test_the_pinned_go_no_nearer_to_an_enemy_in_sight():
    assert gone(mover("rifle", pinned=True)) == 0
    assert gone(mover("rifle", area("hill", 20, 25, 30, 4), pinned=True)) == 6
    assert mover("rifle", pinned=True).move("a", 60, 2) == (42, 2)


@pytest.mark.parametrize(
    ("team", "terrain", "dice", "distance"),
    [
        ("rifle", "forest", "", 6),
        ("hmg", "forest", "", 6),
        ("sherman", "woods", "2", 8),
        ("sherman", "woods", "1", 3),
        ("sherman", "forest", "4", 8),
        ("sherman", "forest", "3", 3),
        ("panther", "woods", "14", 8),
        ("panther", "woods", "13", 3),
    ],
)
def test_bogging_down(team, terrain, dice, distance):
    position = mover(team, area(terrain, 36, 15, 10, 20))
    assert gone(position, dice) == distance
    assert position.teams("a")[0].is_bogged == (distance == 3)


@pytest.mark.parametrize("flag", ["is_bogged", "is_bailed_out"])
def test_a_tank_that_is_not_working_neither_moves_nor_fires(flag):
    position = mover("sherman", enemy={"d": unit("post", 36, 10)}).mark("a", **{flag: True})
    assert (gone(position), position.valid("a", "d")) == (0, 0)


def test_digging_in():
    for die, is_dug_in in (("3", False), ("4", True)):
        position = mover("3 rifle", pinned=True)
        position.move("a", 0, 0, die, Action.DIG_IN)
        assert [(team.is_dug_in, team.has_moved) for team in position.teams("a")] == [(is_dug_in, True)] * 3
        assert not may_shoot(position.battle, position["a"])
    position = mover("rifle", rules={"fire_after_digging": True})
    position.move("a", 0, 0, "4", Action.DIG_IN)
    assert may_shoot(position.battle, position["a"])


def test_prepared_positions_are_for_infantry_and_guns_until_they_move():
    rules = {"prepared_positions": True}
    assert [mover(team, rules=rules).teams("a")[0].is_dug_in for team in ("rifle", "pak40", "t34")] == [1, 1, 0]
    position = mover("rifle", rules=rules)
    position.move("a", 36, 3)
    assert not position.teams("a")[0].is_dug_in


def before(kind, team, y=2, **keys):
    """The obstacle runs from 4 to 6 up the table."""
    piece = {"piece": {"type": kind, "position": [36, 5]}}
    return Position({"a": unit(team, 36, y, **keys)}, FAR, sides__attacker__fortifications=piece)


@pytest.mark.parametrize(
    ("team", "dice", "distance"),
    [
        ("rifle", "4", 6),
        ("rifle", "3", 2),
        ("hmg", "4", 6),
        ("pak40", "", 2),
        ("sherman", "2", 12),
        ("sherman", "1", 2),
    ],
)
def test_crossing_wire(team, dice, distance):
    position = before("wire", team)
    assert gone(position, dice) == distance
    assert position.battle.obstacles[0].has_gap == (distance == 12)


@pytest.mark.parametrize(
    ("team", "dice", "distance", "hits", "left"),
    [
        ("rifle", "3", 2, 0, 1),
        ("rifle", "4 4", 6, 0, 1),
        ("rifle", "4 3 3", 2, 1, 1),
        ("rifle", "4 3 2", None, 1, 0),
        ("pioneer", "4 34", 6, 0, 1),
        ("sherman", "4 3 5", 2, 1, 1),
        ("sherman", "4 3 3 1", None, 1, 0),
    ],
)
def test_crossing_mines(team, dice, distance, hits, left):
    position = before("minefield", team)
    assert distance in (gone(position, dice), None)
    assert (position.counter("mine_hits", ATTACKER), position.left("a")) == (hits, left)
    assert position["a"].is_pinned == (hits and left and team != "sherman")


@pytest.mark.parametrize(
    ("kind", "team", "dice", "has_gap"),
    [("wire", "rifle", "4", True), ("wire", "rifle", "3", False), ("minefield", "pioneer", "34", True)],
)
def test_gapping_costs_the_move_and_the_shot(kind, team, dice, has_gap):
    position = before(kind, team, 3.5)
    assert position.move("a", 36, 48, dice, clears=True) == (36, 3.5)
    assert (position.battle.obstacles[0].has_gap, position.teams("a")[0].is_busy) == (has_gap, True)


def test_a_gap_lets_teams_through_and_pioneers_lift_the_piece():
    position = before("wire", "rifle", 3.5)
    position.move("a", 36, 48, "4", clears=True)
    assert position.move("a", 36, 48, clears=True) == (36, 9.5)
    position = before("minefield", "pioneer", 3.5)
    for _ in range(2):
        position.move("a", 36, 48, "4", clears=True)
    assert position.battle.obstacles[0].is_lifted


def test_only_pioneers_gap_mines():
    position = before("minefield", "rifle", 3.5)
    position.move("a", 36, 48, "3", clears=True)
    assert not position.teams("a")[0].is_busy


def test_a_trench_conceals_and_covers():
    trench = {"line": {"type": "trench", "position": [36, 2]}}
    team = Position({"a": unit("hmg", 36, 2)}, FAR, sides__attacker__fortifications=trench).teams("a")[0]
    assert (team.in_concealment, team.in_cover) == (True, True)


def test_a_team_stops_two_inches_from_the_first_of_many_enemies():
    rng, position = random.Random(0), mover("rifle", enemy={"d": unit("19 post", 36, 24)})
    enemies, stops = position.teams("d"), 0
    for _ in range(40):
        for enemy in enemies:
            enemy.x, enemy.y = rng.uniform(-30, 30), rng.uniform(-15, 15)
        begin_move(position.battle, position.mark("d")["a"], 99.0, 2.0)
        steps = (step / 10 for step in range(450))
        run = next((y for y in steps if any(math.dist((0, y - 22), (each.x, each.y)) < 2 for each in enemies)), 45)
        assert min(distance_to_enemy(position.battle, 0.0, -22.0, 0.0, 1.0), 45) == pytest.approx(run, abs=0.1)
        stops += run < 45
    assert 0 < stops < 40
