"""The heuristic's choices in positions where the right one is plain, and its guess at where moves end."""

import math
import random

import pytest

from sim.games.custom_table import turn
from sim.games.custom_table.ai import candidate_list, heuristic, roster, survey
from sim.games.custom_table.ai.move_estimate import move_ends
from sim.games.custom_table.ai.sight_estimate import hidden_from
from sim.games.custom_table.enums import NO_ACTION, EventKind
from sim.games.custom_table.rules import activation
from sim.games.custom_table.rules.auras import is_shielded
from sim.games.custom_table.rules.terrain import can_see
from sim.simd import splat_wide
from tests.games.custom_table.position import RIFLE, SWORD, Position, area, areas, at

HIT = [{"name": "hit", "die": 6, "at_least": "5 + cover"}]
BLADES, RIFLES = {"weapons": {"sword": SWORD | {"attacks": 3}}}, {"weapons": {"rifle": RIFLE}}


def acted(position, name="a"):
    position.call(activation.activate, position.call(heuristic.order_for, name))
    return position


def objective_at(x, y):
    return {"table": {"objectives": {"flag": {"position": [x, y]}}}}


def test_an_assault_unit_closes_and_then_charges():
    position = Position({"a": at(24, 6, **BLADES)}, {"z": at(24, 30, move=0, **RIFLES)}, attack=HIT)
    assert acted(position).gap("a", "z") <= 12
    assert acted(position).strikes()[0][0] == "a"


def test_a_shooter_fires_and_does_not_charge_an_assault_unit():
    position = acted(Position({"a": at(24, 20)}, {"z": at(24, 30, **BLADES)}, attack=HIT))
    assert position.events(EventKind.SHOOT)
    assert not position.events(EventKind.CHARGE)


def test_a_shooter_steps_into_cover_that_it_can_fire_from():
    ruins = areas(area("ruins", 28, 20, 3))
    position = acted(Position({"a": at(24, 20, **RIFLES)}, {"z": at(24, 34, **RIFLES)}, ruins, attack=HIT))
    assert position["a"].in_cover
    assert position.events(EventKind.SHOOT)


def test_a_shooter_moves_to_see_round_a_wood():
    wood = areas(area("woods", 24, 24, 2))
    position = Position({"a": at(24, 15, **RIFLES)}, {"z": at(24, 33, weapons={}, move=0)}, wood, attack=HIT)
    assert not can_see(position.battle, position["a"], position["z"])
    assert acted(position).events(EventKind.SHOOT)


def test_of_two_like_targets_it_shoots_the_dearer():
    enemies = {"y": at(20, 30, points=50), "z": at(28, 30, points=200)}
    position = acted(Position({"a": at(24, 10, move=0)}, enemies, attack=HIT))
    assert [position.ids[event.target] for event in position.events(EventKind.SHOOT)] == ["z"]


def test_in_the_last_round_it_gives_up_a_shot_to_take_an_objective():
    sides = {"a": at(24, 10)}, {"z": at(44, 10, move=0)}
    position = acted(Position(*sides, objective_at(24, 24), attack=HIT, turns=1, at_limit="objectives"))
    assert position["a"].objectives
    assert not position.events(EventKind.SHOOT)


def test_two_units_take_an_objective_each():
    flags = {"table": {"objectives": {"near": {"position": [20, 20]}, "far": {"position": [34, 20]}}}}
    red = {"a": at(22, 12), "b": at(26, 12)}
    position = Position(red, {"z": at(2, 46, move=0)}, flags, attack=HIT, turns=1, at_limit="objectives")
    assert acted(acted(position), "b")["a"].objectives | position["b"].objectives == 0b11


def shot_at(position):
    return [position.ids[event.target] for event in position.events(EventKind.SHOOT)]


