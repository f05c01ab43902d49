"""A battle as numbered steps: the set-up, then one for each action, and last the verdict."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sim.engine.game import Game
from sim.engine.scenario import Spec
from sim.engine.tallies import DRAWN
from sim.scenes.cue import Cue, Role
from sim.studies.common.wording import SideName, capitalised
from sim.words import spoken

if TYPE_CHECKING:
    from sim.engine.match import Transcript


@dataclass(frozen=True)
class Step:
    turn: int  # 0 before the battle
    events: range  # indices into the transcript's log. Empty for the verdict, and for a turn in which nothing happens
    decisions: range  # the decision that led to it, after any that came just before and logged nothing

    @property
    def decision(self) -> int:
        """The index of the snapshot from which it was decided. The next snapshot is after that whole decision."""
        return self.decisions[-1]


def steps_of(game: Game[Any], spec: Spec, transcript: "Transcript[Any]") -> list[Step]:
    """A step's number is its index."""
    events, states = transcript.events, transcript.snapshots
    cues, kinds = [game.replay_cue(spec, event) for event in events], [int(event.kind) for event in events]
    logged = [*(int(state.core.logged) for state in states[:-1]), len(events)]
    turns = [turn for turn, _ in _after_each_decision(transcript)]
    steps, first = [Step(0, range(logged[0]), range(1))], 0
    for decision, (start, stop) in enumerate(itertools.pairwise(logged)):
        turn, decisions = turns[decision + 1], range(first, decision + 1)
        if start < stop:
            steps += (Step(int(events[each[0]].turn), each, decisions) for each in _actions(cues, kinds, start, stop))
        elif turn > steps[-1].turn and turns[decision + 2 : decision + 3] != [turn]:
            steps.append(Step(turn, range(start, stop), decisions))
        else:
            continue
        first = decision + 1
    last = max(len(states) - 2, 0)
    return [*steps, Step(turns[-1], range(len(events), len(events)), range(last, last + 1))]


def _actions(cues: Sequence[Cue], kinds: Sequence[int], start: int, stop: int) -> Iterator[range]:
    """The events of one decision, split as their roles say."""
    leader = start
    for index in range(start + 1, stop):
        cue, lead = cues[index], cues[leader]
        if cue.role == Role.RESULT or (cue.role == Role.TOGETHER and kinds[index] == kinds[leader]):
            continue
        if not (cue.role == Role.ACTION and lead.role == Role.LEAD and cue.unit == lead.unit):
            yield range(start, index)
            start = index
        leader = index
    yield range(start, stop)


def verdict_of(game: Game[Any], spec: Spec, transcript: "Transcript[Any]") -> str:
    """Who won, when and why."""
    schema, state = transcript.tallies.schema, transcript.snapshots[-1]
    outcome = (
        "the battle is drawn" if state.core.winner == DRAWN else SideName(schema.sides[state.core.winner]).does("win")
    )
    reason = game.why_it_ended(spec, schema, state)
    why = f", {reason}" if reason else f" ({spoken(schema.endings[state.core.ending])})"
    return capitalised(f"{outcome} in turn {state.core.turn}{why}.")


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
