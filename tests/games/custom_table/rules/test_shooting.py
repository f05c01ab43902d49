"""Range, sight, cover, shields and auras, and what an attack may read."""

import pytest

from sim.games.custom_table.enums import Counter, Flag
from sim.games.custom_table.rules import casualties, shooting
from tests.games.custom_table.position import RED, SWORD, Position, area, areas, at

SHOOTER, TARGET = {"a": at(24, 10)}, {"z": at(24, 30)}
COVER, UNSEEN = 1 << Flag.COVER, 1 << Flag.UNSEEN
HORDE = {"z": at(24, 30, models=100)}


def wounds_of(position, action="hold", **keywords):
    before = position["z"].wounds_left
    position.act("a", action, **keywords)
    return before - position["z"].wounds_left


@pytest.mark.parametrize(("y", "wounds"), [(15, 10), (16, 30), (24, 30), (24.01, 10), (36, 10), (36.01, 0)])
def test_every_weapon_in_range_from_edge_to_edge_fires_and_none_of_range_0(y, wounds):
    weapons = {"rifle": {"range": 24}, "mortar": {"range": 12, "min_range": 4, "attacks": 2}, "sword": SWORD}
    assert wounds_of(Position({"a": at(24, 10, weapons=weapons)}, {"z": at(24, y, models=100)})) == wounds


def test_a_weapon_with_no_range_given_reaches_across_the_table():
    assert wounds_of(Position({"a": at(1, 1, weapons={"gun": {}})}, {"z": at(47, 47)})) == 10


@pytest.mark.parametrize(
    ("ground", "flags"),
    [
        (area("woods", 24, 20, 3), None),
        (area("woods", 27.1, 20, 3), 0),
        (area("woods", 24, 28, 3), COVER),
        (area("woods", 24, 12, 3), 0),
        (area("woods", 24, 34, 3.5), 0),
        (area("ruins", 24, 20, size=[6, 1]), None),
        (area("hedge", 24, 20, size=[6, 1]), COVER),
        (area("hedge", 24, 10, size=[6, 1]), 0),
        (area("mud", 24, 30, 3), 0),
    ],
)
def test_sight_goes_into_and_out_of_an_area_and_cover_is_in_one_or_behind_a_low_one(ground, flags):
    assert Position(SHOOTER, TARGET, areas(ground)).aim("a", "z") == flags


def test_units_do_not_block_sight():
    assert Position(SHOOTER | {"b": at(24, 15)}, TARGET | {"y": at(24, 25)}).aim("a", "z") == 0


def test_only_weapons_that_need_no_sight_fire_at_what_is_unseen():
    weapons = {"rifle": {"range": 24, "lobs": False}, "mortar": {"range": 24, "attacks": 2, "lobs": True}}
    red, rules = {"a": at(24, 10, weapons=weapons)}, {"defaults": {"weapon": {"lobs": False}}}
    hidden = Position(red, HORDE, areas(area("woods", 24, 20, 3)), needs_sight="not weapon.lobs", **rules)
    assert (hidden.aim("a", "z"), hidden.aim("z", "a"), wounds_of(hidden)) == (UNSEEN, None, 20)
    assert wounds_of(Position(red, HORDE, needs_sight="not weapon.lobs", **rules)) == 30


def test_an_action_says_which_weapons_fire():
    weapons = {"rifle": {"range": 24}, "pistol": {"range": 20, "attacks": 2}}
    actions = {"all": {"shoot": True}, "some": {"shoot": "weapon.range < 24"}, "none": {"move": 1}}
    position = Position({"a": at(24, 10, weapons=weapons)}, HORDE, actions=actions)
    assert [wounds_of(position, action) for action in actions] == [30, 20, 0]


NAMES = ["moved", "cover", "unseen", "attacker.shaken", "target.shaken", "attacker.fatigued", "melee", "charged"]


