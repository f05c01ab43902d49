"""The result object of `sim tune`."""

from sim.report.document import Document
from sim.studies.common.staged import StagedResult
from sim.studies.common.wording import SideName
from sim.studies.tune import report
from sim.studies.tune.findings import Findings


class TuneResult(StagedResult[Findings]):
    """Its tables: summary, with the side's own tactics and the tuned ones; and search, with a row a candidate."""

    _record = Findings

    def _findings_document(self, found: Findings) -> Document:
        return report.document(found, SideName(self.side), self._manifest.seed)