def test_in_the_last_round_it_shoots_the_enemy_that_holds_an_objective_and_not_a_dearer_one():
    enemies = {"y": at(20, 30, models=3, points=30, move=0), "z": at(34, 30, models=3, points=90, move=0)}
    position = Position(
        {"a": at(27, 10, move=0)}, enemies, objective_at(20, 30), attack=HIT, turns=1, at_limit="objectives"
    )
    assert shot_at(acted(position)) == ["y"]


def test_of_two_like_targets_it_shoots_the_one_that_would_fail_its_morale():
    enemies = {"y": at(20, 30, left=6, nerve=1), "z": at(28, 30, left=6, nerve=7)}
    morale = {"die": 6, "at_least": "unit.nerve", "tested": "after_attack"}
    assert shot_at(acted(Position({"a": at(24, 10, move=0, nerve=1)}, enemies, attack=HIT, morale=morale))) == ["z"]


def test_a_hero_joins_his_troops():
    red = {"a": at(14, 12, models=1, wounds=3, hero=True, **RIFLES), "b": at(22, 14, hero=False)}
    position = Position(red, {"z": at(20, 30, hero=False, **RIFLES)}, attack=HIT, shielded="unit.hero")
    assert is_shielded(acted(position).battle, position["a"])


def test_a_reserve_arrives_by_the_free_objective():
    red = {"a": at(None, None, late=True), "b": at(2, 2, late=False, move=0)}
    rules = {"reserve": "unit.late", "reserve_round": 1, "turns": 1, "at_limit": "objectives"}
    position = Position(red, {"z": at(2, 46, late=False)}, objective_at(40, 24), attack=HIT, **rules)
    assert position["a"].objectives


def test_deployment_puts_a_shooter_in_cover_and_an_assault_unit_on_the_front_line():
    red = {"a": at(None, None, **RIFLES), "b": at(None, None, **BLADES)}
    position = Position(red, {"z": at(24, 46)}, areas(area("ruins", 27, 9, 2.5)), attack=HIT)
    assert position["a"].in_cover
    assert position.where("b")[1] == 11


def test_listed_deployment_keeps_the_packed_places():
    more = areas(area("ruins", 27, 9, 2.5)) | {"sides": {"red": {"tactics": {"deployment": "listed"}}}}
    assert Position({"a": at(None, None, **RIFLES)}, {"z": at(24, 46)}, more, attack=HIT).where("a") == (24, 11)


def test_its_guess_at_the_end_of_a_move_is_where_the_rules_put_it():
    ground = areas(area("mud", 30, 24, 3), area("mud", 20, 30, size=[6, 3], facing=30), area("rock", 18, 18, 2))
    red, blue = {"a": at(24, 24), "b": at(24, 18)}, {"z": at(28, 31)}
    position, chance = Position(red, blue, ground), random.Random(0)
    battle, unit, shortened = position.battle, position["a"], 0
    for _ in range(200):
        goal = chance.uniform(10, 38), chance.uniform(10, 38)
        position.put("a", 24, 24)
        position.call(roster.note_units)
        position.call(survey.survey, "a", 10.0)
        candidate_list.add_point(battle, *position.spec.table.centred(goal), True)
        candidate_list.give_move(battle, candidate_list.Move(NO_ACTION, (10.0, 5.0), 0.0, (0.0, 0.0), 0.0), 0)
        x, y, _ = move_ends(battle, unit, 0)
        end = position.move("a", *goal, (10.0, 5.0))
        assert position.spec.table.position(x[0], y[0]) == pytest.approx(end, abs=0.01)
        shortened += math.dist(end, (24, 24)) < min(math.dist(goal, (24, 24)), 10) - 0.1
    assert shortened > 50


