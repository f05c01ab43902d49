"""Speeds, wheels, turns, passing through friends, special manoeuvres, charges and flight."""

import math

import pytest

from sim.engine.tallies import Fate
from sim.games.fire_and_sword import turn
from sim.games.fire_and_sword.enums import Manoeuvre, MoraleState, Obstacles
from sim.games.fire_and_sword.rules import arcs_and_targets, charges, flight, morale, movement
from sim.tabletop.blocks import corners, heading
from sim.tabletop.geometry import Quadrant, block_of
from tests.games.fire_and_sword.position import Position, area, at, dice, near


def alone(kind, order="move", y=30, more=None, **values):
    position = Position({"unit": at(kind, 50, y, order=order, **values), "other": at("pikemen", 4, 4)}, more=more)
    return position, position.unit


def charge(position, unit, target):
    position.order(unit, "charge")
    return position.do(charges.begin_charge, unit, target)


@pytest.mark.parametrize(
    ("kind", "normal", "extra"), [("pancerni", 20, 20), ("reiters", 20, 10), ("janissaries", 10, 5), ("pikemen", 10, 0)]
)
def test_a_charge_makes_the_normal_move_now_and_the_extra_one_in_the_melee_step(kind, normal, extra):
    position = Position({"unit": at(kind, 50, 10)}, {"foe": at("pikemen", 50, 90)})
    charge(position, position.unit, position.foe)
    assert position.where(position.unit) == near(50, 10 + normal)
    position.do(charges.continue_charge, position.unit)
    assert position.where(position.unit) == near(50, 10 + normal + extra)


@pytest.mark.parametrize(("kind", "move"), [("pancerni", 20), ("reiters", 20), ("janissaries", 10), ("wagon", 10)])
def test_a_move_goes_backward_at_half_speed(kind, move):
    bonus = 5 * (kind == "wagon")  # it is one base wide
    for wanted, distance in (99, move + bonus), (-99, (move + bonus) / 2):
        position, unit = alone(kind)
        assert (position.advance(unit, wanted), position.advance(unit, wanted)) == (distance, 0)


@pytest.mark.parametrize(
    ("gun", "by_hand", "by_team", "limbering"),
    [
        ("light_gun", 10, 20, 1),
        ("light_mortar", 10, 20, 1),
        ("medium_gun", 5, 15, 2),
        ("heavy_gun", 2, 10, 2),
        ("siege_gun", 0, 5, 2),
        ("mortar", 0, 10, 2),
    ],
)
def test_guns(gun, by_hand, by_team, limbering):
    for mounted, distance in (False, by_hand), (True, by_team):
        position, unit = alone(gun, mounted=mounted)
        assert position.advance(unit, 99) == distance
        assert not position.order(unit, "charge")
    position, unit = alone(gun, "defence", mounted=True)
    assert position.steps(unit) == []
    assert position.drill(unit, Manoeuvre.UNLIMBER)
    assert position.steps(unit) == ([1] if limbering == 1 else [])
    assert position.drill(unit, Manoeuvre.LIMBER) == (limbering == 1)


@pytest.mark.parametrize(("gun", "shift"), [("heavy_gun", 2), ("siege_gun", 0), ("mortar", 0)])
def test_a_gun_that_cannot_be_manhandled_does_not_shift_under_defence(gun, shift):
    position, unit = alone(gun, "defence")
    assert position.advance(unit, 99) == shift


def test_a_siege_gun_turns_90_degrees_at_most():
    position, gun = alone("siege_gun", "defence")
    turns = Quadrant.REAR, Quadrant.RIGHT, Quadrant.RIGHT
    assert [position.drill(gun, Manoeuvre.TURN, way) for way in turns] == [False, True, False]
    assert position.facing(gun) == 90


@pytest.mark.parametrize(("kind", "march"), [("pikemen", 15), ("pancerni", 30)])
def test_a_column_marches_faster_but_only_under_move(kind, march):
    position, unit = alone(kind, frontage=1)
    assert position.advance(unit, 99) == march
    position.order(unit, "charge")
    assert unit.turn_flags.move_left == march * 2 / 3


def test_a_wheel_pivots_on_a_corner_and_is_measured_at_the_far_one():
    position, unit = alone("pancerni")
    pivot = corners(block_of(unit.at))[1]
    assert position.do(movement.wheel, unit, *heading(30), False)
    assert (position.facing(unit), corners(block_of(unit.at))[1]) == (30, near(*pivot))
    assert unit.turn_flags.move_left == pytest.approx(20 - math.hypot(8, 8) * math.pi / 6)
    for degrees in 0, 30, -90:  # any number, until the move is used up
        position.do(movement.wheel, unit, *heading(degrees), False)
    assert position.facing(unit) == round(30 - (math.degrees(20 / math.hypot(8, 8)) - 90))


