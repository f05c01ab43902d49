"""`sim advise`: known answers in every game, honest chances, and no use of what is hidden."""

import json

import numpy as np
import pytest

import sim
from sim import games
from sim.engine.adviser import Action
from sim.engine.continuation import copied, first_snapshots, packed
from sim.engine.state import NOBODY, PLAY_ON
from sim.studies.advise import position
from sim.studies.advise.options import Option, _option_of, distinct_options, in_brief, usual_actions
from sim.studies.advise.rollouts import ranking, search_rounds
from tests.support import FIREFIGHT, ROOT, SIGMAS, custom, refusal, unit

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

POSITIONS = {file.stem: str(file) for file in (ROOT / "examples" / "positions").glob("*.toml")}
BRIDGE = POSITIONS["memoir44"]


def advice(scenario, trials=300, **options):
    return sim.advise(scenario, trials=trials, jobs=1, **options).to_dict()


def adviser_of(scenario, **settings):
    loaded = sim.load(scenario, set=settings)
    return loaded.game_definition._adviser(loaded.spec)


def test_every_game_has_a_position():
    assert set(POSITIONS) == set(games.BUILT_IN)


@pytest.mark.parametrize(
    ("game", "side", "words"),
    [
        ("memoir44", "axis", "Play Probe Right: x3 moves from 2,4 to 2,6"),
        ("custom", "red", "gun_1 attacks assassin_1"),
        ("custom-table", "red", "scouts takes the rush action and moves to [24, "),
        ("napoleon", "french", "Re-roll the initiative"),
        ("fire-and-sword", "poles", "pancerni is given Move"),
        ("flames-of-war", "defender", "remove the objective mill"),
    ],
)
def test_the_first_advice_is_the_known_answer(game, side, words):
    found = advice(POSITIONS[game], 1500)
    best, *others = found["options"]
    assert found["side"] == side
    assert words.lower() in best["text"].lower()
    wrong = [option for option in others if words.lower() not in option["text"].lower()]
    assert wrong
    assert wrong[-1]["difference_high"] < 0
    assert not wrong[-1]["tied"]


def test_a_win_in_one_comes_before_wins_that_take_longer():
    """The player is told to ignore objectives, so only advice that tries real moves can find the bridge."""
    settings = {"rules.to_move": "allies", "rules.first": "allies", "sides.allies.hand": ["Probe Left"]}
    settings |= {"sides.allies.units.i4.position": [3, 7], "sides.allies.tactics.objectives": 0}
    best = advice(BRIDGE, set=settings)["options"][0]
    assert "i4 moves from 3,7 to 2,6" in best["text"]
    assert best["score"] == 1


def test_behind_enemy_lines_moves_on_after_an_attack_that_was_fixed():
    adviser = adviser_of(BRIDGE, **{"sides.axis.hand": ["Behind Enemy Lines"], "sides.axis.cards": 1})
    choices = adviser.choices(position.at_start(adviser, 0, None))
    fixed = [choice for choice in choices if choice.state.forced.is_set and choice.state.forced.target != NOBODY]
    assert any(" then moves " in _option_of(adviser, choice).text for choice in fixed)


@pytest.mark.parametrize("stance", ["hold", "advance"])
def test_a_duel_scores_as_the_exact_solution(stance):
    """One turn, so that each option is a stance. A pistol needs the advance, and a move spoils the aim."""
    units = {"horse": unit(4, {"range": 12}, move=10), "foot": unit(4, {"range": 24})}
    hit = {"name": "hit", "die": 6, "at_least": "3 + 2 * moved"}
    rules = {"attack": [hit], "distance": 20, "turns": 1, "at_limit": "losses"}
    exact = {
        each: sim.run(custom(units, red={"tactics": {"stance": each}}, **rules), exact=True).score
        for each in ("hold", "advance")
    }
    best, *_, held = advice(custom(units, red={"tactics": {"stance": stance}}, **rules), 20_000)["options"]
    assert "advances" in best["text"]
    assert abs(best["score"] - exact["advance"]) < SIGMAS * 0.5 / 20_000**0.5
    assert abs(held["score"] - exact["hold"]) < SIGMAS * 0.5 / 20_000**0.5
    assert exact["advance"] > exact["hold"] + 0.05


def test_with_no_choice_it_gives_the_chance():
    result = sim.advise(FIREFIGHT, trials=20_000)
    (only,) = result.to_dict()["options"]
    assert abs(only["score"] - sim.run(FIREFIGHT, exact=True).score) < SIGMAS * 0.5 / 20_000**0.5
    assert "only one thing to do" in repr(result)


