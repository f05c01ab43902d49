"""`memoir44`: the base game of Memoir '44, on its standard board."""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from sim.engine.game import Attack, Data, Game, Narration, Odds
from sim.engine.scenario import Army
from sim.engine.tallies import Schema
from sim.errors import Problem
from sim.games.memoir44 import briefing, deployment, editor, odds, picture, review
from sim.games.memoir44.scenario import DATA, Spec, defaults
from sim.shapes import Picture

if TYPE_CHECKING:
    from sim.engine.match import Match
    from sim.engine.state import Event


class Memoir44(Game[Spec]):
    name = "memoir44"
    title = "Memoir '44"
    rules_version = 1
    spec = Spec
    scenarios = DATA / "scenarios"
    default_scenario = "crossroads"
    readers = MappingProxyType({".m44": editor.read})

    def defaults(self) -> Data:
        return defaults()

    def commentary(self, content: bytes) -> Sequence[str]:
        return editor.commentary(content)

    def review(self, spec: Spec) -> Iterable[Problem]:
        return review.review(spec)

    def outline(self, spec: Spec) -> Sequence[str]:
        return briefing.outline(spec)

    def house_rules(self, spec: Spec) -> Sequence[str]:
        return briefing.house_rules(spec)

    def conditions(self, spec: Spec) -> Mapping[str, str]:
        return odds.conditions(spec)

    def odds(self, spec: Spec, attack: Attack) -> Odds:
        return odds.odds(spec, attack)

    def muster(self, spec: Spec, side: int, army: Army) -> Data:
        return deployment.muster(spec, side, army)

    def prepare(self, spec: Spec) -> "Match[Any]":
        from sim.games.memoir44.fielding import prepare

        return prepare(spec)

    def narrate(self, spec: Spec, schema: Schema, event: "Event") -> Narration:
        from sim.games.memoir44.narration import narrate

        return narrate(spec, schema, event)

    def picture(self, spec: Spec, schema: Schema, state: Any) -> Picture:
        return picture.picture(spec, schema, state)

    def set_up_picture(self, spec: Spec) -> Picture:
        return picture.set_up_picture(spec)


GAME = Memoir44()
