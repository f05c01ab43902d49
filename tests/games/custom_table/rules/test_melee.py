"""Charges, the order of blows, the result, and what comes after."""

import pytest

from sim.games.custom_table.enums import Counter, EventKind
from sim.games.custom_table.rules import charges, melee, reserves
from tests.games.custom_table.position import BLUE, FAILS, RED, Position, area, areas, at
from tests.support import HIT_ON_4, assert_rate

TOUGH = {"wounds": 10}
CHARGER, TARGET = {"a": at(24, 10, **TOUGH)}, {"z": at(24, 20, **TOUGH)}
LOCKED = {"after": "locked"}
ACTIONS = {"attack": {"shoot": True, "charge": 12}, "leave": {"move": "unit.move", "falls_back": True}}


def charged(*arguments, allowance=(12.0, 6.0), **rules):
    position = Position(*arguments, **rules)
    position.call(charges.charge, "a", "z", allowance)
    return position


@pytest.mark.parametrize(("roll", "y", "failures"), [(8.0, 18, 0), (7.9, 10, 1)])
def test_a_charge_reaches_contact_or_does_not_move(roll, y, failures):
    position = charged(CHARGER, TARGET, allowance=(roll, roll), melee=LOCKED)
    assert (position.where("a"), position.count(Counter.FAILED_CHARGES, RED)) == ((24, y), failures)
    assert bool(position.strikes()) != failures


@pytest.mark.parametrize(
    ("ground", "lands"),
    [(area("mud", 24, 15, 1), False), (area("mud", 27, 15, 1), True), (area("rock", 24, 15, size=[20, 1]), False)],
)
def test_terrain_in_its_way_slows_or_bars_a_charge(ground, lands):
    assert bool(charged(CHARGER, TARGET, areas(ground)).strikes()) == lands
    assert charged(CHARGER, TARGET, areas(ground), ignores_terrain=True).strikes()


def test_a_charge_needs_no_sight():
    assert charged(CHARGER, TARGET, areas(area("ruins", 24, 15, 2))).strikes()


def test_an_enemy_screens_another_but_a_friend_in_contact_only_sends_the_charger_round():
    assert not charged(CHARGER, TARGET | {"y": at(24, 15, diameter=4)}).strikes()
    position = charged(CHARGER | {"b": at(24, 18)}, TARGET, melee=LOCKED)
    assert position.gap("a", "z") == 0 <= position.gap("a", "b")


def test_dangerous_ground_takes_its_toll_before_the_blows():
    assert charged(CHARGER, TARGET, areas(area("mines", 24, 15, 1)), dangerous=FAILS).strikes()[0] == ("a", 9)


@pytest.mark.parametrize(
    ("order", "quick", "strikes"),
    [
        ("charger", "", [("a", 10), ("z", 9)]),
        ("together", "", [("a", 10), ("z", 10)]),
        ("charger", "z", [("z", 10), ("a", 9)]),
        ("together", "z", [("z", 10), ("a", 9)]),
        ("together", "a", [("a", 10), ("z", 9)]),
        ("charger", "az", [("a", 10), ("z", 9)]),
        ("together", "az", [("a", 10), ("z", 10)]),
    ],
)
def test_the_order_of_blows(order, quick, strikes):
    red, blue = ({name: at(24, y, quick=name in quick, **TOUGH)} for name, y in (("a", 10), ("z", 20)))
    assert charged(red, blue, melee={"order": order, "strikes_first": "unit.quick"}).strikes() == strikes


@pytest.mark.parametrize(("order", "stands"), [("charger", True), ("together", False)])
def test_the_dead_strike_only_if_both_strike_together(order, stands):
    position = charged({"a": at(24, 10)}, {"z": at(24, 20)}, melee={"order": order})
    assert (position.stands("a"), position.stands("z")) == (stands, False)


def test_only_the_charger_has_charged_and_a_unit_is_fatigued_for_the_round():
    position = charged(
        {"a": at(24, 10, models=1, wounds=50)},
        {"z": at(24, 20, models=1, wounds=50)},
        attacks="2 + 4 * charged - attacker.fatigued",
        conditions=["charged"],
    )
    position.act("z", "charge", target="a")
    position.next_round()
    position.act("z", "charge", target="a")
    assert position.strikes() == [("a", 6), ("z", 2), ("z", 5), ("a", 1), ("z", 6), ("a", 2)]


def test_each_strike_has_its_own_dice():
    lone = {"models": 1, "wounds": 9}
    position, same = Position({"a": at(24, 10, **lone)}, {"z": at(24, 12, **lone)}, attack=[HIT_ON_4], melee=LOCKED), []
    for trial in range(200):
        position.restart(trial).act("a")
        position.act("z")
        first, answer, _, second = (wounds for _, wounds in position.strikes())
        same.append((first == answer, first == second))
    for matches in zip(*same, strict=True):
        assert_rate(sum(matches), 200, 0.5)


