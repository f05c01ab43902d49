"""The result object of `sim tune`."""

from typing import TYPE_CHECKING

from sim.report.document import Document
from sim.studies.common.staged import StagedResult
from sim.studies.common.wording import SideName
from sim.studies.tune import report
from sim.studies.tune.findings import Findings

if TYPE_CHECKING:
    import pandas as pd


class TuneResult(StagedResult[Findings]):
    """The result of `sim.tune`.

    Attributes
    ----------
    side : str
        The side whose tactics were tuned.
    complete : bool
        False for a dry run, and for a folder whose work was interrupted.
    summary : DataFrame
        Two rows, for the side's own tactics and the tuned ones: `score`, `low`, `high` and the `difference`.
    search : DataFrame
        A row for each candidate: its changes, its last round, and its unconfirmed `score`, `low` and `high` in it.
    """

    summary: "pd.DataFrame"
    search: "pd.DataFrame"

    _record = Findings

    def _findings_document(self, found: Findings) -> Document:
        return report.document(found, SideName(self.side), self._manifest.seed)
