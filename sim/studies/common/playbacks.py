"""One battle as the frames that the page's viewer steps through."""

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from sim.engine.game import Game
from sim.engine.scenario import Spec
from sim.report.playback import Line, Playback
from sim.shapes import Picture

if TYPE_CHECKING:
    from sim.engine.match import Transcript

_MAX_STEPS = 300


def playback_of(game: Game[Any], spec: Spec, transcript: "Transcript[Any]", title: str, command: str) -> Playback:
    schema = transcript.tallies.schema
    log = [Line(int(event.turn), game.narrate(spec, schema, event).text) for event in transcript.events]
    frames: list[tuple[int, list[Line], Any]] = []
    narrated = 0
    for turn, state in _frames(transcript):
        logged = len(log) if state is transcript.snapshots[-1] else state.core.logged
        lines, narrated = log[narrated:logged], logged
        if not lines and len(frames) > 1 and frames[-1][0] == turn:  # a step with no log lines joins the one before
            lines = frames.pop()[1]
        frames.append((turn, lines, state))

    def picture(before: Any, state: Any) -> Picture:
        if before is None:
            return game.picture(spec, schema, state)
        events = transcript.events[before.core.logged : state.core.logged]
        return game.step_picture(spec, schema, before, state, list(events))

    earlier = [None, *(state for _, _, state in frames[:-1])]
    pictures = ((turn, lines, picture(old, state)) for old, (turn, lines, state) in zip(earlier, frames, strict=True))
    return Playback.of(title, command, pictures)


def turn_ends(transcript: "Transcript[Any]") -> dict[int, Any]:
    """The state at the start, as turn 0, and after the last decision of each turn."""
    return dict(_after_each_decision(transcript))


def _after_each_decision(transcript: "Transcript[Any]") -> Iterator[tuple[int, Any]]:
    """Each state with its turn, taken from the first event that led to it: its own counter may have advanced."""
    states, first_turn, turn = transcript.snapshots, transcript.tallies.schema.first_turn, 0
    yield 0, states[0]
    for before, after in itertools.pairwise(states):
        if after is states[-1]:
            turn = after.core.turn
        elif after.core.logged > before.core.logged:
            turn = transcript.events[before.core.logged].turn
        else:
            turn = max(turn, before.core.turn)
        yield (int(turn) if turn >= first_turn else 0), after


def _frames(transcript: "Transcript[Any]") -> list[tuple[int, Any]]:
    """The end of every turn, and an even sample of about `_MAX_STEPS` of the decisions that logged an event."""
    decisions, ends = list(_after_each_decision(transcript)), turn_ends(transcript)
    narrated = [i for i in range(1, len(decisions)) if decisions[i][1].core.logged > decisions[i - 1][1].core.logged]
    chosen = set(narrated[:: 1 + len(narrated) // _MAX_STEPS])
    return [(turn, state) for i, (turn, state) in enumerate(decisions) if i in chosen or state is ends[turn]]
