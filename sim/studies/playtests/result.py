"""The result object of `sim playtests`."""

from typing import TYPE_CHECKING

from sim.report.document import Document
from sim.studies.common.staged import StagedResult
from sim.studies.common.wording import SideName
from sim.studies.playtests import report
from sim.studies.playtests.findings import Findings

if TYPE_CHECKING:
    import pandas as pd


class PlaytestsResult(StagedResult[Findings]):
    """The result of `sim.playtests`.

    Attributes
    ----------
    side : str
        The side whose score is reported. A score is wins plus half the draws, as a share of the games.
    complete : bool
        False for a dry run, and for a folder whose work was interrupted.
    summary : DataFrame
        A row for that side, for the model's favourite, and for each faction and unit: its `expected` and `actual`
        score, the `p_value` of the difference, and the `more_games` that would settle it.
    games : DataFrame
        A row for each game: its lists and settings as they were read, its `predicted` score, and its `winner`.
    """

    summary: "pd.DataFrame"
    games: "pd.DataFrame"

    _record = Findings

    def _findings_document(self, found: Findings) -> Document:
        return report.document(found, SideName(self.side), self._manifest.seed)
