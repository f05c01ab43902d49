"""How well the players do, and what their tactics change."""

import math
from unittest import mock

import numpy as np
import pytest

import sim
from sim.engine.state import BATTLE, HEURISTIC, NOBODY
from sim.games.napoleon import GAME, turn
from sim.games.napoleon.ai import evaluation, heuristic, search_hooks, target_choice
from sim.games.napoleon.enums import Counter, Decision, Phase
from sim.games.napoleon.rules import double_actions, initiative, rolls
from sim.jit import as_numpy
from tests.games.napoleon.position import Position, at, side
from tests.support import SIGMAS, assert_rate

IDLE = {"reroll": "never", "double_for": "nothing", "merge_at": 0}
QUICK_SEARCH = {"player": "search", "effort": 0.1}


def played(trials, french=None, austrian=None, scenario="napoleon/mirror", **rules):
    parts = {"sides.french": french or {}, "sides.austrian": austrian or {}, "rules": rules}
    loaded = sim.load(scenario, set={f"{part}.{key}": value for part in parts for key, value in parts[part].items()})
    return loaded.game_definition.prepare(loaded.spec).play(0, 0, trials)


def least_score(tallies):
    won, _, drawn = tallies.outcomes
    trials = tallies.outcomes.sum()
    return (won + drawn / 2) / trials - SIGMAS * 0.5 / math.sqrt(trials)


@pytest.mark.filterwarnings("ignore:.*no unit can come within range")
def test_rerolling_every_loss_wins_three_initiatives_in_four_and_23_in_32_in_round_4():
    holds, trials, before = {"stance": "hold"}, 40_000, 0
    french, austrian = {"tactics": holds | {"reroll": "always"}}, {"command": "none", "tactics": holds}
    far_apart = sim.load("napoleon/mirror", set={"table.depth": 400})
    for rounds, chance in enumerate([3 / 4, 3 / 4, 3 / 4, 23 / 32], 1):
        tallies = played(trials, french, austrian, far_apart, turns=rounds)  # the earlier rounds have the same dice
        won = tallies.counters[Counter.INITIATIVE_WON, 0]
        assert_rate(won - before, trials, chance)
        before = won


@pytest.mark.parametrize("player", ["heuristic", "random"])
def test_the_mirror_is_even(player):
    won, lost, _ = played(12_000 if player == "heuristic" else 8000, {"player": player}, {"player": player}).outcomes
    assert_rate(won, won + lost, 0.5)


