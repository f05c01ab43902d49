"""The result object of `sim advise`."""

from typing import TYPE_CHECKING, Any

from sim.report.document import Document
from sim.studies.advise import report
from sim.studies.advise.findings import Findings
from sim.studies.common.staged import StagedResult
from sim.studies.common.wording import SideName

if TYPE_CHECKING:
    import pandas as pd


class AdviseResult(StagedResult[Findings]):
    """The result of `sim.advise`.

    Attributes
    ----------
    side : str
        The side that is advised.
    complete : bool
        False for a dry run, and for a folder whose work was interrupted.
    summary : DataFrame
        A row for each option, best first: its `text`, its `score` with `low` and `high`, its `difference` from the
        best, and whether it is `tied` with that.
    """

    summary: "pd.DataFrame"

    _record = Findings

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in super().to_dict().items() if key != "pictures"}

    def _findings_document(self, found: Findings) -> Document:
        return report.document(found, SideName(self.side), self._manifest)
