"""Each rule of a turn, in battles where every attack hits, so that the result can be worked out by hand."""

import pytest

import sim
from tests.support import HIT_ON_4, MISPRICED, assert_rate, custom, unit

HOLD, ADVANCE = {"tactics": {"stance": "hold"}}, {"tactics": {"stance": "advance"}}
FAILS, PASSES = {"die": 6, "at_least": 7}, {"die": 6, "at_least": 1}


def events(scenario, kind, *keys, turn=None):
    log = sim.replay(scenario).to_dict()["events"]
    rows = [tuple(e[key] for key in keys) for e in log if e["kind"] == kind and turn in (None, e["turn"])]
    return [row[0] for row in rows] if len(keys) == 1 else rows


def test_simultaneous_attacks_are_at_the_strength_when_the_step_began():
    battle = sim.replay(custom({"a": unit(5, {}), "b": unit(5, {})}))
    assert (battle.winner, battle.ending, battle.turns) == ("draw", "wiped_out", 1)


def test_with_the_initiative_only_survivors_answer():
    scenario = custom({"a": unit(3, {}), "b": unit(5, {})}, red={"initiative": 6}, strikes="initiative")
    assert events(scenario, "attack", "side", "kills") == [("red", 3), ("blue", 2), ("red", 1), ("blue", 1)]


@pytest.mark.parametrize(
    ("red", "blue", "chance"),
    [
        ({}, {}, 1 / 2),
        ({"initiative": 1}, {}, 21 / 31),
        ({"rerolls": 5}, {}, 3 / 4),
        ({"rerolls": 5, "initiative": 1}, {"rerolls": 5}, (p := 21 / 31) * (p + (1 - p) * p) + (1 - p) * p * p),
    ],
)
def test_the_chance_of_the_initiative(red, blue, chance):
    scenario = custom({"a": unit(1, {})}, red, blue, strikes="initiative", turns=1)
    assert_rate(sim.run(scenario, trials=100_000).outcomes["count"][0], 100_000, chance)


def test_rerolls_run_out():
    scenario = custom({"a": unit()}, {"rerolls": 2}, {"initiative": 9}, strikes="initiative")
    assert events(scenario, "reroll", "turn", "rerolls_left") == [(1, 1), (2, 0)]


def test_closing_units_share_the_gap_by_their_moves():
    scenario = custom({"a": unit(move=12), "b": unit(move=6)}, ADVANCE, ADVANCE, distance=27)
    assert events(scenario, "move", "turn", "moved", "range") == [(1, 12, 9), (1, 6, 9), (2, 6, 0), (2, 3, 0)]


def test_units_that_want_the_same_range_stop_at_it():
    scenario = custom(
        {"a": unit(1, {"range": 12}, move=7, wounds=9), "b": unit(1, {"range": 12}, move=3, wounds=9)}, distance=17
    )
    assert events(scenario, "move", "moved", "range") == [(3.5, 12), (1.5, 12)]
    assert len(events(scenario, "attack", "side", turn=1)) == 2


def test_nobody_passes_an_enemy_or_retreats():
    units = {"slow": unit(move=2), "fast": unit(move=30), "gun": unit(1, {"min_range": 8}, move=5)}
    scenario = custom(units, {"army": {"slow": 1, "fast": 1}} | ADVANCE, distance=9, turns=3)
    assert events(scenario, "move", "unit", "range") == [("slow_1", 7), ("fast_1", 0), ("slow_1", 5), ("slow_1", 3)]


@pytest.mark.parametrize(
    ("attacks", "stop"), [("1", 24), ("2 if range <= 10.5 else 1", 10.5), ("1 + (5 < range <= 8)", 8)]
)
def test_the_best_range_is_the_longest_with_the_most_damage(attacks, stop):
    scenario = custom({"a": unit(1, {"range": 24, "attacks": attacks}, move=50), "b": unit(100)}, distance=30)
    assert events(scenario, "move", "range") == [stop]


def test_moved_holds_only_in_the_turn_of_the_move():
    scenario = custom(
        {"a": unit(1, {"range": 5, "attacks": "3 - 2 * moved"}, move=9), "b": unit()}, distance=8, turns=2
    )
    assert events(scenario, "attack", "kills") == [1, 3]


def test_conditions_apply_to_attacks_against_their_holder():
    units = {"a": unit(1, {"attacks": "3 - cover - walls"}, wounds=50)}
    blue = {"army": {}, "conditions": ["cover"], "units": {"x": {"type": "a", "conditions": ["walls"]}}}
    assert events(custom(units, blue=blue, conditions=["cover", "walls"]), "attack", "wounds", turn=1) == [1, 3]


def test_the_carriers_of_a_weapon_are_the_last_to_fall():
    scenario = custom({"a": unit(5, {"count": 2}), "b": unit(1, {}, wounds=50)})
    assert events(scenario, "attack", "side", "wounds")[::2] == [("red", 2)] * 4 + [("red", 1)]


@pytest.mark.parametrize(("spill", "wounds"), [(True, [2, 2, 2]), (False, [2, 1, 2])])
def test_spare_damage_spills_or_is_lost(spill, wounds):
    scenario = custom({"a": unit(1, {"damage": 2}), "b": unit(wounds=3)}, spill=spill, turns=3)
    assert events(scenario, "attack", "wounds") == wounds


TARGETS = {
    "a": unit(4, {}),
    "cheap": unit(10, points=10),
    "dear": unit(6, points=60),
    "tiny": unit(3, points=15),
    "near": unit(20, points=1, move=3),
}


