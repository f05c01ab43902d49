"""The three steps of combat: arcs, targets, modifiers, the ways to fire, melee and morale. Then victory."""

from unittest import mock

import pytest

from sim.engine.tallies import DRAWN
from sim.games.fire_and_sword import GAME, turn
from sim.games.fire_and_sword.ai import reactions
from sim.games.fire_and_sword.enums import EventKind, FireMode, Manoeuvre, MoraleState, Step
from sim.games.fire_and_sword.rules import charges, melee, morale, rolls, victory
from tests.games.fire_and_sword.position import Position, area, at, dice, near

MISS = 10


def facing_off(kind="musketeers", gap=10, foe="pikemen", order="defence", areas=(), more=None, **values):
    """The shooter's front is at y = 30, and the target is 8 cm deep."""
    depth = {"reiters": 12, "tatars": 4, "winged_hussars": 4, "light_gun": 4, "mortar": 4}.get(kind, 8)
    red = {"unit": at(kind, 50, 30 - depth / 2, order=order, **values)}
    return Position(red, {"foe": at(foe, 50, 34 + gap)}, areas, more)


def charged(kind, order, charger="pikemen", gap=8, **rules):
    """Blue's charge has made its normal move."""
    position = Position(
        {"unit": at(kind, 50, 26, order=order)}, {"foe": at(charger, 50, 34 + gap, ammunition=0)}, **rules
    )
    position.order(position.foe, "charge")
    position.do(charges.begin_charge, position.foe, position.unit)
    return position


def test_a_test_passes_at_or_below_its_number():
    with dice(2, 10, 8, 3, 4, 5):
        assert rolls.roll_attack(rolls.dice_tables(), 0, 4, 3, 3, 4) == (2, 1)
    assert [rolls.clamp_needed(needed) for needed in (-2, 0, 1, 9, 10, 14)] == [1, 1, 1, 9, 9, 9]


@pytest.mark.parametrize(("order", "steps"), [("defence", [1]), ("move", [3]), ("none", [3]), ("charge", [3])])
def test_the_order_says_in_which_step_a_unit_fires(order, steps):
    position = facing_off(order="none")
    assert order == "none" or position.order(position.unit, order)
    assert position.steps(position.unit) == steps


def gun_duel(blue_order):
    return Position(
        {"red": at("light_gun", 50, 40, order="defence")}, {"blue": at("light_gun", 50, 60, order=blue_order)}
    )


def test_bases_lost_in_a_step_still_act_in_it():
    position = gun_duel("defence")
    position.red.wounds = position.blue.wounds = 1
    with dice(1, MISS, 9, 1, MISS, 9):
        position.do(turn.combat_phase)
    assert not position.red.is_present
    assert not position.blue.is_present


def test_bases_lost_in_an_earlier_step_do_not():
    position = gun_duel("move")
    position.blue.wounds = 1
    with dice(1, MISS, 9):
        position.do(turn.combat_phase)
    assert (position.blue.is_present, position.blue.ammunition) == (False, 8)


def test_one_rank_fires_and_failed_saves_are_wounds():
    """Resistance 5 less Effectiveness 2 saves on 3. The third wound costs a base, and so a Morale test."""
    position = facing_off(foe="pancerni", more={"sides": {"red": {"tactics": {"drill": "stand"}}}})
    with dice(1, 2, 3, 4, 4, 5, 3, 4, 4, 9, 10, 5):
        position.fire(Step.STANDING_FIRE)
    assert (position.foe.wounds, position.foe.bases, position.foe.morale_state, position.unit.ammunition) == (
        8,
        3,
        MoraleState.GOOD_ORDER,
        5,
    )
    assert position.steps(position.unit) == []


def test_with_no_ammunition_there_is_no_shot():
    position = facing_off(ammunition=0)
    assert position.steps(position.unit) == []