def test_its_guess_at_sight_is_that_of_the_rules():
    woods = [area("woods", 6 + 9 * (n % 5), 14 + 18 * (n // 5), 2 + n % 3) for n in range(10)]
    ground = areas(*woods, area("ruins", 24, 23, size=[6, 3], facing=30))
    position, chance, hidden = Position({"a": at(2, 2)}, {"z": at(46, 46)}, ground), random.Random(0), 0
    battle, unit, enemy = position.battle, position["a"], position["z"]
    for _ in range(200):
        for name in "az":
            position.put(name, chance.uniform(1, 47), chance.uniform(1, 47))
        guess = hidden_from(battle, enemy.x, enemy.y, splat_wide(unit.x), splat_wide(unit.y)) != 0
        assert guess != can_see(battle, unit, enemy)
        hidden += guess
    assert 40 < hidden < 160


def test_an_army_of_more_than_eight_is_weighed_to_its_last_unit():
    enemies = {f"z{number}": at(4 + 4 * number, 30, points=50 + 200 * (number == 10)) for number in range(11)}
    assert shot_at(acted(Position({"a": at(36, 12, move=0)}, enemies, attack=HIT))) == ["z10"]


def test_search_is_offered_other_orders_and_other_units():
    position = Position({"a": at(20, 10), "b": at(28, 10)}, {"z": at(24, 40)}, attack=HIT)
    options = [position.battle.options[place] for place in range(position.call(turn.shortlist) - 1)]
    assert {option.unit for option in options} == {0, 1}
    assert len({(option.unit, option.action, option.x, option.y) for option in options}) == len(options) > 2


HERO = {"models": 1, "wounds": 3, "hero": True}
SCOUTING = {"attack": HIT, "scout": "12 * unit.scout", "at_limit": "objectives"}


def test_a_scout_takes_its_head_start_unless_it_is_a_heros_only_shield():
    def after_head_start(hero_x):
        red = {"a": at(24, 10, scout=True), "b": at(hero_x, 8, **HERO)}
        rules = SCOUTING | {"shielded": "unit.hero", "defaults": {"unit": {"hero": False, "scout": False}}}
        return Position(red, {"z": at(24, 46, **BLADES)}, objective_at(24, 24), **rules)

    assert after_head_start(4).where("a")[1] > 16
    position = after_head_start(24)
    assert is_shielded(position.battle, position["b"])


def test_a_scout_does_not_mind_dangerous_ground():
    def end(*ground):
        more = {"table": objective_at(24, 24)["table"] | areas(*ground)["table"]}
        rules = SCOUTING | {"dangerous": {"die": 6, "at_least": 6}}
        return Position({"a": at(24, 10, scout=True)}, {"z": at(24, 46, scout=False)}, more, **rules).where("a")

    assert end(area("mines", 24, 15, size=[48, 2])) == end() != (24, 10)


def test_a_hero_deploys_beside_his_troops_if_there_is_no_room_behind_them():
    red = {"a": at(None, None, **HERO), "b": at(10, 8, hero=False), "c": at(10, 5, **HERO)}
    position = Position(red, {"z": at(24, 46, hero=False)}, attack=HIT, shielded="unit.hero")
    assert is_shielded(position.battle, position["a"])


def test_a_hero_with_no_troops_to_shield_him_deploys_on_the_front_line():
    red = {"a": at(None, None, **HERO), "b": at(10, 8, models=1, hero=False)}
    assert Position(red, {"z": at(24, 46, hero=False)}, attack=HIT, shielded="unit.hero").where("a")[1] == 11


@pytest.mark.parametrize(("flag_y", "charges"), [(20, False), (32, True)])
def test_in_the_last_round_it_charges_onto_an_objective_but_not_off_one(flag_y, charges):
    sides = {"a": at(24, 20, move=0, **BLADES)}, {"z": at(24, 30, models=3, points=10, move=0, weapons={})}
    actions = {"attack": {"move": "unit.move", "charge": 12}}
    position = Position(*sides, objective_at(24, flag_y), attack=HIT, turns=1, at_limit="objectives", actions=actions)
    assert bool(acted(position).events(EventKind.CHARGE)) == charges
