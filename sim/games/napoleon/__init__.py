"""`napoleon`: a musket-era miniatures game, with its published rules for command."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.engine.game import Attack, Data, Game, Narration, Odds
from sim.engine.scenario import Army
from sim.engine.tallies import Schema
from sim.errors import Problem
from sim.games.napoleon import armies, briefing, odds, picture, review
from sim.games.napoleon.scenario import DATA, Spec, defaults
from sim.shapes import Picture

if TYPE_CHECKING:
    from sim.engine.match import Match
    from sim.engine.state import Event


class Napoleon(Game[Spec]):
    name = "napoleon"
    title = "Napoleon"
    rules_version = 1
    spec = Spec
    scenarios = DATA / "scenarios"
    default_scenario = "meeting"
    lengths = "cm"

    def defaults(self) -> Data:
        return defaults()

    def review(self, spec: Spec) -> Iterable[Problem]:
        return review.review(spec)

    def outline(self, spec: Spec) -> Sequence[str]:
        return briefing.outline(spec)

    def house_rules(self, spec: Spec) -> Sequence[str]:
        return briefing.house_rules(spec)

    def muster(self, spec: Spec, side: int, army: Army) -> Data | None:
        return armies.muster(spec, side, army)

    def conditions(self, spec: Spec) -> Mapping[str, str]:
        return odds.CONDITIONS

    def odds(self, spec: Spec, attack: Attack) -> Odds:
        return odds.odds(spec, attack)

    def prepare(self, spec: Spec) -> "Match[Any]":
        from sim.games.napoleon.fielding import prepare

        return prepare(spec)

    def narrate(self, spec: Spec, schema: Schema, event: "Event") -> Narration:
        from sim.games.napoleon.narration import narrate

        return narrate(spec, schema, event)

    def picture(self, spec: Spec, schema: Schema, state: Any) -> Picture:
        return picture.picture(spec, schema, state)

    def set_up_picture(self, spec: Spec) -> Picture:
        return picture.set_up_picture(spec)


GAME = Napoleon()