@pytest.mark.parametrize(("how_often", "strikers"), [("always", "azbzzaaz"), ("once", "azbzaaz")])
def test_how_often_a_unit_strikes_back(how_often, strikers):
    position = Position(CHARGER | {"b": at(30, 20, **TOUGH)}, TARGET, melee={"strikes_back": how_often})
    for name, target in ("az", "bz", "za", "az"):
        position.act(name, "charge", target=target)
    assert "".join(name for name, _ in position.strikes()) == strikers


def test_the_charger_steps_back_by_the_spacing_unless_its_target_is_gone():
    assert charged(CHARGER, TARGET, spacing=2).where("a") == (24, 16)
    assert charged(CHARGER, {"z": at(24, 20), "y": at(4, 44)}).where("a") == (24, 18)


def test_a_charger_with_no_room_to_step_back_takes_the_shortest_sidestep():
    x, y = charged(CHARGER | {"b": at(24, 15.5)}, TARGET).where("a")
    assert (round(abs(x - 24), 3), y) == (1.732, 17)  # 2 from (24, 18), at 60 degrees


def test_a_charger_with_no_room_to_sidestep_retraces_its_path():
    lane = areas(*(area("rock", x, 18, size=[4, 12]) for x in (20.9, 27.1)))
    assert charged(CHARGER | {"b": at(24, 15.5)}, TARGET, lane).where("a") == (24, 13.5)


def test_locked_units_fight_on_until_one_falls_back():
    position = charged(CHARGER, TARGET, melee=LOCKED, actions=ACTIONS)
    position.act("z", "attack")
    assert [name for name, _ in position.strikes()] == ["a", "z", "z", "a"]
    position.act("a", "leave", (24, 0))
    assert (position.where("a"), len(position.strikes())) == ((24, 12), 4)
    assert (position["a"].engaged, position["z"].engaged, position.count(Counter.FALL_BACKS, RED)) == (0, 0, 1)
    position.act("a", "leave", (24, 0))
    assert position.where("a") == (24, 12)


def test_a_unit_that_cannot_get_clear_fights_instead():
    position = Position({"a": at(24, 1.5, **TOUGH)}, {"z": at(24, 3.5, **TOUGH)}, melee=LOCKED, actions=ACTIONS)
    position.act("a", "leave", (24, 0))
    assert (position.where("a"), position.strikes()) == ((24, 1.5), [("a", 10), ("z", 9)])


def test_a_unit_is_free_once_its_enemy_is_gone():
    assert not charged(CHARGER, {"z": at(24, 20)}, melee=LOCKED)["a"].engaged


@pytest.mark.parametrize(("x", "is_locked"), [(26.9, True), (27, False)])
def test_a_charger_is_locked_with_every_enemy_that_it_ends_within_the_spacing_of(x, is_locked):
    position = charged(CHARGER, TARGET | {"y": at(x, 18)}, melee=LOCKED)
    assert (bool(position["y"].engaged), position["y"].models_left) == (is_locked, 10)


def test_a_reserve_that_is_charged_as_it_arrives_still_fights_in_its_activation():
    red = {"a": at(None, None, **TOUGH), "b": at(4, 4)}
    position = Position(red, TARGET, melee=LOCKED, reserve=True)
    position.call(reserves.arrive, "a", 0.0, -16.0)
    position.act("z", "charge", target="a")
    position.act("a")
    assert [name for name, _ in position.strikes()] == ["z", "a", "a", "z"]


@pytest.mark.parametrize(
    ("result", "dealt", "loser"),
    [
        ("wounds", (3, 2), "z"),
        ("wounds", (2, 3), "a"),
        ("wounds", (2, 2), None),
        ("wounds + charged / 2", (2, 2), "z"),
        ("wounds + unit.models_left", (3, 2), None),
        ("-wounds", (100, 0), "a"),
    ],
)
def test_the_unit_with_the_lower_result_tests(result, dealt, loser):
    red = {"a": at(24, 10, 9, **TOUGH)}
    position = Position(red, TARGET, melee={"result": result, "loser_tests": True}, morale=FAILS)
    position.call(melee.settle_melee, "a", "z", True, dealt)
    assert [position.ids[event.unit] for event in position.events(EventKind.FLEE)] == [loser] * bool(loser)
    assert [position.count(Counter.MELEES_WON, side) for side in (RED, BLUE)] == [loser == "z", loser == "a"]


@pytest.mark.parametrize(("loser_tests", "tested"), [(True, "z"), (False, "az")])
def test_the_result_stands_in_for_tests_after_an_attack(loser_tests, tested):
    morale = FAILS | {"below": 1, "tested": "after_attack", "on_fail": "shaken"}
    position = charged(
        {"a": at(24, 10)}, {"z": at(24, 20, models=13)}, melee={"loser_tests": loser_tests}, morale=morale
    )
    assert "".join(name for name in "az" if position[name].shaken) == tested
