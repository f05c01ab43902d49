"""The table rules of the two built-in rule sets, with their numbers written out."""

import warnings

import pytest

import sim
from sim.dice.sampling import capped_mean
from sim.games.custom_table import profile_layout
from sim.games.custom_table.ai.target_choice import charge_chance
from sim.games.custom_table.enums import MELEE, EventKind, Flag
from sim.games.custom_table.rules import charges, lookup, melee, shooting
from sim.games.custom_table.rules.attacks import attack_table, state_flags
from tests.games.custom_table.battles import BARE, UNITS
from tests.games.custom_table.position import BLUE, RED, Position, area, areas

OPR, FORTY_K = UNITS
MARKER = {"table": {"objectives": {"hill": {"position": [24, 24]}}}}


def duel(rule_set, red=None, blue=None, more=None, y=(10, 40), left=10):
    """`a` and `z` have ten models, are 2 across, and stand at these two `y`."""
    line = UNITS[rule_set]["line"] | {"models": 10, "diameter": 2, "tags": ""}
    sides = {
        "red": {"units": {"a": {"type": "a", "position": [24, y[0]]}}},
        "blue": {"units": {"z": {"type": "z", "position": [24, y[1]], "models_left": left}}},
    }
    changes = {"include": [rule_set], "units": {"a": line | (red or {}), "z": line | (blue or {})}, "sides": sides}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sim.InputWarning)
        return Position(spec=sim.load(BARE, set=changes | (more or {})).spec)


@pytest.mark.parametrize(
    ("tags", "in_woods", "advance", "rush"),
    [
        ("", False, 6, 12),
        ("Fast", False, 8, 16),
        ("Slow", False, 4, 8),
        ("Immobile", False, 0, 0),
        ("Fast", True, 6, 6),
        ("Strider", True, 6, 12),
        ("Flying", True, 6, 12),
    ],
)
def test_opr_moves(tags, in_woods, advance, rush):
    position = duel(OPR, {"tags": tags}, more=areas(*[area("woods", 24, 10, 4)] * in_woods))
    for action, distance in (("advance", advance), ("rush", rush)):
        position.restart(0).act("a", action, (48, 10))
        assert position.where("a") == (24 + distance, 10)
    position.restart(0).act("a", "charge", target="z")
    assert not rush or position.allowed(EventKind.FAILED_CHARGE) == rush


@pytest.mark.parametrize(
    ("left", "outcome"), [(6, []), (5, [EventKind.SHAKEN])], ids=["above half", "at half, and it never flees"]
)
def test_opr_morale_after_shooting(left, outcome):
    position = duel(OPR, blue={"quality": 7})
    position.call(shooting.resolve_shot, "a", "z", 0, 10 - left)
    assert [event.kind for event in position.events(EventKind.STAND, EventKind.SHAKEN, EventKind.FLEE)] == outcome


@pytest.mark.parametrize(
    ("left", "tags", "outcome"), [(6, "", [EventKind.SHAKEN]), (5, "", [EventKind.FLEE]), (5, "Fear(2)", [])]
)
def test_opr_morale_after_losing_a_melee_by_two(left, tags, outcome):
    position = duel(OPR, blue={"quality": 7, "tags": tags}, left=left)
    position.call(melee.settle_melee, "a", "z", True, (3, 1))
    assert [event.kind for event in position.events(EventKind.STAND, EventKind.SHAKEN, EventKind.FLEE)] == outcome


def mean_blows(position, charged):
    flags = state_flags(position["a"], position["z"]) | charged << Flag.CHARGED
    return capped_mean(position.tables.words, position.call(attack_table, "a", "z", MELEE, flags, 0), 99.0)


@pytest.mark.parametrize(
    ("tags", "charged", "fatigued", "hits"),
    [
        ("", True, False, 3 / 6),
        ("", True, True, 1 / 6),
        ("Impact(2)", False, False, 3 / 6),
        ("Impact(2)", True, False, 3 / 6 + 2 * 5 / 6),
        ("Aura(Furious)", True, False, 4 / 6),
    ],
)
def test_opr_blows(tags, charged, fatigued, hits):
    position = duel(OPR, {"tags": tags}, {"wounds": 9})
    position["a"].strikes = fatigued
    assert mean_blows(position, charged) == pytest.approx(10 * hits / 2, rel=1e-4)


@pytest.mark.parametrize(("rule_set", "tags", "distance"), [(OPR, "Scout", 12), (FORTY_K, 'Scouts 7"', 7)])
def test_head_starts(rule_set, tags, distance):
    position = duel(rule_set, {"tags": tags})
    assert (position["a"].scout, position["z"].scout) == (distance, 0)


@pytest.mark.parametrize(("gap", "ways"), [(3, 36), (3.1, 35), (9.01, 10), (12, 3), (12.1, 0)])
def test_a_40k_charge_need_only_come_within_1(gap, ways):
    """So a charge from deep strike needs a 9."""
    position = duel(FORTY_K, y=(10, 12 + gap))
    distances = lookup.of_action(position.tables, position["a"], 0, profile_layout.CHARGE_AT)
    path = charges.charge_path(position.battle, position["a"], position["z"])
    assert charge_chance(position.tables, position["a"], distances, path) == pytest.approx(ways / 36)


@pytest.mark.parametrize(("tags", "shots"), [("", 0), ("Assault", 1)])
def test_a_40k_advance_adds_a_die_and_fires_only_assault_weapons(tags, shots):
    gun = {"range": 24, "skill": 4, "strength": 4, "tags": tags}
    position, moves = duel(FORTY_K, {"weapons": {"gun": gun}}), set()
    for trial in range(30):
        position.restart(trial).act("a", "advance", (24, 40))
        moves.add(position.where("a")[1] - 10)
        assert len(position.events(EventKind.SHOOT)) == shots
    assert moves == {7, 8, 9, 10, 11, 12}


@pytest.mark.parametrize(("left", "leadership", "holder"), [(5, 13, BLUE), (4, 2, BLUE), (4, 13, RED)])
def test_a_40k_unit_below_half_that_fails_has_no_objective_control(left, leadership, holder):
    position = duel(FORTY_K, {"oc": 1}, {"oc": 3, "leadership": leadership}, MARKER, (20, 28), left)
    position.idle(10)
    assert (position.battle.core.turn, position.battle.sides[holder].points) == (5, 4)
