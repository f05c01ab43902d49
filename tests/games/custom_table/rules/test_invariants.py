"""The referee follows whole battles, and notices when a rule is broken."""

from unittest import mock

import numpy as np
import pytest

import sim
from sim.games.custom_table import GAME, turn
from sim.games.custom_table.enums import MAX_OBJECTIVES, MAX_UNITS
from sim.games.custom_table.enums import EventKind as Kind
from sim.games.custom_table.rules import activation, charges, melee, morale, movement, objectives, shooting
from sim.loading.files import built_in
from sim.tabletop.scenario import MAX_AREAS
from tests.games.custom_table.battles import UNITS, battle
from tests.games.custom_table.referee import Record, Referee
from tests.support import assert_rate

TRIALS = 12
OPR, FORTY_K = UNITS
LEAVE = {"move": "unit.move + d3", "falls_back": True, "shoot": True}
VARIANTS = {
    "one page rules": (OPR, {}),
    "a bag and locked melees": (
        OPR,
        {"activation": "bag", "melee__after": "locked", "melee__order": "together", "actions__leave": LEAVE},
    ),
    "by sides, fleeing, for losses": (
        OPR,
        {"activation": "sides", "next_round": "roll", "at_limit": "losses", "melee__strikes_first": "unit.fast"}
        | {"melee__loser_tests": False, "morale__tested": "end_of_round", "morale__on_fail": "'flee'", "turns": 6},
    ),
    "40k": (FORTY_K, {}),
    "alternating, and apart after melee": (
        FORTY_K,
        {"activation": "alternate", "first": "blue", "melee__after": "separate", "melee__loser_tests": True},
    ),
    "a bag, and tests after attacks": (
        FORTY_K,
        {"activation": "bag", "morale__tested": "after_attack", "spacing": 2, "reserve_round": 1},
    ),
}
USUAL = set(Kind) - {
    Kind.INITIATIVE,
    Kind.REROLL,
    Kind.FAILED_CHARGE,
    Kind.FLEE,
    Kind.SHAKEN,
    Kind.RECOVER,
    Kind.SEPARATE,
}


def follow(spec, trials, is_compiled=True):
    match, record = GAME.prepare(spec), Record()
    match.entry = match.entry if is_compiled else match.entry.py_func
    for trial in range(trials):
        Referee(spec, match.replay(3, trial), trial, record).follow()
    record.check_dice()
    return record


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_event_and_snapshot_obeys_the_rules(variant):
    rule_set, rules = VARIANTS[variant]
    records = [follow(battle(rule_set, (player, player), **rules), TRIALS) for player in ("heuristic", "random")]
    assert {kind for record in records for kind in record.kinds} >= USUAL


@pytest.mark.filterwarnings("ignore::sim.InputWarning")
@pytest.mark.parametrize("name", built_in(GAME))
def test_so_do_the_built_in_scenarios(name):
    assert follow(sim.load(f"{GAME.name}/{name}").spec, 3).kinds[Kind.SHOOT]


def test_search_obeys_them_too():
    assert follow(battle(FORTY_K, ("search", "random")), 2).kinds[Kind.SHOOT]


def test_rerolls_of_the_initiative():
    spec = battle(OPR, next_round="roll")
    sides = {name: side.model_copy(update={"rerolls": 2}) for name, side in spec.sides.items()}
    assert follow(spec.model_copy(update={"sides": sides}), 4).kinds[Kind.REROLL] > 4


@pytest.mark.parametrize("player", ["heuristic", "random"])
def test_a_battle_at_every_limit(player):
    """Bounds are checked in tests."""
    auras = "Aura(Fearless), Aura(Fast), Aura(Fear(+1)), Aura(Flying)"
    more = {
        "units.chief.tags": auras,
        "table": {"width": 90, "depth": 60, "layouts": 2, "zone_depth": 15}
        | {"random": {"woods": 16, "hedge": 16, "mines": MAX_AREAS - 36, "rock": 4, "objectives": MAX_OBJECTIVES}},
    }
    actions = {f"actions__pace_{pace}": {"move": pace, "shoot": True, "charge": "d6"} for pace in range(1, 5)}
    army = dict.fromkeys(UNITS[OPR], MAX_UNITS // len(UNITS[OPR]))
    assert follow(battle(OPR, (player, player), army, more, **actions), 1).kinds[Kind.ACTIVATE] > 4 * MAX_UNITS


@pytest.mark.parametrize("variant", ["one page rules", "a bag and locked melees", "40k"])
def test_neither_side_gains_from_its_edge_of_the_table(variant):
    rule_set, rules = VARIANTS[variant]
    first, second, _ = GAME.prepare(battle(rule_set, **rules)).play(0, 0, 4000).outcomes
    assert_rate(first, first + second, 0.5)


FAULTS = {
    "sight goes through woods": (shooting, "can_see", lambda *_: True),
    "heroes have no shield": (shooting, "is_shielded", lambda *_: False),
    "nobody has cover": (shooting, "has_cover", lambda *_: False),
    "difficult ground is open": (movement, "allowed_run", lambda *given: min(given[4], given[5][0])),
    "dangerous ground is safe": (movement, "is_dangerous", lambda *_: False),
    "units ignore each other": (movement, "others_on_table", lambda *_: 0),
    "chargers stay in contact": (charges, "_separate", lambda *_: None),
    "nobody tires": (melee, "state_flags", lambda *_: 0),
    "losers do not test": (melee, "check_morale", lambda *_: None),
    "the shaken act": (activation, "must_recover", lambda *_: False),
    "every second chance succeeds": (morale, "happens", lambda *_: True),
    "objectives do not stick": (objectives, "holder_after", lambda _, __, a, b: int(b > a) if a != b else -1),
    "red always starts": (turn, "choose_opener", lambda *_: 0),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_referee_notices_a_broken_rule(fault):
    """The kernels run as plain Python, so that a rule can be replaced. With none replaced, these battles pass."""
    spec = battle(OPR, ("random", "random"))
    with mock.patch.object(*FAULTS[fault]), pytest.raises(AssertionError):
        follow(spec, TRIALS, is_compiled=False)


def test_plain_python_plays_the_same_battle_as_compiled_code():
    match = GAME.prepare(battle(OPR, ("random", "random")))
    compiled, match.entry = match.play(3, 0, 3).flat, match.entry.py_func
    assert np.array_equal(match.play(3, 0, 3).flat, compiled)