@pytest.mark.parametrize("game", games.BUILT_IN)
def test_the_heuristics_option_scores_as_a_run_of_the_position(game):
    """From an earlier turn, so that the dice matter."""
    settings = {"rules.start_turn": 3} | ({"rules.turns": 4} if game == "napoleon" else {})
    found = advice(POSITIONS[game], 1000, set=settings)
    (own,) = (option for option in found["options"] if option["heuristic"])
    run = sim.run(POSITIONS[game], set=settings, side=found["side"], trials=4000, seed=9, jobs=1)
    assert abs(own["score"] - run.score) < SIGMAS * 0.5 * (1 / 1000 + 1 / 4000) ** 0.5


def test_equal_options_are_tied_and_their_intervals_hold():
    """Twins differ only in their dice, so the best is merely lucky. Its interval must allow for that."""
    twins = {f"twin{number}": unit(1, {}) for number in range(6)}
    hit = {"name": "hit", "die": 6, "at_least": 5}
    scenario = custom({"gun": unit(6, {})} | twins, blue={"army": dict.fromkeys(twins, 1)}, attack=[hit], turns=30)
    truth, held, tied = sim.run(scenario, trials=400_000, jobs=1).score, 0, 0
    for seed in range(20):
        options = advice(scenario, 400, seed=seed)["options"]
        held += options[0]["low"] <= truth <= options[0]["high"]
        tied += all(option["tied"] for option in options)
    assert len(options) == 6
    assert min(held, tied) >= 16


def test_the_enemys_hand_changes_nothing():
    """Nor does it change the hand that the mover is dealt."""
    hands = ["Ambush", "Assault Left", "Assault Left", "Probe Left"], ["Recon Right"], []
    found = [advice(BRIDGE, 100, set={"sides.axis.hand": [], "sides.allies.hand": hand}) for hand in hands]
    assert found[0] == found[1] == found[2]
    assert len(found[0]["known"]["hand"]) == 4


def after_a_secret_choice(adviser, state, option):
    state = copied(state)
    state.core.opening, state.core.option = PLAY_ON, option
    return copied(first_snapshots(adviser.match.resumed(packed(state)), 0, 2)[1])


def look_alikes(game, adviser):
    """Two states that differ in the dice to come, and in any secret that the game gives the enemy."""
    states = adviser.match.replay(0, 0).snapshots
    if game in ("custom", "napoleon", "fire-and-sword"):  # each has two or four decisions a turn
        for index, options in [(4, (0, 3))] + [(6, (0, 3)), (6, (1, 5))] * (game == "fire-and-sword"):
            yield [after_a_secret_choice(adviser, states[index], option) for option in options]
        return
    first, second = copied(states[4]), copied(states[4])
    enemy = 1 - first.core.side
    if game == "memoir44":
        hand, deck = second.sides[enemy].hand, second.deck
        held, drawn = hand.argmax(), np.flatnonzero(deck * (hand == 0))[-1]
        hand[[held, drawn]], deck[[held, drawn]] = hand[[held, drawn]] + [-1, 1], deck[[held, drawn]] + [1, -1]
        second.ai.spare_orders, second.ai.keep_factor, second.ai.candidates["card"] = 3.0, 9.0, drawn
    elif game == "flames-of-war":
        theirs = second.platoons[second.sides[enemy].first : second.sides[enemy].end]
        theirs["task"], theirs["sent_to"], second.sides[enemy].focus = 1, 1, 1
    second.core.dice += 1
    yield first, second


@pytest.mark.parametrize("game", games.BUILT_IN)
def test_what_is_hidden_in_a_battle_changes_no_option_and_no_rollout(game):
    adviser = adviser_of(game)

    def seen_from(state):
        options = distinct_options(adviser, position._as_known(adviser, state))
        tallies = [adviser.match.resumed(option.start).play(1, 0, 10).results.tolist() for option in options]
        return [option.text for option in options], tallies

    for first, second in look_alikes(game, adviser):
        assert packed(first) != packed(second)
        assert seen_from(first) == seen_from(second)


