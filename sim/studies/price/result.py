"""The result object of `sim price`."""

from typing import Any

from sim.report.document import Document
from sim.studies.common.manifests import VARIED
from sim.studies.common.staged import StagedResult
from sim.studies.price import report
from sim.studies.price.findings import Findings


class PriceResult(StagedResult[Findings]):
    """Its tables are summary, with a row for each unit, and where they apply: upgrades, moved, proof, exploits,
    matchups, counters, settings and sides."""

    _record = Findings

    def to_dict(self) -> dict[str, Any]:
        """Every army plays both sides, so there is no side to report."""
        whole = super().to_dict()
        design = self._manifest.design
        for index, (side, own) in enumerate(whole["players"].items()):
            others = (list(scenario["sides"].values())[index]["player"] for scenario in design.others)
            players = set(design.options.get("player") or [own, *others])
            whole["players"][side] = players.pop() if len(players) == 1 else VARIED
        return {key: value for key, value in whole.items() if key != "side"}

    def _findings_document(self, found: Findings) -> Document:
        return report.document(found, self._manifest)
