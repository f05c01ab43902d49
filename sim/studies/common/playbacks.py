"""One battle as the frames that the page's viewer steps through."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sim.report.playback import Frame, Line, Playback
from sim.scenes.compose import compose
from sim.scenes.cue import Cue
from sim.scenes.marks import marks_between
from sim.scenes.scene import Scene
from sim.studies.common.explanation import Explanation
from sim.studies.common.steps import Step, verdict_of

if TYPE_CHECKING:
    from sim.engine.match import Transcript

NOTHING_HAPPENS = "Nothing happens."
_MAX_FRAMES = 800


def playback_of(explained: Explanation, title: str, command: str) -> Playback:
    frames = list(frames_of(explained))
    return replace(Playback.of(title, command, frames, compose(frames[-1].scene)), win_chart=explained.chart())


def frames_of(explained: Explanation) -> Iterator[Frame]:
    """One for each step. In a very long battle a frame holds several steps, and has the number of the last."""
    game, spec, steps, transcript = explained.game, explained.spec, explained.steps, explained.battle.transcript
    schema, events = transcript.tallies.schema, transcript.events
    cues = [game.replay_cue(spec, event) for event in events]
    stride = 1 + len(steps) // _MAX_FRAMES
    shown = sorted({*range(0, len(steps), stride), len(steps) - 2, len(steps) - 1})
    moments = {number: _last_moment(steps[number], cues, transcript) for number in shown}
    states = explained.battle.states_at({event for event in moments.values() if event is not None})
    before, last_state, told = None, None, 0
    for number in shown:
        step, moment = steps[number], moments[number]
        state = _snapshot_after(number, step, transcript) if moment is None else states[moment]
        own_events, own_cues = events[told : step.events.stop], cues[told : step.events.stop]
        lines = [Line(int(events[index].turn), explained.line(index)) for index in range(told, step.events.stop)]
        if number and not lines:
            lines = [Line(step.turn, verdict_of(game, spec, transcript) if step is steps[-1] else NOTHING_HAPPENS)]
        scene = _without_leavers(game.replay_scene(spec, schema, state), own_cues)
        if before is None:
            yield Frame(number, step.turn, lines, scene, (), ())
        elif scene.is_a_picture:
            picture = game.step_picture(spec, schema, last_state, state, own_events)
            yield Frame(number, step.turn, lines, Scene.of_picture(picture), (), ())
        else:
            actors = {unit for cue in own_cues for unit in (cue.unit, cue.attacks) if unit is not None}
            yield Frame(number, step.turn, lines, scene, list(marks_between(before, scene, own_cues)), actors)
        before, last_state, told = scene, state, step.events.stop


def _last_moment(step: Step, cues: Sequence[Cue], transcript: "Transcript[Any]") -> int | None:
    """The event at whose logging the step is done and the next not begun. None if a snapshot shows that."""
    end = step.events.stop
    if end == len(cues) or any(
        state.core.logged == end for state in transcript.snapshots[step.decision : step.decision + 2]
    ):
        return None
    return end if cues[end].is_early else end - 1


def _snapshot_after(number: int, step: Step, transcript: "Transcript[Any]") -> Any:
    return transcript.snapshots[min(step.decision + 1, len(transcript.snapshots) - 1) if number else 0]


def _without_leavers(scene: Scene, cues: Sequence[Cue]) -> Scene:
    gone = {cue.unit for cue in cues if cue.leaves}
    return replace(scene, pieces=tuple(piece for piece in scene.pieces if piece.number not in gone))