@pytest.mark.parametrize(
    ("kind", "x", "y", "is_seen"),
    [
        ("cossack_horse", 65.9, 38, True),
        ("cossack_horse", 66.1, 38, False),
        ("cossack_horse", 35, 26, False),
        ("pancerni", 35, 26, True),
        ("pancerni", 65, 26, False),
        ("pancerni", 50, 10, False),
    ],
)
def test_the_front_arc_and_the_left_one_of_horse_archers(kind, x, y, is_seen):
    """The front right corner is at [54, 30], and the wagon is 4 cm square."""
    position = Position({"unit": at(kind, 50, 26)}, {"foe": at("wagon", x, y), "far": at("pikemen", 96, 96)})
    assert position.target(position.unit) == ("foe" if is_seen else None)


def test_the_target_is_the_nearest_in_arc_and_range_unless_the_unit_is_charged():
    blue = {"behind": at("pikemen", 50, 15), "near": at("pikemen", 38, 44), "far": at("pancerni", 52, 66)}
    position = Position({"unit": at("musketeers", 50, 26)}, blue)
    assert position.target(position.unit) == "near"
    position.order(position.far, "charge")
    position.do(charges.begin_charge, position.far, position.unit)
    assert position.aim(position.unit)[:2] == near(position.far.number, 12)


@pytest.mark.parametrize(
    ("kind", "x", "is_seen"), [("pancerni", 50, False), ("pancerni", 54, True), ("tatars", 50, True)]
)
def test_only_some_bows_shoot_over_friends(kind, x, is_seen):
    position = Position({"unit": at(kind, 50, 26), "friend": at("pikemen", x, 36)}, {"foe": at("pikemen", 50, 48)})
    assert (position.target(position.unit) == "foe") == is_seen


@pytest.mark.parametrize(("x", "volley"), [(50, None), (55, (6, 2, {"in_melee", "long_range"}))])
def test_a_unit_in_melee_can_be_shot_if_a_base_shows(x, volley):
    red = {"unit": at("musketeers", 50, 26, order="defence"), "friend": at("pikemen", x, 38)}
    position = Position(red, {"foe": at("pikemen", 50, 48)})
    position.order(position.friend, "charge")
    position.do(charges.begin_charge, position.friend, position.foe)
    assert (position.foe.foe, position.volley(position.unit)) == (position.friend.number, volley)


@pytest.mark.parametrize(
    ("kind", "gap", "wood", "is_seen"),
    [
        ("mortar", 9.9, None, False),
        ("mortar", 10, None, True),
        ("light_gun", 30, 45, False),
        ("mortar", 30, 45, True),
        ("mortar", 30, 53.9, True),
        ("mortar", 30, 54.1, False),
    ],
)
def test_mortars_fire_over_terrain_but_not_close_by_or_into_a_dead_zone(kind, gap, wood, is_seen):
    """Woods are 8 cm high, and the target's centre is at y = 64."""
    position = facing_off(kind, gap, areas=[area("woods", 50, wood, 30, 4)] if wood else [])
    assert (position.target(position.unit) == "foe") == is_seen


@pytest.mark.parametrize(
    ("values", "skill", "modifiers"),
    [
        ({}, 4, ""),
        ({"areas": [area("woods", 50, 44, 9, 9)]}, 3, "cover"),
        ({"areas": [area("buildings", 50, 44, 9, 9)]}, 3, "cover"),
        ({"areas": [area("works", 50, 44, 9, 9)]}, 2, "works"),
        ({"areas": [area("works", 50, 44, 9, 9), area("woods", 50, 44, 9, 9)]}, 2, "works"),
        ({"foe": "tatars", "gap": 5}, 3, "skirmishers"),
        ({"areas": [area("smoke", 50, 35, 9, 2)]}, 3, "poor_visibility"),
        ({"areas": [area("smoke", 50, 35, 9, 2)], "more": {"rules": {"poor_visibility": True}}}, 3, "poor_visibility"),
        ({"order": "move"}, 3, "moved"),
        ({"order": "none"}, 3, "moved"),
        ({"kind": "pancerni"}, 2, "mounted"),
        ({"kind": "dragoons", "mounted": True}, 2, "mounted"),
        ({"kind": "tatars"}, 3, ""),
        ({"gap": 10.1}, 3, "long_range"),
        ({"gap": 20}, 3, "long_range"),
        ({"gap": 20.1}, 2, "maximum_range"),
        ({"gap": 40}, 2, "maximum_range"),
        ({"state": "disorganised"}, 3, "disorganised"),
        ({"kind": "pancerni", "order": "move", "gap": 25}, -1, "mounted moved maximum_range"),
    ],
)
def test_modifiers_to_skill(values, skill, modifiers):
    position = facing_off(**values)
    assert position.volley(position.unit)[1:] == (skill, set(modifiers.split()))


