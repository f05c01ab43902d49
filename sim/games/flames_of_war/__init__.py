"""`flames-of-war`: the third edition, with the Fighting Withdrawal mission and Over the Wire."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.engine.game import Attack, Data, Game, Narration, Odds
from sim.engine.scenario import Army
from sim.engine.tallies import Schema
from sim.errors import KeyPath, Problem
from sim.games.flames_of_war import briefing, odds, picture, review
from sim.games.flames_of_war.roster import Unit
from sim.games.flames_of_war.scenario import DATA, Spec, defaults
from sim.shapes import Picture

if TYPE_CHECKING:
    from sim.engine.match import Match
    from sim.engine.state import Event


class FlamesOfWar(Game[Spec]):
    name = "flames-of-war"
    title = "Flames of War"
    rules_version = 1
    spec = Spec
    scenarios = DATA / "scenarios"
    default_scenario = "fighting-withdrawal"
    lengths = "inches"

    def defaults(self) -> Data:
        return defaults()

    def review(self, spec: Spec) -> Iterable[Problem]:
        return review.review(spec)

    def outline(self, spec: Spec) -> Sequence[str]:
        return briefing.outline(spec)

    def house_rules(self, spec: Spec) -> Sequence[str]:
        return briefing.house_rules(spec)

    def conditions(self, spec: Spec) -> Mapping[str, str]:
        return odds.CONDITIONS

    def odds(self, spec: Spec, attack: Attack) -> Odds:
        return odds.odds(spec, attack)

    def muster(self, spec: Spec, side: int, army: Army) -> Data:
        """The side keeps its headquarters, and forgets which of its old platoons was to leave first."""
        kept = [unit.type for unit in spec.fielded() if unit.side == side and spec.units[unit.type].headquarters]
        tactics = spec.side(side).tactics.model_dump(exclude_defaults=True, exclude={"withdraw_first"})
        return {"army": dict.fromkeys(kept[:1], 1) | army, "units": {}, "tactics": tactics}

    def tactics_to_try(self, spec: Spec, side: int) -> Mapping[str, Sequence[Any]]:
        objectives = {"objective": review.objectives_open_to(spec, side)}
        return objectives | {name: [] for name in review.idle_tactics(spec, side)}

    def roster_paths(self, data: Data, row: Mapping[KeyPath, str]) -> Mapping[KeyPath, Sequence[KeyPath]]:
        """A column that is headed by the name of a team says how many of it the platoon has."""
        teams = data.get("teams")
        known = {*defaults()["teams"], *(teams if isinstance(teams, dict) else ())} - set(Unit.model_fields)
        return {column: [("teams", *column)] for column in row if len(column) == 1 and column[0] in known}

    def prepare(self, spec: Spec) -> "Match[Any]":
        from sim.games.flames_of_war.fielding import prepare

        return prepare(spec)

    def narrate(self, spec: Spec, schema: Schema, event: "Event") -> Narration:
        from sim.games.flames_of_war.narration import narrate

        return narrate(spec, schema, event)

    def picture(self, spec: Spec, schema: Schema, state: Any) -> Picture:
        return picture.picture(spec, schema, state)

    def set_up_picture(self, spec: Spec) -> Picture:
        return picture.set_up_picture(spec)


GAME = FlamesOfWar()
