"""`fire-and-sword`: By Fire and Sword, seventeenth-century skirmishes on a measured table."""

import collections
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.engine.game import Attack, Data, Game, Narration, Odds
from sim.engine.scenario import Army
from sim.engine.tallies import Schema
from sim.errors import Problem
from sim.games.fire_and_sword import briefing, odds, picture, review
from sim.games.fire_and_sword.deployment import officers_of
from sim.games.fire_and_sword.scenario import DATA, Spec, defaults
from sim.shapes import Picture

if TYPE_CHECKING:
    from sim.engine.match import Match
    from sim.engine.state import Event


class FireAndSword(Game[Spec]):
    name = "fire-and-sword"
    title = "By Fire and Sword"
    rules_version = 1
    spec = Spec
    scenarios = DATA / "scenarios"
    default_scenario = "take-and-hold"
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
        """A side keeps its officers, who deploy with the new army."""
        if not any(spec.fights(spec.units[kind]) for kind in army):
            return None
        officers = collections.Counter(officer.type for officer in officers_of(spec, side))
        return {"army": army | dict(officers), "units": {}}

    def tactics_to_try(self, spec: Spec, side: int) -> Mapping[str, Sequence[Any]]:
        return {"bid": range(4), "reserve": range(3), "charge_margin": (-4.0, -1.5, 0.5, 2.0, 4.0)}

    def conditions(self, spec: Spec) -> Mapping[str, str]:
        return odds.CONDITIONS

    def odds(self, spec: Spec, attack: Attack) -> Odds:
        return odds.odds(spec, attack)

    def prepare(self, spec: Spec) -> "Match[Any]":
        from sim.games.fire_and_sword.fielding import prepare

        return prepare(spec)

    def narrate(self, spec: Spec, schema: Schema, event: "Event") -> Narration:
        from sim.games.fire_and_sword.narration import narrate

        return narrate(spec, schema, event)

    def picture(self, spec: Spec, schema: Schema, state: Any) -> Picture:
        return picture.picture(spec, schema, state)

    def set_up_picture(self, spec: Spec) -> Picture:
        return picture.set_up_picture(spec)


GAME = FireAndSword()