def test_beyond_maximum_range_there_is_no_target():
    position = facing_off(gap=40.1)
    assert position.target(position.unit) is None


def test_wagons_and_a_gulyay_gorod_are_cover():
    blue = {"foe": at("musketeers", 50, 44, order="defence"), "wagon": at("wagon", 50, 50)}
    position = Position({"unit": at("musketeers", 50, 26, order="defence")}, blue)
    assert position.volley(position.unit)[2] == {"cover"}
    del blue["wagon"]
    more = {"units": {"musketeers": {"obstacles": "gulyay_gorod"}}}
    position = Position({"unit": at("musketeers", 50, 26, order="defence")}, blue, more=more)
    assert position.volley(position.unit)[2] == set()
    position.drill(position.foe, Manoeuvre.SET_OBSTACLES)
    assert position.volley(position.unit)[2] == {"cover"}


@pytest.mark.parametrize(("always", "saves"), [(True, [1]), (False, [])])
def test_whether_a_one_always_hits(always, saves):
    position = facing_off("pancerni", 15, order="move", more={"rules": {"ones_always_hit": always}})
    with mock.patch.object(reactions, "choose_mode", return_value=FireMode.ONE_RANK), dice(1, 2, *saves):
        position.fire(Step.MOVING_FIRE)
    assert position.counted("hits") == len(saves)


@pytest.mark.parametrize(
    ("values", "shift", "volley"),
    [
        ({}, 0, (12, 4, set())),
        ({"gap": 12}, 2, (12, 4, set())),
        ({}, -2, (12, 4, set())),
        ({"gap": 40}, -2, (12, 2, {"maximum_range"})),
        ({}, 2.1, None),
        ({"frontage": 6}, 0, None),
        ({"order": "defence"}, 0, None),
        ({"kind": "dragoons"}, 0, None),
    ],
)
def test_countermarch(values, shift, volley):
    position = facing_off(**{"order": "move"} | values)
    position.advance(position.unit, shift)
    assert position.volley(position.unit, FireMode.COUNTERMARCH) == volley


def test_a_countermarch_that_is_charged_fires_one_rank_at_minus_two():
    position = charged("musketeers", "move")
    assert position.steps(position.unit) == [2]
    assert position.volley(position.unit, step=Step.MELEE) == (6, 2, {"moved", "in_melee"})
    assert [position.volley(position.unit, mode, Step.MELEE) for mode in (FireMode.COUNTERMARCH, FireMode.SALVO)] == [
        None,
        None,
    ]
    position = charged("dragoons", "move")
    assert position.steps(position.unit) == []


@pytest.mark.parametrize(
    ("values", "move", "volley"),
    [
        ({"gap": 25}, 20, (6, 3, {"moved"})),
        ({"gap": 3, "more": {"units": {"reiters": {"models": 8}}}}, 0, (6, 3, {"moved"})),
        ({"gap": 5, "more": {"units": {"reiters": {"abilities": ["caracole"]}}}}, 0, (6, 1, {"moved", "mounted"})),
        ({"gap": 2}, -1, None),
        ({"gap": 20, "frontage": 6}, 20, None),
        ({"gap": 34, "frontage": 1}, 25, None),
        ({"gap": 5, "order": "defence"}, 0, None),
        ({"gap": 5, "kind": "cossack_horse"}, 0, None),
    ],
)
def test_caracole(values, move, volley):
    position = facing_off(**{"kind": "reiters", "order": "move"} | values)
    position.advance(position.unit, move)
    assert position.volley(position.unit) is not None
    assert position.volley(position.unit, FireMode.CARACOLE) == volley


