"""`flames-of-war`: the third edition, with the Fighting Withdrawal mission and Over the Wire."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

from sim.engine.game import Data
from sim.engine.scenario import Army
from sim.errors import KeyPath
from sim.games.flames_of_war.ai import training_scenarios
from sim.games.flames_of_war.scenario import deployment, validation
from sim.games.flames_of_war.scenario.roster import Unit
from sim.games.flames_of_war.scenario.schema import DATA, Spec, defaults
from sim.games.flames_of_war.view import stat_cards, summary
from sim.tabletop.game import TabletopGame


class FlamesOfWar(TabletopGame[Spec]):
    name = "flames-of-war"
    title = "Flames of War"
    rules_version = 4
    spec = Spec
    scenarios = DATA / "scenarios"
    default_scenario = "fighting-withdrawal"
    lengths = "inches"
    counter_labels = summary.COUNTER_LABELS
    defaults = staticmethod(defaults)
    stat_cards = staticmethod(stat_cards.stat_cards)

    def _prepare_many_pairings(self, spec: Spec) -> Any:
        return self._part("scenario.pairings").Pairings()

    def muster(self, spec: Spec, side: int, army: Army) -> Data:
        """The side keeps its headquarters, but not `withdraw_first`, which names platoons of its old army."""
        kept = [unit.type for unit in spec.fielded() if unit.side == side and spec.units[unit.type].headquarters]
        tactics = spec.side(side).tactics.model_dump(exclude_defaults=True, exclude={"withdraw_first"})
        return {"army": dict.fromkeys(kept[:1], 1) | army, "units": {}, "tactics": tactics}

    def unit_kinds(self, spec: Spec, name: str) -> Sequence[str]:
        """A platoon is of the kind of its commonest team."""
        teams = {team: count for team, count in spec.units[name].teams.items() if team in spec.teams}
        return [spec.teams[max(teams, key=teams.__getitem__)].kind] if teams else []

    def tactics_to_try(self, spec: Spec, side: int) -> Mapping[str, Sequence[Any]]:
        objectives = {"objective": validation.objectives_open_to(spec, side)}
        return objectives | {name: [] for name in validation.unused_tactics(spec, side)}

    def placed_sides(self, spec: Spec) -> Mapping[str, Data]:
        return deployment.placed_sides(spec)

    def training_scenario(self, rng: random.Random) -> Data:
        return training_scenarios.draw(rng)

    def roster_paths(self, data: Data, row: Mapping[KeyPath, str]) -> Mapping[KeyPath, Sequence[KeyPath]]:
        """A column that is headed by the name of a team says how many of it the platoon has."""
        teams = data.get("teams")
        known = {*defaults()["teams"], *(teams if isinstance(teams, dict) else ())} - set(Unit.model_fields)
        return {column: [("teams", *column)] for column in row if len(column) == 1 and column[0] in known}


GAME = FlamesOfWar()