@pytest.mark.parametrize("weights", ["v1", "v2"])
def test_with_its_dice_exchanged_a_mirror_battle_is_the_same_for_the_other_side(weights):
    """This is exact, where a score would hide a small bias. It runs as Python, to exchange the sides' own dice."""
    keys = {"weights": weights, "tactics.deployment": "listed"}
    settings = {f"sides.{name}.{key}": value for name in ("french", "austrian") for key, value in keys.items()}
    match = GAME.prepare(sim.load("napoleon/mirror", set=settings).spec)
    usual = [match.replay(0, trial).tallies.units for trial in range(3)]
    count, units = len(match.schema.units), as_numpy(match.start)[0]["units"]
    units["dice_key"][:count] = np.roll(units["dice_key"][:count], count // 2)
    with (
        mock.patch.object(initiative, "roll_off", lambda *key: rolls.roll_off(*key)[::-1]),
        mock.patch.object(double_actions, "roll_key", lambda *key: rolls.roll_key(*key[:-1], key[-1] ^ 1)),
    ):
        for trial, expected in enumerate(usual):
            tallies = match.no_tallies()
            turn.play_trials.py_func(match.states(), match.tables(tallies), match.trials(0, trial, trial + 1, tallies))
            assert (np.roll(tallies.units, count // 2, axis=0) == expected).all()


def test_both_sides_weigh_charges_against_this_rounds_value_of_a_command_unit():
    position, seen = Position(side("staff"), side("staff")), []
    position.battle.phase = Phase.MOVEMENT
    staffs = [position.battle.units[each.command_unit] for each in position.battle.sides]

    def note_values(*_):
        seen.extend(staff.ai.man_values.sum() for staff in staffs)

    with mock.patch.object(heuristic, "queue_moves", note_values):
        position.call(heuristic.begin_phase)
    assert len(seen) == 4
    assert len(set(seen)) == 1


def test_the_default_weights_beat_the_first_releases():
    assert least_score(played(2000, austrian={"weights": "v1"})) > 0.6


def test_rerolls_raise_their_owners_score():
    idle = {"command": "merging", "tactics": {"merge_at": 0}}
    assert least_score(played(12_000, {"command": "rerolls"}, idle)) > 0.5


@pytest.mark.parametrize("scenario", ["napoleon/mirror", "napoleon/meeting", "napoleon/vanguards"])
def test_the_heuristic_beats_the_random_player(scenario):
    assert least_score(played(2000, austrian={"player": "random"}, scenario=scenario)) > 0.9


def test_search_beats_the_heuristic():
    equal = {"command": "double_actions", "army": "vanguard"}
    assert least_score(played(600, {"player": "search"}, equal, "napoleon/vanguards")) > 0.5


def cavalry_score(army, enemy, **weights):
    french, austrian = ({"command": "none", "army": each} for each in (army, enemy))
    return played(300, french | {"weights": weights}, austrian).outcomes[0] / 300


@pytest.mark.parametrize("infantry", [0, 1])
def test_cavalry_rides_at_guns_that_have_no_escort_rather_than_wait_and_lose(infantry):
    armies = {"hussars": 8, "line_infantry": infantry}, {"gun": 12}
    assert cavalry_score(*armies) > cavalry_score(*armies, boldness=0) + 0.3


def test_cavalry_waits_for_its_infantry_where_the_guns_have_an_escort():
    armies = {"hussars": 4, "line_infantry": 1}, {"gun": 3, "line_infantry": 3}
    assert cavalry_score(*armies) > cavalry_score(*armies, bold_odds=0, boldness=20) + 0.15


def test_infantry_stops_short_of_a_charge_by_cavalry_that_rides_at_it():
    """It has to look as far as its own move and the cavalry's together."""
    armies = {"hussars": 4, "line_infantry": 1}, {"gun": 3, "line_infantry": 3}
    bold = {"bold_odds": 0, "boldness": 20}
    french, austrian = ({"command": "none", "army": army} for army in armies)
    usual, short_sighted = (
        played(300, french | {"weights": bold}, austrian | {"weights": weights}).outcomes[1]
        for weights in ({}, {"infantry_alert": 25})
    )
    assert usual > short_sighted + 60


@pytest.mark.parametrize("enemy", [{"command": "none"}, {"tactics": IDLE}], ids=["no staff", "an idle staff"])
def test_the_heuristic_makes_use_of_a_staff(enemy):
    assert least_score(played(5000, austrian=enemy)) > 0.5


def test_infantry_expects_no_fire_from_cavalry_that_it_touches():
    """Cavalry has no volleys in the tables, so looking one up would read whatever lies after them."""
    position = Position(side(a=at("line", 100, 100)), side(x=at("hussars", 100, 110)))
    with mock.patch.object(evaluation, "mean_dead", return_value=1.0) as mean_dead:
        position.call(evaluation.exchange_value, "a", "x", 0.0)
    assert [call.args[1].number for call in mean_dead.call_args_list] == [position["a"].number]


@pytest.mark.parametrize(
    "leave", [lambda position: position.go("b", 1.0, 0.0), lambda position: position.kill("b", 20)]
)
def test_a_blocked_gun_finds_its_target_once_the_friend_has_moved_or_fallen(leave):
    position = Position(side(g=at("gun", 100, 100), b=at("line", 100, 120)), side(x=at("line", 100, 140)))
    position.call(target_choice.choose_target, "g")
    assert position["g"].ai.target == NOBODY
    leave(position)
    position.call(target_choice.choose_target, "g")
    assert position["g"].ai.target == position["x"].number


def test_an_idle_staff_uses_nothing():
    counters = played(500, {"tactics": IDLE}).counters
    for counter in Counter.REROLLS_SPENT, Counter.DOUBLE_ACTIONS_MADE, Counter.MEN_TRANSFERRED:
        assert counters[counter, 0] == 0 < counters[counter, 1]


def test_in_reach_saves_rerolls_while_the_lines_are_apart():
    def rounds(reroll):
        scenario = sim.load("napoleon/mirror", set={"sides.french.tactics.reroll": reroll})
        events = (event for trial in range(10) for event in sim.replay(scenario, trial=trial).to_dict()["events"])
        return {event["turn"] for event in events if (event["kind"], event["side"]) == ("reroll", "french")}

    assert min(rounds("in_reach")) > 1 == min(rounds("always"))


@pytest.mark.parametrize(("saved_for", "kind"), [("charges", "charge"), ("volleys", "volley"), ("close_combat",) * 2])
def test_double_actions_go_to_what_they_are_saved_for(saved_for, kind):
    settings = {"sides.french.tactics.double_for": saved_for, "sides.austrian.command": "none"}
    scenario, ordered = sim.load("napoleon/mirror", set=settings), set()
    for trial in range(10):
        kinds = [event["kind"] for event in sim.replay(scenario, trial=trial).to_dict()["events"]]
        ordered |= {kinds[place + 1] for place, found in enumerate(kinds) if found == "double_action"}
    assert ordered == {kind}


def test_thrift_and_merge_at_work_in_the_direction_that_they_say():
    def counted(counter, **tactics):
        return played(500, {"tactics": tactics}).counters[counter, 0]

    assert counted(Counter.DOUBLE_ACTIONS_MADE, thrift=4) < counted(Counter.DOUBLE_ACTIONS_MADE, thrift=0)
    assert counted(Counter.MERGES, merge_at=0.25) < counted(Counter.MERGES, merge_at=0.75)


def test_infantry_marches_across_a_deep_table_and_forms_line_before_it_fights():
    settings = {"table.depth": 400, "rules.turns": 30, "sides.austrian.tactics.stance": "hold"}
    settings |= {"sides.austrian.units.line.position": [60, 390]}
    settings |= {"units.line_infantry.move": 8, "units.line_infantry.march": 15}
    events = sim.replay("napoleon/firefight", set=settings).to_dict()["events"]
    told = [event.get("formation", event["kind"]) for event in events if event["kind"] in ("formation", "volley")]
    assert told[:3] == ["march", "line", "volley"]


def test_armies_that_never_meet_draw_at_the_limit():
    settings = {f"sides.{side}.tactics.stance": "hold" for side in ("french", "austrian")} | {"table.depth": 400}
    run = sim.run("napoleon/mirror", set=settings, trials=100).to_dict()
    assert (run["outcomes"]["draw"]["count"], run["endings"]["turn_limit"]) == (100, 100)


def test_the_moves_that_rollouts_share_read_no_dice_and_no_secret():
    players = {f"sides.{name}.{key}": value for name in ("french", "austrian") for key, value in QUICK_SEARCH.items()}
    match = GAME.prepare(sim.load("napoleon/meeting", set=players).spec)
    snapshots = [state for state in match.replay(0, 0).snapshots if state.decision == Decision.LATE_PLAN]
    pauses = set()

    def after_round(snapshot, option, begins_early):
        states, tables = match.states(), match.tables()
        as_numpy(states)[BATTLE] = snapshot
        battle = states[BATTLE]
        battle.core.players[:] = HEURISTIC
        if begins_early:
            turn.begin_moves(battle, tables, option)
            pauses.add(battle.pause.first != NOBODY)
        battle.core.dice = 12345
        search_hooks.redeal(battle, tables, battle.core.side)
        turn.play(battle, tables, option)
        return battle.units.tobytes(), battle.sides.tobytes()

    for option, snapshot in enumerate(snapshots):
        assert after_round(snapshot, option, True) == after_round(snapshot, option, False)
    assert pauses == {True, False}  # at an order, and after the last move
