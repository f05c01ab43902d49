"""The result object of `sim balance`."""

from sim.report.document import Document
from sim.studies.balance import report
from sim.studies.balance.findings import Findings
from sim.studies.common.staged import StagedResult


class BalanceResult(StagedResult[Findings]):
    """Its tables: summary, with the value found; curve, with each value tried; and advantage, with a row per unit."""

    _record = Findings

    def _findings_document(self, found: Findings) -> Document:
        return report.document(found, self.side, self._manifest.seed)
