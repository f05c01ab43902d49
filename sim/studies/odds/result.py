"""The result object of `sim odds`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from sim.dice import exact
from sim.engine.game import Attack, Odds
from sim.errors import InputError
from sim.loading.scenario import Scenario
from sim.report.document import Document
from sim.studies.common.input_warnings import warnings_of
from sim.studies.common.result import Result
from sim.studies.odds import grid_report, report, roll_got
from sim.studies.odds.grid import Grid

if TYPE_CHECKING:
    import pandas as pd


class OddsResult(Result):
    """The result of `sim.odds`. That of several attackers or targets has only the tables named `grid` and `..._grid`.

    Attributes
    ----------
    mean_damage : float
        The mean unsaved damage, before it is capped or shared out.
    mean_losses : float
        The mean number of models that the target loses.
    mean_wounds_removed : float or None
        The mean damage that is not wasted, or None in a game that does not count wounds.
    destroy_chance : float
        The chance that the target is destroyed.
    got : dict or None
        With `got`: the `chance` of just that damage, and of `at_least` and `at_most` so much.
    losses : DataFrame
        For each number of models lost: its `chance`, and the chance of `at_least` that many.
    damage : DataFrame
        The same for the damage.
    wounds_removed : DataFrame
        The same for the wounds lost, in a game that counts them.
    grid : DataFrame
        A row for each pair of an attacker and a target. A pair that cannot attack has NaN, and a `note` that says why.
    mean_damage_grid : DataFrame
        The mean damage, with a row for each attacker and a column for each target.
    destroy_chance_grid : DataFrame
        The same for the chance to destroy.
    points_per_point_grid : DataFrame
        The same for the points destroyed for each point spent, if the units have points.
    """

    losses: "pd.DataFrame"
    damage: "pd.DataFrame"
    wounds_removed: "pd.DataFrame"
    grid: "pd.DataFrame"
    mean_damage_grid: "pd.DataFrame"
    destroy_chance_grid: "pd.DataFrame"
    points_per_point_grid: "pd.DataFrame"

    def __init__(
        self, scenario: Scenario, found: tuple[Attack, Odds] | Grid, command: str, got: int | None = None
    ) -> None:
        self._scenario, self._found, self._command, self._got = scenario, found, command, got
        self._input_warnings = warnings_of(scenario)

    @property
    def _answer(self) -> Odds:
        if isinstance(self._found, Grid):
            raise InputError("this result is of several attacks; its table `grid` has that figure for each of them")
        return self._found[1]

    @property
    def mean_damage(self) -> float:
        return exact.mean(self._answer.damage)

    @property
    def mean_losses(self) -> float:
        return exact.mean(self._answer.losses)

    @property
    def mean_wounds_removed(self) -> float | None:
        return None if self._answer.wounds is None else exact.mean(self._answer.wounds)

    @property
    def destroy_chance(self) -> float:
        return min(float(self._answer.losses[self._answer.target_models :].sum()), 1.0)

    @property
    def got(self) -> dict[str, Any] | None:
        return None if self._got is None else roll_got.facts(self._answer, self._got)

    def to_dict(self) -> dict[str, Any]:
        if isinstance(self._found, Grid):
            grid = self._found
            return {
                "range": grid.range,
                "conditions": sorted(grid.conditions),
                "rows": grid.attackers,
                "columns": grid.targets,
                "grid": list(map(asdict, grid.pairs)),
            }
        attack = self._found[0]
        return {
            "attackers": [unit.id for unit in attack.attackers],
            "target": attack.target.id,
            "range": self._answer.range,
            "conditions": sorted(self._answer.conditions),
            "damage": self._answer.damage.tolist(),
            "losses": self._answer.losses.tolist(),
            "mean_damage": self.mean_damage,
            "mean_losses": self.mean_losses,
            "wounds_removed": None if self._answer.wounds is None else self._answer.wounds.tolist(),
            "mean_wounds_removed": self.mean_wounds_removed,
            "destroy_chance": self.destroy_chance,
            "workings": list(self._answer.workings),
            **({} if self._got is None else {"got": self.got}),
        }

    def _build_document(self) -> Document:
        if isinstance(self._found, Grid):
            return grid_report.document(self._scenario, self._found, self._command)
        return report.document(self._scenario, *self._found, self._command, self._got)
