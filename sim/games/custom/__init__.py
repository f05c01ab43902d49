"""`custom`: two armies on a line, with a dice procedure that the scenario file spells out."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.engine.game import Attack, Data, Game, Narration, Odds
from sim.engine.tallies import Schema, Tallies
from sim.errors import KeyPath, Problem
from sim.games.custom import briefing, exact, odds, review, roster
from sim.games.custom.scenario import Spec
from sim.shapes import Picture

if TYPE_CHECKING:
    from sim.engine.match import Match
    from sim.engine.state import Event


class Custom(Game[Spec]):
    name = "custom"
    title = "A game written as data"
    rules_version = 1
    spec = Spec
    scenarios = Path(__file__).parent / "data" / "scenarios"
    default_scenario = "skirmish"

    def review(self, spec: Spec) -> Iterable[Problem]:
        return review.review(spec)

    def conditions(self, spec: Spec) -> Mapping[str, str]:
        declared = dict.fromkeys(spec.rules.conditions, "Declared in rules.conditions")
        return {"moved": "The attacker moved this turn"} | declared

    def outline(self, spec: Spec) -> Sequence[str]:
        return briefing.outline(spec)

    def roster_paths(self, data: Data, row: Mapping[KeyPath, str]) -> Mapping[KeyPath, Sequence[KeyPath]]:
        return roster.roster_paths(data, row)

    def odds(self, spec: Spec, attack: Attack) -> Odds:
        return odds.odds(spec, attack)

    def solve(self, spec: Spec) -> Tallies:
        return exact.solve(spec)

    def prepare(self, spec: Spec) -> "Match[Any]":
        from sim.games.custom.fielding import prepare

        return prepare(spec)

    def narrate(self, spec: Spec, schema: Schema, event: "Event") -> Narration:
        from sim.games.custom.narration import narrate

        return narrate(spec, schema, event)

    def picture(self, spec: Spec, schema: Schema, state: Any) -> Picture:
        from sim.games.custom.picture import picture

        return picture(spec, schema, state)


GAME = Custom()
