"""`flames-of-war`: the third edition, with the Fighting Withdrawal mission and Over the Wire."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.engine.game import Attack, Data, Odds
from sim.engine.modular import ModularGame
from sim.engine.scenario import Army
from sim.errors import KeyPath
from sim.games.flames_of_war import briefing, odds, picture, review
from sim.games.flames_of_war.roster import Unit
from sim.games.flames_of_war.scenario import DATA, Spec, defaults
from sim.shapes import Picture
from sim.tabletop.shots import has_position


class FlamesOfWar(ModularGame[Spec]):
    name = "flames-of-war"
    title = "Flames of War"
    rules_version = 1
    spec = Spec
    scenarios = DATA / "scenarios"
    default_scenario = "fighting-withdrawal"
    lengths = "inches"
    counter_labels = briefing.COUNTER_LABELS

    def defaults(self) -> Data:
        return defaults()

    def house_rules(self, spec: Spec) -> Sequence[str]:
        return briefing.house_rules(spec)

    def conditions(self, spec: Spec) -> Mapping[str, str]:
        return odds.CONDITIONS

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

    def odds(self, spec: Spec, attack: Attack) -> Odds:
        if not has_position(attack.target):
            return odds.odds(spec, attack)
        from sim.games.flames_of_war import positions  # it imports Numba

        return odds.odds(spec, attack, positions.volleys(spec, attack))

    def set_up_picture(self, spec: Spec) -> Picture:
        return picture.set_up_picture(spec)


GAME = FlamesOfWar()