@pytest.mark.parametrize(
    ("tactic", "picked"),
    [
        ("best", ["dear_1", "dear_1", "tiny_1", "cheap_1"]),  # 40 points, then 20, then 15, then 4
        ("weakest", ["tiny_1"]),
        ("nearest", ["near_1"] * 4),
    ],
)
def test_targeting(tactic, picked):
    red, blue = (
        {"army": {"a": 4}, "tactics": {"target": tactic}},
        {"army": dict.fromkeys(list(TARGETS)[1:], 1)} | ADVANCE,
    )
    scenario = custom(TARGETS, red, blue, distance=10)
    assert events(scenario, "attack", "target", turn=1) == picked
    assert len(events(scenario, "overkill", "target", turn=1)) == 4 - len(picked)


def test_random_targets_are_even_among_those_in_range():
    units = {"a": unit(1, {"range": 8}), "far": unit(), "near": unit(move=3)}
    blue = {"army": {"far": 1, "near": 3}} | ADVANCE
    losses = sim.run(custom(units, {"tactics": {"target": "random"}}, blue, distance=10, turns=1), trials=30_000).units[
        "losses"
    ]
    assert losses[1] == 0
    for mean in losses[2:]:
        assert_rate(mean * 30_000, 30_000, 1 / 3)


def test_morale_is_tested_below_the_share_and_only_after_a_loss():
    scenario = custom({"a": unit(1, {"attacks": "target.models_left > 3"}), "b": unit(10)}, morale=PASSES, turns=12)
    assert events(scenario, "stand", "turn", "models_left") == [(6, 4), (7, 3)]


def test_a_unit_that_flees_is_gone_but_not_dead():
    found = sim.run(custom({"a": unit(6, {}), "b": unit(10)}, morale=FAILS, turns=1), trials=10).to_dict()
    assert (found["endings"]["routed"], found["casualties"]["blue"], found["turns"]["mean"]) == (10, [6], 1)
    assert (found["units"][1]["models_fled"], found["units"][1]["survival"]) == (4, 0)


@pytest.mark.parametrize(
    ("damage", "morale", "winner"),
    [(2, None, "blue"), (3, None, "draw"), (5, None, "draw"), (6, None, "red"), (3, FAILS | {"below": 1}, "blue")],
)
def test_at_the_limit_the_smaller_share_of_points_lost_wins(damage, morale, winner):
    """Red loses a tenth of its points, or with morale half. Each of blue's models is a tenth of its own."""
    units = {"a": unit(5, {"count": 1, "damage": damage}, points=0.3), "spare": unit(points=0.3)}
    units["b"] = unit(10, {"count": 1}, wounds=3, points=70)
    morale = morale and morale | {"at_least": "7 if unit.wounds == 1 else 1"}
    scenario = custom(units, {"army": {"a": 1, "spare": 1}}, turns=1, at_limit="losses", morale=morale)
    assert sim.replay(scenario).winner == winner


@pytest.mark.parametrize("weapon", [None, {"range": 5}, {"damage": 0}])
def test_a_stalemate_ends_at_the_limit(weapon):
    found = sim.run(custom({"a": unit(5, weapon)}, distance=9, turns=200), trials=50).to_dict()
    assert (found["outcomes"]["draw"]["count"], found["endings"]["turn_limit"], found["turns"]["mean"]) == (50, 50, 200)


@pytest.mark.parametrize("strikes", ["simultaneous", "initiative"])
@pytest.mark.parametrize("player", ["heuristic", "random"])
@pytest.mark.filterwarnings("ignore:.*rerolls.*has no effect")
def test_a_mirror_match_is_even(strikes, player):
    side = {"army": "horse", "player": player, "rerolls": 1}
    result = sim.run("custom/skirmish", set={"sides": {"a": side, "b": side}, "rules.strikes": strikes}, trials=60_000)
    first, second, _ = result.outcomes["count"]
    assert_rate(first, first + second, 0.5)


def test_a_unit_keeps_its_dice_when_others_join():
    def first_volleys(army):
        units = {"idle": unit(), "a": unit(20, {}), "b": unit(200)}
        return events(custom(units, {"army": army}, attack=[HIT_ON_4]), "attack", "kills")

    assert first_volleys({"a": 1}) == first_volleys({"idle": 2, "a": 1})


def test_the_heuristic_beats_chance():
    scores = {
        "sides.red.tactics.target": "best",
        "sides.blue.army": {"line": 2, "veterans": 1, "reiters": 1, "guns": 1, "mob": 1},
    }
    assert sim.run(MISPRICED, set=scores | {"sides.blue.player": "random"}, trials=5000).to_dict()["low"] > 0.5


def test_the_largest_armies_play():
    result = sim.run(
        custom({"a": unit(200, {}, wounds=2)}, {"army": {"a": 64}}, {"army": {"a": 64}}, attack=[HIT_ON_4]), trials=20
    )
    assert result.units["kills"].sum() == pytest.approx(result.units["losses"].sum())
    assert len(result.units) == 128


@pytest.mark.parametrize("target", ["best", "weakest", "nearest", "random"])
@pytest.mark.parametrize(("distance", "attackers"), [(10, ["red", "blue"]), (15, ["blue"])])
def test_the_only_enemy_is_attacked_only_in_range(target, distance, attackers):
    units, red = {"a": unit(5, {"range": 12}), "b": unit(5, {"range": 18})}, {"tactics": {"target": target}}
    assert events(custom(units, red, distance=distance), "attack", "side", turn=1) == attackers