@pytest.mark.parametrize(
    ("kind", "drill", "cost"),
    [
        ("pikemen", "military", 2),
        ("pikemen", "drilled", 4),
        ("pikemen", "undrilled", 5),
        ("pancerni", "military", 4),
        ("pancerni", "drilled", 7),
        ("pancerni", "undrilled", 10),
    ],
)
def test_turns_and_frontage_cost_by_drill(kind, drill, cost):
    for kernel, argument, facing, frontage in [
        (movement.make_turn, Quadrant.LEFT.value, 270, 2),
        (movement.make_turn, Quadrant.REAR.value, 180, 2),
        (movement.change_frontage, True, 0, 3),
    ]:
        position, unit = alone(kind, more={"units": {kind: {"drill": drill}}})
        move = unit.turn_flags.move_left
        assert position.do(kernel, unit, argument)
        assert (position.facing(unit), unit.frontage, position.advance(unit, 99)) == (facing, frontage, move - cost)


def test_a_quarter_turn_makes_files_into_ranks():
    position, unit = alone("musketeers")
    position.do(movement.make_turn, unit, Quadrant.RIGHT.value)
    assert (unit.frontage, unit.ranks, position.where(unit)) == (2, 3, near(50, 30))


def test_defence_shifts_2_cm_and_no_order_only_falls_back():
    position, unit = alone("pancerni", "defence")
    assert not position.do(movement.wheel, unit, *heading(5), False)
    assert (position.advance(unit, 99), position.advance(unit, -99)) == (2, 0)
    position, unit = alone("pancerni", "none")
    assert not position.do(movement.make_turn, unit, Quadrant.LEFT.value)
    assert (position.advance(unit, 99), position.advance(unit, -99)) == (0, 10)
    position.new_turn()
    assert position.do(movement.make_turn, unit, Quadrant.REAR.value)
    assert position.advance(unit, 99) == 13


@pytest.mark.parametrize(
    ("order", "has_shifted", "y", "distance"),
    [("defence", 0, 22, 20), ("none", 0, 22, 20), ("move", 0, 20, 2), ("defence", 1, 20, 3), ("none", 0, 23, 5)],
)
def test_passing_through_friends_who_stand_still(order, has_shifted, y, distance):
    position = Position({"horse": at("pancerni", 50, 10, order="move"), "foot": at("musketeers", 50, y, order=order)})
    position.advance(position.foot, has_shifted)
    assert position.advance(position.horse, 99, through=True) == distance
    assert bool(position.steps(position.foot)) == movement.may_move(position.foot) == (distance < 20)
    assert position.steps(position.horse) == [3]


def test_defence_is_a_manoeuvre_and_a_shot_or_two_manoeuvres():
    position, unit = alone("musketeers", "defence")
    assert position.drill(unit, Manoeuvre.TURN, Quadrant.REAR)
    assert (position.facing(unit), position.steps(unit)) == (180, [1])
    assert not position.drill(unit, Manoeuvre.CHANGE_FRONTAGE, 6)
    assert position.drill(unit, Manoeuvre.CHANGE_FRONTAGE, 5)
    assert (unit.frontage, position.steps(unit)) == (5, [])
    assert not position.drill(unit, Manoeuvre.TURN, Quadrant.REAR)
    position, unit = alone("musketeers", "move")
    assert not position.drill(unit, Manoeuvre.TURN, Quadrant.REAR)


def test_part_of_a_unit_may_face_another_way():
    position = Position({"unit": at("musketeers", 50, 30, order="defence")}, {"foe": at("pikemen", 68, 30)})
    assert (position.target(position.unit), charges.takes_in_flank(position.unit, 18.0, -20.0)) == (None, True)
    assert position.drill(position.unit, Manoeuvre.TURN_PART, Quadrant.RIGHT)
    assert (position.volley(position.unit), charges.takes_in_flank(position.unit, 18.0, -20.0)) == (
        (4, 4, set()),
        False,
    )
    assert arcs_and_targets.bases_along(position.unit, Quadrant.FRONT) == 2


@pytest.mark.parametrize(("frontage", "is_near_enough"), [(2, True), (1, False)])
def test_re_forming_takes_both_manoeuvres_and_no_base_exceeds_its_move(frontage, is_near_enough):
    position, unit = alone("musketeers", "defence", frontage=6 if frontage == 1 else 3)
    assert position.drill(unit, Manoeuvre.REFORM, frontage, heading(20)) == is_near_enough
    assert (position.facing(unit), position.steps(unit)) == ((20, []) if is_near_enough else (0, [1]))


def test_mounted_dragoons_move_as_cavalry():
    position, unit = alone("dragoons", "defence")
    assert not position.drill(unit, Manoeuvre.DISMOUNT)
    assert position.drill(unit, Manoeuvre.MOUNT)
    position.order(unit, "move")
    assert position.advance(unit, 99) == 20
    position, unit = alone("musketeers", "defence")
    assert not position.drill(unit, Manoeuvre.MOUNT)


@pytest.mark.parametrize(("kind", "cost"), [("chevaux_de_frise", 1), ("gulyay_gorod", 2)])
def test_obstacles_cost_by_type(kind, cost):
    position, unit = alone("musketeers", "defence", more={"units": {"musketeers": {"obstacles": kind}}})
    for manoeuvre, state in (Manoeuvre.SET_OBSTACLES, Obstacles.SET), (Manoeuvre.CLEAR_OBSTACLES, Obstacles.CARRIED):
        position.new_turn()
        assert position.drill(unit, manoeuvre)
        assert (unit.turn_flags.manoeuvres, unit.obstacles) == (cost, state)