@pytest.mark.parametrize("game", games.BUILT_IN)
def test_a_step_of_a_replay(game):
    events = sim.replay(game, trial=2).to_dict()["events"]
    event = events[len(events) // 2]
    result = sim.advise(game, trial=2, step=event["step"], trials=20, jobs=1)
    found, scores = result.to_dict(), result.summary["score"].tolist()
    assert (found["turn"], found["trial"], found["step"]) == (event["turn"], 2, event["step"])
    assert scores == sorted(scores, reverse=True)
    assert len({option["text"] for option in found["options"]}) == len(scores)
    assert all(option["difference"] == pytest.approx(option["score"] - scores[0]) for option in found["options"])


def test_with_nothing_hidden_the_heuristics_option_scores_as_the_replay_does():
    """The enemy's units must go on as they were: they play quite differently if they forget their goals."""
    adviser = adviser_of("custom-table")
    states = adviser.match.replay(0, 2).snapshots
    for state in states[len(states) // 4 :: len(states) // 4][:3]:
        replayed, advised = copied(state), position._as_known(adviser, copied(state))
        replayed.core.opening = PLAY_ON
        results = [adviser.match.resumed(packed(each)).play(1, 0, 50).flat.tolist() for each in (replayed, advised)]
        assert results[0] == results[1]


def test_the_score_the_draws_and_the_cards_that_were_dealt_are_stated():
    result = sim.advise(BRIDGE, set={"sides.axis.hand": ["Probe Right"], "rules.turns": 7}, trials=200, jobs=1)
    found = result.to_dict()
    assert found["standing"] == ["allies: 3 of 4 medals", "axis: 2 of 4 medals"]
    assert sorted([*found["dealt"], "Probe Right"]) == sorted(found["known"]["hand"])
    assert all(each["score"] == pytest.approx(each["wins"] + each["draws"] / 2) for each in found["options"])
    assert found["options"][0]["draws"] > 0
    assert "Chance of winning" not in repr(result)


def test_bids_and_the_side_that_is_advised():
    found = advice("fire-and-sword/mirror", 20, side=sim.load("fire-and-sword/mirror").sides[1])
    assert found["side"] == sim.load("fire-and-sword/mirror").sides[1]
    assert {"Bid 0 order points.", "Bid 1 order point.", "Bid 2 order points."} <= {o["text"] for o in found["options"]}
    assert advice(POSITIONS["custom"], set={"rules.to_move": "blue"})["side"] == "blue"


def test_a_lost_roll_in_a_replay_asks_for_the_reroll():
    scenario = sim.load("napoleon/mirror")
    settings = {f"sides.{side}.command": "rerolls" for side in scenario.sides}
    roll = next(e for e in sim.replay(scenario, set=settings).to_dict()["events"] if e["kind"] == "initiative")
    found = advice(scenario, 20, set=settings, step=roll["step"])
    assert found["side"] != roll["side"]
    assert sorted(option["text"][:7] for option in found["options"]) == ["Keep th", "Re-roll"]


def test_it_is_stored_resumed_and_the_same_for_any_split(tmp_path):
    first = sim.advise(BRIDGE, trials=200, jobs=1, out=tmp_path / "a")
    assert sim.advise(BRIDGE, trials=200, jobs=2).to_dict() == first.to_dict() == sim.read(tmp_path / "a").to_dict()
    assert "Played 0 battles" in sim.advise(BRIDGE, trials=200, out=tmp_path / "a")._status_line
    assert "Option 1" in (tmp_path / "a" / "report.html").read_text("utf-8")
    assert "step" in refusal(sim.advise, BRIDGE, trial=0, step=1, out=tmp_path / "a")


def test_an_experiment_file_and_a_dry_run(tmp_path):
    (file := tmp_path / "block.toml").write_text(
        f'study = "advise"\nscenario = {json.dumps(BRIDGE)}\nstep = 1\ntrials = 50\nformat = 1'
    )
    assert "everything is valid" in repr(sim.study(file, dry_run=True))
    assert sim.study(file, out=tmp_path / "out").to_dict() == advice(BRIDGE, 50, step=1)


def test_a_precision():
    options = sim.advise(POSITIONS["napoleon"], precision="2%", jobs=1).to_dict()["options"]
    assert max(option["difference_high"] - option["difference_low"] for option in options) <= 0.04


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"step": 10_000}, "battle 0 has steps 0 to"),
        ({"step": -1}, "step"),
        ({"side": "allies"}, "it is axis to move here, and not allies; set rules.to_move"),
        ({"side": "allies", "step": 1}, "allies has had no decision by step 1"),
        ({"set": {"sides.allies.units.i4.position": [2, 6]}}, "the battle is over before anyone moves"),
    ],
)
def test_refusals(options, message):
    assert message in refusal(sim.advise, BRIDGE, **options)


def test_the_words_are_those_of_most_samples():
    def move(x):
        return Action(0, "move", "moves to", place=(x, 0.0))

    first, second, rare = (
        Action(0, "attack", "attacks a"),
        Action(0, "attack", "attacks b"),
        Action(1, "move", "turns"),
    )
    assert usual_actions([[move(1), first, second], [move(2), second, rare], [move(9), second]]) == [move(2), second]


def test_an_option_that_only_leaves_something_out_says_so():
    def option(words):
        return Option(b"", None, (), {(0, ""): words}, "A long text, " * 9)

    best = option("tank moves to 5,5 and attacks gun")
    assert in_brief(None, option("tank moves to 5,5"), best) == "As 1, but tank moves to 5,5, and does no more."
    assert in_brief(None, option("tank moves to 5,7"), best) == "As 1, but tank moves to 5,7."


def test_the_search_and_its_ties():
    assert (search_rounds(8), search_rounds(9), search_rounds(48)) == ([], [9, 5], [48, 24, 12, 6])
    assert ranking(np.array([1, 1, 0, 0, 0.7]), np.array([5, 3, 3, 5, 1])) == [1, 0, 4, 3, 2]