@pytest.mark.parametrize(("room", "skill"), [(4, 3), (3.9, 2)])
def test_a_caracole_needs_4_cm_on_one_side(room, skill):
    red = {"unit": at("reiters", 50, 24, order="move"), "a": at("wagon", 44, 24), "b": at("wagon", 56 + room, 24)}
    position = Position(red, {"foe": at("pikemen", 50, 38)})
    assert position.volley(position.unit, FireMode.CARACOLE)[1] == skill


@pytest.mark.parametrize(
    ("values", "volley"),
    [
        ({"order": "move"}, (12, 4, set())),
        ({"frontage": 1, "gap": 18}, (6, 4, set())),
        ({"order": "move", "more": {"rules": {"salvo_ranks": 1}}}, (6, 4, set())),
        ({"gap": 10.1}, None),
        ({"ammunition": 1}, None),
        ({"kind": "dragoons"}, None),
    ],
)
def test_salvo(values, volley):
    position = facing_off(**values)
    assert position.volley(position.unit, FireMode.SALVO) == volley


def test_a_salvo_uses_two_rounds():
    position = facing_off()
    with dice(*[MISS] * 12):
        position.fire(Step.STANDING_FIRE)
    assert (position.counted("salvos"), position.unit.ammunition) == (1, 4)


@pytest.mark.parametrize(("is_free", "left"), [(True, 3), (False, 2)])
def test_holding_fire_for_a_charger(is_free, left):
    position = charged("dragoons", "defence", "pancerni", 35, free_held_fire=is_free)
    with mock.patch.object(reactions, "would_wait", return_value=True), dice():
        position.fire(Step.STANDING_FIRE)
    position.do(charges.continue_charge, position.foe)
    assert (position.steps(position.unit), position.points()) == ([2], [left])
    assert position.volley(position.unit, step=Step.MELEE) == (4, 3, {"in_melee"})


def test_a_unit_that_has_fired_has_no_shot_for_its_charger():
    position = charged("dragoons", "defence", "pancerni", 35)
    with dice(*[MISS] * 4):
        position.fire(Step.STANDING_FIRE)
    position.do(charges.continue_charge, position.foe)
    assert (position.unit.foe, position.steps(position.unit)) == (position.foe.number, [])


@pytest.mark.parametrize("chargers", [("side", "front"), ("front", "side")])
def test_a_unit_that_is_charged_by_two_fires_at_the_one_in_its_arc(chargers):
    horse = {"side": at("pancerni", 15, 50, facing=90), "front": at("pancerni", 50, 15)}
    position = Position({**horse, "nearer": at("wagon", 58, 40)}, {"unit": at("musketeers", 50, 50, order="defence")})
    for name in chargers:
        position.order(getattr(position, name), "charge")
        position.do(charges.begin_charge, getattr(position, name), position.unit)
    assert position.aim(position.unit).target == position.front.number


def test_a_unit_under_defence_that_has_given_ground_has_moved():
    position = facing_off(gap=5)
    position.do(charges.move_away, position.unit, position.foe, 4.0, EventKind.FALL_BACK)
    assert position.volley(position.unit)[2] == {"moved"}


def test_defensive_fire_can_stop_a_charge():
    position = charged("dragoons", "defence")
    with dice(1, 2, 3, 4, 9, 9, 9, 6):
        position.do(turn.melee_step)
    assert (position.foe.morale_state, position.foe.bases, position.counted("charges_stopped", 1)) == (
        MoraleState.DISORGANISED,
        3,
        1,
    )
    assert position.events("strike") == []


