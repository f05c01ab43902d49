"""Who tests and when, what failing means, and recovering."""

import pytest

from sim.engine.tallies import Fate
from sim.games.custom_table.enums import Counter, EventKind
from sim.games.custom_table.rules import morale, shooting
from tests.games.custom_table.position import BLUE, FAILS, PASSES, Position, at
from tests.support import assert_rate

SHAKES = FAILS | {"on_fail": "'shaken'"}


def shot(wounds, target=None, **rule):
    position = Position({"a": at(24, 10)}, {"z": target or at(24, 30)}, morale={"tested": "after_attack"} | rule)
    position.call(shooting.resolve_shot, "a", "z", 0, wounds)
    return position


def taken(position):
    return position.count(Counter.MORALE_TESTS, BLUE)


@pytest.mark.parametrize("target", [at(24, 30), at(24, 30, models=1, wounds=10)], ids=["by models", "by wounds"])
@pytest.mark.parametrize(
    ("wounds", "or_equal", "count"), [(4, True, 0), (5, True, 1), (5, False, 0), (6, False, 1), (10, True, 0)]
)
def test_a_unit_tests_below_its_share(target, wounds, or_equal, count):
    assert taken(shot(wounds, target, or_equal=or_equal, **PASSES)) == count


def test_a_wound_that_removes_none_of_several_models_brings_no_test():
    assert taken(shot(1, at(24, 30, 2, wounds=2), **PASSES)) == 0


@pytest.mark.parametrize(
    ("tested", "counts"), [("after_attack", [1, 2, 2, 2]), ("end_of_round", [0, 0, 1, 1]), ("each_round", [0, 0, 1, 2])]
)
def test_when_a_unit_tests(tested, counts):
    position = shot(6, tested=tested, **PASSES)
    found = [taken(position)]
    position.call(shooting.resolve_shot, "a", "z", 0, 1)
    for _ in range(2):
        found.append(taken(position))
        position.next_round()
    assert [*found, taken(position)] == counts


@pytest.mark.parametrize("name", ["lost == 7", "unit.models_left == 3", "strength == 0.3", "not melee"])
def test_what_a_test_reads(name):
    assert not shot(7, die=6, at_least=f"7 if {name} else 1").stands("z")
    assert not shot(7, on_fail=f"'flee' if {name} else 'shaken'", **FAILS).stands("z")
    assert shot(7, on_fail=f"'shaken' if {name} else 'flee'", **FAILS)["z"].shaken


@pytest.mark.parametrize(
    ("flees", "fails", "saved", "fate", "shaken"),
    [
        (True, False, False, Fate.SURVIVED, False),
        (True, True, True, Fate.SURVIVED, False),
        (True, True, False, Fate.FLED, False),
        (False, True, False, Fate.SURVIVED, True),
    ],
)
def test_the_outcomes(flees, fails, saved, fate, shaken):
    position = shot(0, **PASSES)
    position.call(morale.apply_morale, "z", False, flees, fails, saved)
    assert (position["z"].fate, position["z"].shaken, position.stands("z")) == (fate, shaken, fate != Fate.FLED)


@pytest.mark.parametrize(("when", "chance"), [(True, 1 / 4), (False, 1 / 2)])
def test_each_test_and_each_second_chance_has_its_own_die(when, chance):
    half = {"die": 6, "at_least": 4}
    position, once, twice = shot(0, on_fail="shaken", second_chance=half | {"when": when}, **half), 0, 0
    for trial in range(400):
        position.restart(trial).call(shooting.resolve_shot, "a", "z", 0, 6)
        position.call(shooting.resolve_shot, "a", "z", 0, 1)
        failures = len(position.events(EventKind.SHAKEN))
        once, twice = once + failures, twice + (failures == 2)
    assert_rate(once, 800, chance)
    assert_rate(twice, 400, chance**2)


@pytest.mark.parametrize(("acts", "left"), [(False, 10), (True, 6)])
def test_a_shaken_unit_recovers_in_place_of_its_action_or_after_it(acts, left):
    position = shot(6, shaken_acts=acts, **SHAKES)
    position.act("z", "hold")
    assert (position["a"].models_left, position["z"].shaken) == (left, False)


def test_a_unit_that_fails_again_in_its_own_activation_stays_shaken():
    rules = {"morale": SHAKES | {"shaken_acts": True}, "melee": {"loser_tests": True}}
    position = Position({"a": at(24, 10, wounds=9)}, {"z": at(24, 20, models=2, wounds=9)}, **rules)
    position["z"].shaken = True
    position.act("z", "charge", target="a")
    assert position["z"].shaken


def test_with_a_test_in_each_round_a_unit_that_still_acts_is_shaken_for_that_round():
    position = shot(6, tested="each_round", shaken_acts=True, on_fail="shaken", die=6, at_least="7 if lost else 1")
    position.next_round()
    position.act("z", "hold")
    assert position["z"].shaken
    position.next_round()
    assert not position["z"].shaken