@pytest.mark.parametrize(("y", "touches"), [(26, True), (25.9, False)])
def test_a_touching_wagon_gives_ammunition_and_lances(y, touches):
    position = Position(
        {"unit": at("winged_hussars", 50, 30, order="defence", ammunition=0), "wagon": at("wagon", 50, y)}
    )
    position.unit.has_lance = False
    assert position.drill(position.unit, Manoeuvre.RESUPPLY) == position.unit.has_lance == touches
    assert position.unit.ammunition == 3 * touches


def test_ammunition_is_shared_and_gathered():
    position = Position(
        {"unit": at("musketeers", 50, 30, order="defence", ammunition=0), "friend": at("dragoons", 60, 30)}
    )
    assert not position.drill(position.unit, Manoeuvre.GATHER)
    assert position.drill(position.unit, Manoeuvre.SHARE)
    position.unit.fallen_rounds = 2
    assert position.drill(position.unit, Manoeuvre.GATHER)
    assert (position.unit.ammunition, position.friend.ammunition, position.unit.fallen_rounds) == (5, 3, 0)


def test_a_charge_need_not_be_at_the_nearest_but_is_at_an_officer_only_if_he_is():
    blue = {
        "near": at("pikemen", 35, 30),
        "far": at("pikemen", 50, 45),
        "hidden": at("pikemen", 50, 70),
        "chief": at("commander", 75, 40),
        "rash": at("deputy", 62, 16),
    }
    position = Position({"unit": at("pancerni", 50, 10)}, blue)
    legal = [name for name in blue if charges.may_charge(position.battle, position.unit, getattr(position, name))]
    assert legal == ["near", "far", "rash"]
    assert not charge(position, position.unit, position.hidden)
    assert position.where(position.unit) == near(50, 10)


@pytest.mark.parametrize("is_hemmed_in", [False, True])
def test_a_charge_wheels_once_and_backward_if_it_must(is_hemmed_in):
    red = {"unit": at("winged_hussars", 50, 20)} | ({"friend": at("wagon", 44, 24)} if is_hemmed_in else {})
    position = Position(red, {"foe": at("pikemen", 66, 42)})
    charge(position, position.unit, position.foe)
    position.do(charges.continue_charge, position.unit)
    assert (position.counted("wheels"), position.unit.foe) == (1, position.foe.number)
    x, y = (22, 20) if is_hemmed_in else (10, 20)  # from the corner that stays, to the target
    assert position.facing(position.unit) == round(math.degrees(math.atan2(x, y)))


@pytest.mark.parametrize(
    ("kind", "normal", "later"),
    [("pancerni", 20, 40), ("reiters", 20, 30), ("janissaries", 10, 15), ("pikemen", 10, 15)],
)
def test_flight_is_at_normal_speed_on_the_failed_test_and_faster_afterwards(kind, normal, later):
    position, unit = alone(kind, y=90, state="disorganised")
    with dice(10):
        position.do(morale.take_morale_test, unit, 0)
    position.do(flight.resolve_routs)
    assert (unit.morale_state, position.where(unit), position.steps(unit)) == (
        MoraleState.FLEEING,
        near(50, 90 - normal),
        [],
    )
    position.do(turn.movement_phase)
    assert position.where(unit) == near(50, 90 - normal - later)


def test_a_fugitive_is_gone_at_its_own_edge():
    position, unit = alone("pikemen", "none", y=18, state="fleeing")
    position.do(turn.movement_phase)
    assert (unit.is_present, unit.fate, unit.bases_left) == (False, Fate.FLED, 4)


def test_flight_goes_round_what_it_can():
    position = Position({"unit": at("pancerni", 50, 80, state="fleeing"), "friend": at("musketeers", 50, 50)})
    with dice():
        position.do(flight.flee, position.unit, 40.0)
    assert (position.where(position.unit), position.steps(position.friend)) == (near(70, 80 - 20 * math.sqrt(3)), [3])


def test_flight_goes_through_friends_who_test_morale_and_cannot_fire():
    position = Position(
        {"unit": at("pancerni", 50, 80, state="fleeing"), "friend": at("musketeers", 50, 72, frontage=6)}
    )
    with dice(5):
        position.do(flight.flee, position.unit, 40.0)
    assert position.where(position.unit) == near(50, 40)
    assert (position.friend.morale_state, position.steps(position.friend)) == (MoraleState.DISORGANISED, [])


def test_with_no_way_past_a_fugitive_is_destroyed():
    blue = {"left": at("pikemen", 41, 80), "right": at("pikemen", 59, 80)}
    position = Position({"unit": at("pancerni", 50, 80, state="fleeing")}, blue, [area("water", 50, 72, 60, 4)])
    position.do(flight.flee, position.unit, 40.0)
    assert (position.unit.fate, position.battle.sides[0].casualties) == (Fate.DESTROYED, 4)
