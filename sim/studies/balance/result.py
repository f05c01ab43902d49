"""The result object of `sim balance`."""

from typing import TYPE_CHECKING

from sim.report.document import Document
from sim.studies.balance import report
from sim.studies.balance.findings import Findings
from sim.studies.common.staged import StagedResult

if TYPE_CHECKING:
    import pandas as pd


class BalanceResult(StagedResult[Findings]):
    """The result of `sim.balance`.

    Attributes
    ----------
    side : str
        The side whose score is reported. A score is wins plus half the draws, as a share of the battles.
    complete : bool
        False for a dry run, and for a folder whose work was interrupted.
    summary : DataFrame
        One row: the value found, its `score`, `low` and `high` on fresh battles, and whether it `reached` the target.
    curve : DataFrame
        With `vary`: the score of each value that was tried.
    advantage : DataFrame
        A row for each unit that the weaker side can buy: the points of it that the side needs.
    """

    summary: "pd.DataFrame"
    curve: "pd.DataFrame"
    advantage: "pd.DataFrame"

    _record = Findings

    def _findings_document(self, found: Findings) -> Document:
        return report.document(found, self.side, self._manifest.seed)
