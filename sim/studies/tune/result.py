"""The result object of `sim tune`."""

from dataclasses import replace
from typing import TYPE_CHECKING

from sim.batch.manifest import Manifest
from sim.report.document import Document
from sim.studies.common.records import Record
from sim.studies.common.staged import StagedResult
from sim.studies.common.wording import SideName
from sim.studies.tune import both_report, report
from sim.studies.tune.findings import BothFindings, Findings

if TYPE_CHECKING:
    import pandas as pd


class TuneResult(StagedResult[Findings | BothFindings]):
    """The result of `sim.tune`.

    Attributes
    ----------
    side : str
        The side whose tactics were tuned. With `both`, the side whose score is reported.
    complete : bool
        False for a dry run, and for a folder whose work was interrupted.
    summary : DataFrame
        Two rows, for the side's own tactics and the tuned ones: `score`, `low`, `high` and the `difference`.
    search : DataFrame
        Without `both`, a row for each candidate: its changes, its last round, and its unconfirmed `score`, `low` and
        `high` in it.
    replies : DataFrame
        With `both`, a row for each reply: the changes found, their `gain`, whether they were `adopted`, and the
        `score` after it.
    changes : DataFrame
        With `both`, a row for each setting that ends up changed: its `path`, and its `written` and `tuned` values.
    """

    summary: "pd.DataFrame"
    search: "pd.DataFrame"
    replies: "pd.DataFrame"
    changes: "pd.DataFrame"

    _record = Findings

    @classmethod
    def _record_for(cls, manifest: Manifest) -> type[Record]:
        return BothFindings if manifest.design.options.get("both") else Findings

    def _findings_document(self, found: Findings | BothFindings) -> Document:
        if isinstance(found, BothFindings):
            document = both_report.document(found, self._manifest)
        else:
            document = report.document(found, SideName(self.side), self._manifest.seed)
        return replace(document, headline="\n".join([document.headline, *report.scope_caution(self._manifest)]))
