"""The result object of `sim meta`."""

from typing import TYPE_CHECKING, Any

from sim.report.document import Document
from sim.studies.common.staged import StagedResult
from sim.studies.lists.findings import Metagame
from sim.studies.lists.manifests import on_both_sides
from sim.studies.meta import report

if TYPE_CHECKING:
    import pandas as pd


class MetaResult(StagedResult[Metagame]):
    """The result of `sim.meta`.

    Attributes
    ----------
    complete : bool
        False for a dry run, and for a folder whose work was interrupted.
    summary : DataFrame
        A row for each unit: its `share` of the points of near-best lists, and whether it is `taken`.
    lists : DataFrame
        The mix of lists that good players bring, or with `against` the enemy's lists.
    near_best : DataFrame
        The lists that score within 3 points of the best against that mix.
    alternatives : DataFrame
        The best list with each unit that is never taken, and without each that always is.
    best_lists : DataFrame
        With factions: the best list of each.
    factions : DataFrame
        With factions: the score of each against each other one.
    """

    summary: "pd.DataFrame"
    lists: "pd.DataFrame"
    near_best: "pd.DataFrame"
    alternatives: "pd.DataFrame"
    best_lists: "pd.DataFrame"
    factions: "pd.DataFrame"

    _record = Metagame

    def to_dict(self) -> dict[str, Any]:
        """Every list plays both sides, so there is no side to report."""
        return on_both_sides(super().to_dict(), self._manifest)

    def _findings_document(self, found: Metagame) -> Document:
        return report.document(found, self._manifest.seed)