@pytest.mark.parametrize(
    "names",
    [[], *([name] for name in NAMES[:7]), ["melee", "charged", "moved"], NAMES[:6], ["melee", "cover", *NAMES[3:6]]],
    ids=" ".join,
)
def test_an_attack_reads_each_flag(names):
    """Its damage spells out the flags in binary."""
    damage = "1 + " + " + ".join(f"{1 << place} * {name}" for place, name in enumerate(NAMES))
    weapons = {"rifle": {"range": 24, "damage": damage}, "sword": {"range": 0, "damage": damage}}
    ground = [area("hedge", 24, 20, 1)] * ("cover" in names) + [area("woods", 24, 15, 1)] * ("unseen" in names)
    y = 18 if "melee" in names and "charged" not in names else 10
    position = Position(
        {"a": at(24, y, models=1, weapons=weapons)},
        {"z": at(24, 20, models=3, wounds=90, weapons={})},
        areas(*ground),
        needs_sight=False,
        conditions=["charged"],
        melee={"after": "locked"},
        morale={"die": 6, "at_least": 1, "shaken_acts": True},
    )
    position["a"].shaken, position["a"].strikes = "attacker.shaken" in names, "attacker.fatigued" in names
    position["z"].shaken = "target.shaken" in names
    action = "charge" if "charged" in names else "advance"
    wounds = wounds_of(position, action, to=(24, y - ("moved" in names)), target="z")
    assert wounds == 1 + sum(1 << NAMES.index(name) for name in names)


@pytest.mark.parametrize(("wounds", "models", "taken"), [(2, 4, 2), (7, 2, 7), (99, 0, 12)])
def test_wounds_remove_whole_models(wounds, models, taken):
    position = Position(SHOOTER, {"z": at(24, 30, models=4, wounds=3)})
    position.call(shooting.resolve_shot, "a", "z", 0, wounds)
    assert (position["z"].models_left, position["a"].kills, position.stands("z")) == (models, 4 - models, models > 0)
    assert position.count(Counter.SHOOTING_WOUNDS, RED) == taken


def test_units_in_melee_neither_shoot_nor_are_shot_at():
    position = Position(SHOOTER | {"b": at(24, 28)}, TARGET | {"y": at(30, 30)}, melee={"after": "locked"})
    assert [position.aim(*pair) for pair in ("az", "by", "ay")] == [None, None, 0]


@pytest.mark.parametrize(
    ("friend", "is_shielded"),
    [(at(28, 30), True), (at(28.1, 30), False), (at(28, 30, 1), False), (at(28, 30, hero=True), False)],
)
def test_a_hero_is_shielded_by_a_near_friend_of_several_models(friend, is_shielded):
    blue = {"z": at(24, 30, models=1, hero=True), "y": friend}
    position = Position(SHOOTER, blue, shielded="unit.hero", defaults={"unit": {"hero": False}})
    assert (position.aim("a", "z") is None) == is_shielded


def inspired(aura="Keen", x=32, **values):
    rules = {
        "attacks": "1 + attacker.keen + 2 * weapon.sharp - target.wary",
        "defaults": {"unit": {"keen": 0, "wary": 0}, "weapon": {"sharp": 0}},
    }
    return Position({"a": at(24, 10, **values), "b": at(x, 10, aura=aura)}, HORDE | {"y": at(32, 14)}, **rules)


@pytest.mark.parametrize(
    ("aura", "x", "own", "wounds"),
    [
        ("Keen", 32, 0, 20),
        ("Keen", 32.1, 0, 10),
        ("Sharp", 32, 0, 30),
        ("Keen, Sharp", 32, 0, 40),
        ("Keen(+2)", 32, 1, 40),
        ("Keen(3)", 32, 1, 20),
    ],
)
def test_an_aura_gives_its_keywords_to_friends_in_range(aura, x, own, wounds):
    position = inspired(aura, x, keen=own)
    position.put("y", 46, 46)
    assert wounds_of(position) == wounds


def test_an_aura_follows_its_bearer_and_ends_with_it():
    position = inspired()
    assert [position[name].auras for name in "aby"] == [1, 1, 0]
    for name, x, auras in (("b", 33, 0), ("a", 25, 1), ("a", 24, 0), ("b", 32, 1)):
        position.move(name, x, 10)
        assert position["a"].auras == auras
    position.call(casualties.inflict, "b", 10)
    assert position["a"].auras == 0


def test_an_aura_can_protect_and_can_hasten():
    position = inspired("Wary, Move(+2)")
    position.act("y", "hold")
    assert position["a"].models_left == position["b"].models_left == 10
    position.act("a", "rush", (0, 10))
    assert position.where("a") == (8, 10)