def test_a_charger_that_falls_short_fires_in_the_last_step():
    position = Position({"unit": at("janissaries", 50, 28)}, {"foe": at("pikemen", 50, 54)})
    position.order(position.unit, "charge")
    position.do(charges.begin_charge, position.unit, position.foe)
    with dice(*[MISS] * 8):
        position.do(turn.combat_phase)
    assert [(shot["range"], shot["modifiers"]) for shot in position.events("fire")] == [(5, ["moved"])]


def test_foot_with_no_extra_move_charge_once():
    position = charged("pikemen", "none", gap=12)
    position.do(turn.melee_step)
    assert len(position.events("charge")) == 1


@pytest.mark.parametrize(("die", "counters"), [(1, True), (6, False)])
def test_a_charge_that_fire_has_stopped_is_no_counter_charge(die, counters):
    red = {"horse": at("pancerni", 50, 10, ammunition=0), "gun": at("light_gun", 64, 45, order="defence")}
    position = Position(red, {"foe": at("pikemen", 50, 60)})
    position.foe.wounds = 10
    for unit, target in (position.horse, position.foe), (position.foe, position.horse):
        position.order(unit, "charge")
        position.do(charges.begin_charge, unit, target)
    position.gun.at.dx, position.gun.at.dy = -1.0, 0.0
    with dice(1, MISS, MISS, die):
        position.fire(Step.STANDING_FIRE)
    position.do(charges.continue_charge, position.horse)
    assert (position.foe.foe, position.foe.turn_flags.is_charging) == (position.horse.number, counters)


def test_a_charge_that_drove_its_enemy_off_is_not_stopped_afterwards():
    blue = {"foe": at("pikemen", 50, 44), "gun": at("light_gun", 70, 34, facing=270)}
    position = Position({"unit": at("reiters", 50, 24)}, blue)
    position.unit.wounds, position.foe.wounds = 16, 10
    position.order(position.unit, "charge")
    position.do(charges.begin_charge, position.unit, position.foe)
    with dice(1, MISS, MISS, 10, 1, MISS, MISS, 6):  # the pistols rout the pikes; then the gun shakes the reiters
        position.do(turn.combat_phase)
    assert (position.foe.morale_state, position.unit.morale_state) == (MoraleState.FLEEING, MoraleState.DISORGANISED)
    assert position.counted("charges_stopped") == 0


@pytest.mark.parametrize(("gap", "told"), [(10, "10 cm away: 4 dice at 4,"), (10.03, "10.1 cm away: 4 dice at 3 (")])
def test_the_log_gives_a_range_that_is_in_the_band_applied(gap, told):
    position = facing_off("dragoons", gap)
    with dice(*[MISS] * 4):
        position.fire(Step.STANDING_FIRE)
    assert told in GAME.narrate(position.spec, position.match.schema, position.tables.log[0]).text


@pytest.mark.parametrize(
    ("state", "die", "after"),
    [
        ("good_order", 5, MoraleState.GOOD_ORDER),
        ("good_order", 6, MoraleState.DISORGANISED),
        ("good_order", 9, MoraleState.DISORGANISED),
        ("good_order", 10, MoraleState.FLEEING),
        ("disorganised", 5, MoraleState.DISORGANISED),
        ("disorganised", 6, MoraleState.FLEEING),
    ],
)
def test_morale(state, die, after):
    position = Position({"unit": at("pikemen", 50, 50, state=state)})
    with dice(die):
        position.do(morale.take_morale_test, position.unit, 0)
    assert position.unit.morale_state == after


@pytest.mark.parametrize(("bases", "needed"), [(3, 5), (2, 4)])
def test_half_strength_lowers_morale(bases, needed):
    position = Position({"unit": at("pikemen", 50, 50, models_left=bases)})
    assert morale.morale_of(position.battle, position.unit) == needed


