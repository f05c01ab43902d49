"""The steps of a replay, and what is drawn in each, checked against the log and the tallies."""

import functools
import itertools
import re

import pytest

import sim
from sim import games
from sim.engine.game import Game
from sim.engine.rerun import Rerun
from sim.scenes.marks import anchor_of
from sim.studies.common import playbacks
from sim.studies.common.explanation import Explanation
from sim.studies.common.playbacks import frames_of
from sim.studies.common.steps import steps_of

each_game = pytest.mark.parametrize("game", games.names())
ATTACKS = {"attack", "ambush", "volley", "close_combat", "shoot", "defensive_fire", "strike", "bombard", "fire"}
A_MOVE = re.compile(
    r" (moves|advances|marches|retreats|takes ground|steps back|falls back to|flees to|evades|breaks off)\b"
)


@functools.cache
def played(scenario):
    """The battle's JSON, and its frames, each with its events."""
    loaded, battle = sim.load(scenario), sim.replay(scenario).to_dict()
    game, spec = loaded.game_definition, loaded.spec
    frames = frames_of(Explanation(game, spec, Rerun(game.prepare(spec), 0, 0), rollouts=0))
    return battle, [(frame, [each for each in battle["events"] if each["step"] == frame.number]) for frame in frames]


def count(frame, kind):
    return sum(mark.kind == kind for mark in frame.marks)


@pytest.mark.parametrize("scenario", [*games.names(), "custom/firefight"])
def test_a_step_has_one_attack_at_most_and_marks_the_losses_that_its_lines_give(scenario):
    for frame, events in played(scenario)[1]:
        attacks = [event for event in events if event["kind"] in ATTACKS and event["target"]]
        assert len(attacks) <= 1
        if attacks:
            lost = sum(event.get(key, 0) for event in events for key in ("kills", "losses", "lost"))
            marked = [re.match(r"\N{MINUS SIGN}(\d+)", mark.text) for mark in frame.marks if mark.kind == "badge"]
            assert (count(frame, "attack"), sum(int(each[1]) for each in marked if each)) == (1, lost), frame.lines


@each_game
def test_every_move_that_is_told_is_drawn(game):
    moves = [(frame, sum(bool(A_MOVE.search(line.text)) for line in frame.lines)) for frame, _ in played(game)[1][1:]]
    assert any(told for _, told in moves)
    for frame, told in moves:
        assert count(frame, "move") >= told, frame.lines


def test_a_charge_of_flames_of_war_is_drawn_in_its_own_step():
    loaded = sim.load("flames-of-war")
    game, spec = loaded.game_definition, loaded.spec
    match, charges = game.prepare(spec), []
    for trial in range(4):
        for frame in frames_of(Explanation(game, spec, Rerun(match, 0, trial), rollouts=0)):
            if any(" charges " in line.text for line in frame.lines):
                charges.append(count(frame, "move"))
            elif any(" fires in defence " in line.text for line in frame.lines):
                assert not count(frame, "move"), frame.lines
    assert any(charges)


@each_game
def test_no_two_pieces_share_a_number(game):
    """Marks find their units by it. A battery of Flames of War may have two observers."""
    for frame, _ in played(game)[1]:
        numbers = [piece.number for piece in frame.scene.pieces if piece.number is not None]
        assert len(set(numbers)) == len(numbers)


@each_game
def test_no_unit_goes_without_a_mark(game):
    for (before, _), (frame, _) in itertools.pairwise(played(game)[1]):
        gone = [
            piece for piece in before.scene.pieces if piece.side is not None and not frame.scene.piece(piece.number)
        ]
        assert {anchor_of(piece).box for piece in gone} <= {mark.box for mark in frame.marks if mark.kind == "cross"}


@each_game
def test_a_step_lies_within_its_decision(game):
    loaded = sim.load(game)
    transcript = loaded.game_definition.prepare(loaded.spec).replay(0, 0)
    start, *steps, end = steps_of(loaded.game_definition, loaded.spec, transcript)
    assert [index for step in (start, *steps, end) for index in step.events] == list(range(len(transcript.events)))
    assert (start.decision, end.decision) == (0, len(transcript.snapshots) - 2)
    for step in steps:
        before, after = transcript.snapshots[step.decision : step.decision + 2]
        assert before.core.logged <= step.events.start <= step.events.stop <= after.core.logged


def test_the_verdict_gives_the_medals_of_the_log():
    battle, frames = played("memoir44")
    medals = dict.fromkeys(sim.load("memoir44").sides, 0)
    for event in (event for event in battle["events"] if "medals" in event):
        scorer = next(side for side in medals if (side == event["side"]) != (event["kind"] == "destroyed"))
        medals[scorer] += event["medals"]
    won = medals.pop(battle["winner"])
    assert battle["verdict"].endswith(f" in turn {battle['turns']}, by {won} medals to {medals.popitem()[1]}.")
    assert battle["winner"] in battle["verdict"].lower()
    assert [line.text for line in frames[-1][0].lines] == [battle["verdict"]]


def test_the_verdict_at_the_limit_gives_the_shares_lost():
    battle = sim.replay("custom/firefight").to_dict()
    shares = sorted(unit["losses"] / unit["models"] for unit in battle["units"])
    assert f"turn limit, with losses of {shares[0]:.0%} against the enemy's {shares[1]:.0%}," in battle["verdict"]


def test_a_very_long_battle_has_several_steps_to_a_frame_and_loses_no_line(monkeypatch):
    whole = played("custom")[1]
    monkeypatch.setattr(playbacks, "_MAX_FRAMES", 10)
    frames = [frame for frame, _ in played.__wrapped__("custom")[1]]
    assert len(frames) <= 12 < len(whole)
    assert [line for frame in frames for line in frame.lines] == [line for frame, _ in whole for line in frame.lines]
    assert all(frame.scene == whole[frame.number][0].scene for frame in frames)


def test_a_game_with_no_cues_has_a_step_for_each_decision(monkeypatch):
    for name in ("replay_cue", "why_it_ended"):
        monkeypatch.setattr(type(games.find("memoir44")), name, getattr(Game, name), raising=False)
    battle, frames = played.__wrapped__("memoir44")
    assert [sum(event["kind"] == "card" for event in events) for _, events in frames[1:-1]] == [1] * (len(frames) - 2)
    assert battle["verdict"].endswith("(medals).")
