"""What `sim advise` asks of a game: the position, what is hidden in it, its options, and what each does.

This base class needs nothing but a game's six kernels. Each built-in game has a subclass, in its `advice.py`.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, cast

from sim.engine.continuation import Logged, copied, shortlisted
from sim.engine.game import Game, SpecT
from sim.engine.kernels import S
from sim.engine.match import Match, Transcript
from sim.engine.state import NOBODY
from sim.errors import KeyPath
from sim.shapes import Point
from sim.words import spoken

MOVE, ATTACK = "move", "attack"


class Action(NamedTuple):
    """One thing that a unit does, as "attacks tank_1"; or that the side does, as "play Barrage"."""

    unit: int  # its place in the schema, or NOBODY for the side
    part: str  # which part of the decision it is, such as `MOVE`. Only a unit's first action of each part is told
    words: str
    target: int = NOBODY
    place: Point | None = None  # where it ends, in the coordinates of the game's files
    says_place: bool = False  # whether the place is added to the words. It may then vary with the dice


@dataclass(frozen=True)
class Choice(Generic[S]):
    """The number of an option, and the state in which to take it."""

    state: S
    option: int = 0
    group: Hashable = None  # the advice shows a choice of each group if it has room, such as one for each card
    stated: Sequence[Action] = ()  # what the log will not show, such as a secret bid


class Adviser(Generic[SpecT, S]):
    events_per_option: ClassVar[int] = 600_000
    """By default each option that is shown gets as many rollouts as would log so many events."""
    plans_whole_turn: ClassVar[bool] = False
    """Whether a decision is carried out in the rest of its turn, and not at once."""
    idle: ClassVar[str] = "does nothing"

    def __init__(self, game: Game[SpecT], spec: SpecT, match: Match[S], to_move: str | None = None) -> None:
        self.game, self.spec, self.match, self.schema = game, spec, match, match.schema
        self.to_move = None if to_move is None else spec.side_names.index(to_move)
        self.variant: list[tuple[KeyPath, Any]] = []  # the overrides of the scenario from which `match` is prepared

    def turn(self, state: S) -> int:
        """The turn that the next decision belongs to."""
        return int(state.core.turn)

    def hide_given(self, start: S) -> None:
        """Before setting up: take out what the scenario gives, but the side to move cannot know."""

    def hide(self, state: S) -> None:
        """Take out of a snapshot what the side to move cannot know, and the game's `redeal` would leave in it."""

    def known(self, state: S) -> Mapping[str, Sequence[str]]:
        """What only the side to move knows, such as its hand."""
        return {}

    def dealt(self, start: S) -> Sequence[str]:
        """Of what it knows in the scenario's own position, what was left out and so dealt at random."""
        return ()

    def at_step(self, transcript: Transcript[S], decisions: range, event: int, side: int | None) -> S | None:
        """The position of a replay's step, which begins with an `event` and follows from the last of some `decisions`.

        It is that of `side`'s latest decision, if there is one. By default the side is the one that acts in the step.
        """
        states = transcript.snapshots
        if side is None:
            actor = transcript.events[event].side if event < len(transcript.events) else NOBODY
            side = actor if any(states[at].core.side == actor for at in decisions) else states[decisions[-1]].core.side
        return next((copied(state) for state in states[decisions[-1] :: -1] if state.core.side == side), None)

    def choices(self, state: S) -> Iterator[Choice[S]]:
        """The heuristic player's own, and then the others, the more promising first. They may repeat one another."""
        listed, count = shortlisted(self.match, state)
        for option in range(max(count, 1)):
            own = self.game.option_text(self.spec, self.schema, listed, option)
            words = own or (f"take the game's option {option}" if option else "let the computer choose")
            yield Choice(listed if option else state, option, stated=[Action(NOBODY, "option", words)])

    def actions(self, choice: Choice[S], events: Sequence[Logged]) -> Iterable[Action]:
        """What the side chose to do, in one playing of a choice."""
        if self.game.option_text(self.spec, self.schema, choice.state, choice.option):
            return
        for event in events:
            if event.side == choice.state.core.side:
                kind = spoken(self.game.narrate(self.spec, self.schema, cast(Any, event)).kind)
                at = f" at {self.name(event.target)}" if event.target != NOBODY else ""
                verb = "expect" if event.unit == NOBODY else "has"
                yield Action(event.unit, kind, f'{verb} "{kind}"{at}', event.target)

    def name(self, unit: int) -> str:
        return self.schema.units[unit].id

    def attack(self, event: Logged, verb: str, part: str = ATTACK) -> Action:
        name = self.name(event.target)
        is_shared = sum(unit.id == name for unit in self.schema.units) > 1
        return Action(event.unit, part, f"{verb} {'enemy ' * is_shared}{name}", event.target)

    def in_picture(self, place: Point) -> Point:
        """An action's `place` as a point of the game's scene."""
        return place


def forcing(state: Any, unit: int, order: int = 0, place: int = 0, target: int = NOBODY) -> Any:
    """A copy of a state that has a `Forced`, with an order for a unit of the side to move."""
    state = copied(state)
    state["forced"] = True, state.core.side, unit, order, place, target
    return state


def in_turns(queues: Iterable[Iterable[Choice[S]]]) -> Iterator[Choice[S]]:
    """The first of each queue, then the second of each, and so on."""
    waiting = list(map(iter, queues))
    while waiting:
        queue = waiting.pop(0)
        if (choice := next(queue, None)) is not None:
            waiting.append(queue)
            yield choice