@pytest.mark.parametrize(
    ("target", "blows", "lead"),
    [
        (at("dragoons", 50, 44), 4, 1 + 2 - 1),
        (at("pikemen", 50, 44), 8, 1 - 1),
        (at("pikemen", 50, 44, state="disorganised"), 8, 1 + 2 - 1),
        (at("pikemen", 50, 44, facing=90), 8, 1 + 2 - 1 + 2),
    ],
)
def test_a_melee_goes_by_wounds_impetus_numbers_and_flanks(target, blows, lead):
    position = Position({"unit": at("winged_hussars", 50, 28, ammunition=0)}, {"foe": target})
    position.order(position.unit, "charge")
    position.do(charges.begin_charge, position.unit, position.foe)
    with dice(6, 7, 7, 7, 7, 7, 2, *[MISS] * blows):  # the charge adds 1, and the lance leaves a save of 1
        position.do(melee.fight_round, rolls.Purpose.FIRST_ROUND)
    assert (position.unit.lead, position.foe.lead, position.unit.has_lance) == (lead, -lead, False)
    with dice(5, 6, 6, 6, 6, 6, 2, *[MISS] * blows):  # six dice at 5, with sabres
        position.do(melee.fight_round, rolls.Purpose.SECOND_ROUND)
    assert position.foe.wounds == 11


def test_the_loser_tests_and_falls_back_and_is_pursued_into_a_second_round():
    position = charged("dragoons", "none", "pancerni")
    first = *[MISS] * 4, 1, 1, 1, 1, 1, *[MISS] * 3, *[9] * 5, 1
    with dice(*first, *[MISS] * 11, 3):
        position.do(turn.melee_step)
    assert [each["margin"] for each in position.events("melee_lost")] == [6, 1]
    assert [each["needed"] for each in position.events("morale")] == [4 - 3, 4 - 1]
    assert (position.where(position.unit), position.counted("pursuits", 1)) == (near(50, 16), 1)


def test_light_horse_evade_a_normal_move_and_lose_their_shot():
    position = Position({"unit": at("cossack_horse", 50, 40)}, {"foe": at("reiters", 50, 60)})
    position.order(position.foe, "charge")
    position.do(charges.begin_charge, position.foe, position.unit)
    assert (position.where(position.unit), position.steps(position.unit), position.unit.foe) == (near(50, 20), [], -1)


def test_a_surprised_side_has_a_unit_in_panic_and_no_matchlocks_or_guns_on_turn_one():
    red = {kind: at(kind, 20 * place + 10, 10) for place, kind in enumerate(["musketeers", "light_gun", "reiters"])}
    position = Position(red, more={"sides": {"red": {"surprised": True}}})
    units = [getattr(position, kind) for kind in red]
    assert sorted(unit.morale_state for unit in units) == [
        MoraleState.GOOD_ORDER,
        MoraleState.GOOD_ORDER,
        MoraleState.DISORGANISED,
    ]
    assert [position.steps(unit) for unit in units] == [[], [], [3]]
    position.battle.core.turn = 2
    assert [position.steps(unit) for unit in units] == [[3], [3], [3]]


@pytest.mark.parametrize(
    ("other", "points", "winner"),
    [
        (at("pikemen", 50, 64.1), [4, 0], 0),
        (at("pikemen", 50, 64), [0, 0], DRAWN),
        (at("pikemen", 50, 64, state="fleeing"), [4 + 2, 0], 0),
    ],
)
def test_victory_is_objectives_held_alone_and_the_share_of_points_lost(other, points, winner):
    hill = {"objectives": {"hill": {"position": [50, 50], "radius": 10, "victory_points": 4}}}
    position = Position({"unit": at("pikemen", 50, 45)}, {"foe": other, "far": at("pikemen", 96, 96)}, more=hill)
    victory.update_victory_points(position.battle)
    position.do(victory.declare_result)
    assert ([side.victory_points for side in position.battle.sides], position.battle.core.winner) == (points, winner)
