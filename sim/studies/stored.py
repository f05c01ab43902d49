"""Results that are made of played battles, and so can be stored, resumed and read back."""

import os
from abc import abstractmethod
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from sim.batch import coverage
from sim.batch.campaign import Ledger
from sim.batch.folder import Folder
from sim.batch.job import Goal, Measure, Rows
from sim.batch.manifest import Manifest
from sim.errors import InputError
from sim.report.document import Document
from sim.studies.result import Result
from sim.words import counted


class StoredResult(Result):
    """It is worked out from a manifest and tallies alone, so a folder opens whatever wrote it."""

    _measure: ClassVar[Measure]

    def __init__(self, manifest: Manifest, ledger: Ledger, remark: str | None = None) -> None:
        self._manifest, self._ledger, self._remark = manifest, ledger, remark
        self._schema, self._side = manifest.layout, manifest.options.side

    @classmethod
    @abstractmethod
    def _goal(cls, manifest: Manifest) -> Goal: ...

    @abstractmethod
    def _findings(self) -> Document:
        """The headline, tables, charts and notes, given that some battles have been played."""

    @abstractmethod
    def _figures(self) -> dict[str, Any]:
        """The study's own keys of the JSON."""

    @property
    def side(self) -> str:
        """The side whose score is reported."""
        return self._schema.sides[self._side]

    @property
    def complete(self) -> bool:
        """False for one shard of a study, and for a folder whose work was cut short."""
        return bool(self._ledger.finished.all())

    def to_dict(self) -> dict[str, Any]:
        manifest = self._manifest
        head = {"study": manifest.study, "game": manifest.game, "name": manifest.about.title, "seed": manifest.seed}
        players = {name: side["player"] for name, side in manifest.scenario["sides"].items()}
        return head | {"players": players, "side": self.side, "complete": self.complete} | self._figures()

    def _describe(self) -> Document:
        about = self._manifest.about
        if not self._ledger.trials.any():
            findings = Document("", self._remark or f"No battles have been played. {self._shortfall()}")
        elif self.complete:
            findings = self._findings()
        else:
            findings = self._findings()
            findings = replace(findings, headline=f"Incomplete. {self._shortfall()}\n{findings.headline}")
        notes = [*findings.notes, *about.assumptions]
        title = f"{about.question} ({about.title})" if about.question else about.title
        return replace(findings, title=title, notes=notes, command=about.command)

    def _shortfall(self) -> str:
        ledger, trials = self._ledger, self._manifest.options.trials
        cells, played = len(ledger.trials), sum(ledger.trials.tolist())
        missing = []
        if cells > 1:
            missing.append(f"{int((~ledger.finished).sum()):,} of {counted(cells, 'cell')} are unfinished")
        if trials:
            missing.append(f"{trials * cells - played:,} of {counted(trials * cells, 'trial')} are missing")
        what = ", and ".join(missing) or "The precision has not been reached"
        return f"{what}. The study's command, without --shard, plays what is missing."

    def _sample_note(self, each: str = "") -> str:
        options, trials = self._manifest.options, self._ledger.trials
        low, high = int(trials.min()), int(trials.max())
        battles = counted(low, "battle") if low == high else f"{low:,} to {high:,} battles"
        aim = f", for a precision of ±{100 * options.precision:g} points" if options.precision else ""
        return f"{battles}{each}{aim}, with seed {self._manifest.seed}. A score is wins plus half the draws."

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Store it as `--out` would have, so that `sim.read` opens it and the same study can add to it."""
        if not self.complete:
            raise InputError(f"{folder}: an incomplete result cannot be saved; finish it first")
        place = Folder(folder)
        rows = Rows(*map(np.concatenate, zip(*self._ledger.rounds, strict=True)))
        with place.claimed(self._manifest) as parts:
            for wanted in (each.spans for each in self._ledger.rounds):
                used = parts.spans[coverage.select(parts.spans, wanted, len(self._ledger.trials))]
                if len(coverage.gaps(used, wanted)):
                    parts.write(rows)
                    break
            self._write_files(place)
        return place.path

    def _write_files(self, folder: Folder) -> None:
        from sim.report.files import files_of

        folder.write(files_of(self._document))
