"""The result object of `sim price`."""

from typing import TYPE_CHECKING, Any

from sim.batch.folder import Folder
from sim.report.document import Document, Map
from sim.studies.common.staged import StagedResult
from sim.studies.lists.manifests import on_both_sides
from sim.studies.price import report
from sim.studies.price.findings import Findings

if TYPE_CHECKING:
    import pandas as pd


class PriceResult(StagedResult[Findings]):
    """The result of `sim.price`.

    Attributes
    ----------
    complete : bool
        False for a dry run, and for a folder whose work was interrupted.
    summary : DataFrame
        A row for each unit: its listed `points`, its `fair` price with `low` and `high`, its `new` points, their
        `change` as a share of the listed, and a `verdict`.
    upgrades : DataFrame
        If some units have a base: what each is worth over its base.
    moved : DataFrame
        With `since`: how each fair price has changed.
    terms : DataFrame
        With `formula`: what each stat or keyword is worth, in points and as a share of a unit's cost.
    steps : DataFrame
        With `formula`: the same for each step of a number, such as from 4+ to 3+.
    formula : DataFrame
        With `formula`: each unit's price by the formula, and by one that was fitted without it.
    proof : DataFrame
        The imbalance of fresh random armies, at the old prices and at the new.
    exploits : DataFrame
        The best army list found, at the old prices and at the new.
    factions : DataFrame
        With factions: the score of each against each other one, with random armies at the new prices.
    measures : DataFrame
        With `against="best"`: each set of prices, between random armies and among good lists.
    usage : DataFrame
        With `against="best"`: each unit's points in each set of prices, and its share of good lists.
    best_factions : DataFrame
        With `against="best"` and factions: as `factions`, but with good lists.
    numbers : DataFrame
        With `against="best"`: for each unit that pays only in numbers, an army's score by its copies of it.
    matchups : DataFrame
        The score of each unit against each other one, at nearly equal points.
    counters : DataFrame
        The same duels, one to a row, with the hard counters first.
    settings : DataFrame
        With several scenarios or players: the fair prices in each alone.
    sides : DataFrame
        With several scenarios or players: the first side's score in each.
    """

    summary: "pd.DataFrame"
    upgrades: "pd.DataFrame"
    moved: "pd.DataFrame"
    terms: "pd.DataFrame"
    steps: "pd.DataFrame"
    formula: "pd.DataFrame"
    proof: "pd.DataFrame"
    exploits: "pd.DataFrame"
    factions: "pd.DataFrame"
    measures: "pd.DataFrame"
    usage: "pd.DataFrame"
    best_factions: "pd.DataFrame"
    numbers: "pd.DataFrame"
    matchups: "pd.DataFrame"
    counters: "pd.DataFrame"
    settings: "pd.DataFrame"
    sides: "pd.DataFrame"

    _record = Findings

    def to_dict(self) -> dict[str, Any]:
        """Every army plays both sides, so there is no side to report."""
        return on_both_sides(super().to_dict(), self._manifest)

    def _findings_document(self, found: Findings) -> Document:
        return report.document(found, self._manifest)

    def _write_files(self, folder: Folder, mapped: Map = map) -> None:
        super()._write_files(folder, mapped)
        if self._findings:
            folder.write(report.further_files(self._findings, self._manifest))
