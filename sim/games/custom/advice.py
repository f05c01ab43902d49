"""For `sim advise`: a decision is how far each unit advances in a turn, and whom it attacks."""

from collections.abc import Iterator, Sequence

from sim.combat.range_bands import TICKS
from sim.engine.adviser import MOVE, Action, Adviser, Choice, forcing, in_turns
from sim.engine.continuation import Logged, shortlisted
from sim.engine.game import Game
from sim.engine.match import Match
from sim.engine.state import NOBODY
from sim.errors import InputError
from sim.games.custom.ai.heuristic import stances_to_try
from sim.games.custom.enums import EventKind
from sim.games.custom.scenario.forces import is_holding
from sim.games.custom.scenario.schema import Spec
from sim.games.custom.state import Battle


class GameAdviser(Adviser[Spec, Battle]):
    events_per_option = 2_000_000
    plans_whole_turn = True
    idle = "holds, with no attack"

    def __init__(self, game: Game[Spec], spec: Spec, match: Match[Battle], to_move: str | None) -> None:
        """A side that always holds has no tables for attacks after a move. They are made, as if it searched."""
        super().__init__(game, spec, match, to_move)
        if holding := {name: side for name, side in spec.sides.items() if is_holding(side)}:
            searching = {name: side.model_copy(update={"player": "search"}) for name, side in holding.items()}
            free = spec.model_copy(update={"sides": spec.sides | searching})
            if errors := [problem for problem in game.review(free) if not problem.warning]:
                raise InputError.listing("if its units move", errors)
            self.variant = [(("sides", name, "player"), "search") for name in holding]
            self.match = game.prepare(free).resumed(b"")  # a copy, whose start may be changed
            self.match.start[0].core.players = match.start[0].core.players

    def turn(self, state: Battle) -> int:
        return int(state.core.turn) + 1

    def choices(self, state: Battle) -> Iterator[Choice[Battle]]:
        """The army's plans; then each stance with all the units on one enemy; then one unit on an enemy."""
        count, side = shortlisted(self.match, state)[1], state.core.side
        yield from (Choice(state, option) for option in range(count))
        ours, theirs = (
            [state.sides[whose].standing_units[place] for place in range(state.sides[whose].standing)]
            for whose in (side, 1 - side)
        )
        if len(theirs) > 1:
            stances = range(1 + stances_to_try(state) * state.settings.moving)
            yield from (Choice(forcing(state, NOBODY, target=enemy), option) for option in stances for enemy in theirs)
            yield from in_turns(_attacks(state, unit, theirs) for unit in ours)

    def actions(self, choice: Choice[Battle], events: Sequence[Logged]) -> Iterator[Action]:
        for event in events:
            if event.side == choice.state.core.side and event.kind == EventKind.MOVE:
                yield Action(event.unit, MOVE, f"advances {round(event.values[0] / TICKS, 2):g}")
            elif event.side == choice.state.core.side and event.kind in (EventKind.ATTACK, EventKind.OVERKILL):
                yield self.attack(event, "attacks")


def _attacks(state: Battle, unit: int, enemies: list[int]) -> Iterator[Choice[Battle]]:
    return (Choice(forcing(state, unit, target=enemy)) for enemy in enemies)
