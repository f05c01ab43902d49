"""Results that are made of played battles, and so can be stored, resumed and read back."""

import os
from abc import abstractmethod
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Self

from sim.batch.folder import Folder
from sim.batch.job import Goal, Measure
from sim.batch.manifest import Manifest
from sim.batch.parts import Parts
from sim.batch.scheduler import Accumulator, run_to_goal
from sim.errors import InputError
from sim.loading.argument_checks import public
from sim.report.document import Document
from sim.report.playback import Playback
from sim.studies.common.input_warnings import PREFIX
from sim.studies.common.manifests import players_of
from sim.studies.common.repeat_command import without_absolute_paths
from sim.studies.common.result import Result
from sim.words import counted


class StudyResult(Result):
    """The result of a study that plays battles."""

    def __init__(self, manifest: Manifest, message: str | None = None) -> None:
        self._manifest, self._message = manifest, message
        self._schema, self._side = manifest.layout, manifest.options.side
        self._input_warnings = [line for line in manifest.about.assumptions if line.startswith(PREFIX)]

    @classmethod
    @abstractmethod
    def _from_folder(cls, manifest: Manifest, folder: Folder) -> Self:
        """What a folder holds, with no battle played."""

    @property
    @abstractmethod
    def complete(self) -> bool:
        """False for one shard of a study, and for a folder whose work was interrupted."""

    @abstractmethod
    def _json_fields(self) -> dict[str, Any]:
        """The study's own keys of the JSON."""

    @abstractmethod
    def _document_body(self) -> Document:
        """The headline, tables, charts and notes, however much has been played."""

    @abstractmethod
    def _store(self, parts: Parts) -> None:
        """Add its tallies to those of a folder."""

    @property
    def side(self) -> str:
        """The side whose score is reported."""
        return self._schema.sides[self._side]

    def to_dict(self) -> dict[str, Any]:
        manifest = self._manifest
        head = {"study": manifest.study, "game": manifest.game, "name": manifest.about.title, "seed": manifest.seed}
        written = {name: side["player"] for name, side in manifest.scenario["sides"].items()}
        players = players_of(written, manifest.design.paths)
        return head | {"players": players, "side": self.side, "complete": self.complete} | self._json_fields()

    def _build_document(self) -> Document:
        about, findings = self._manifest.about, self._document_body()
        notes = [*findings.notes, *(line for line in about.assumptions if not line.startswith(PREFIX))]
        title = f"{about.question} ({about.title})" if about.question else about.title

        def playbacks() -> list[Playback]:
            return [replace(each, command=without_absolute_paths(each.command)) for each in findings.playbacks()]

        command, game = without_absolute_paths(about.command), about.game_title or self._manifest.game
        return replace(findings, title=title, notes=notes, command=command, playbacks=playbacks, game=game)

    @public
    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Store it as `--out` would have, so that `sim.read` opens it and the same study can add to it."""
        if not self.complete:
            raise InputError(f"{folder}: an incomplete result cannot be saved; finish it first")
        place = Folder(folder)
        with place.claimed(self._manifest) as parts:
            self._store(parts)
            self._write_files(place)
        return place.path


class TalliedResult(StudyResult):
    """A result computed from the manifest and the tallies alone, so it opens without its game."""

    _measure: ClassVar[Measure]

    def __init__(self, manifest: Manifest, accumulator: Accumulator, message: str | None = None) -> None:
        super().__init__(manifest, message)
        self._accumulator = accumulator

    @classmethod
    @abstractmethod
    def _goal(cls, manifest: Manifest) -> Goal: ...

    @abstractmethod
    def _findings_document(self) -> Document:
        """The headline, tables, charts and notes, given that some battles have been played."""

    @classmethod
    def _from_folder(cls, manifest: Manifest, folder: Folder) -> Self:
        parts = folder.parts(manifest)
        result = cls(manifest, run_to_goal(cls._goal(manifest), parts, play=None))
        result._status_line = result._extra_trials_note(parts)
        return result

    def _extra_trials_note(self, parts: Parts) -> str | None:
        """A note on the stored trials that this result leaves out."""
        cells, _, lasts = parts.spans.T
        if not (self.complete and (lasts > self._accumulator.trials[cells]).any()):
            return None
        return f"More trials are stored than were asked for, up to {int(lasts.max()):,}; a larger -n reports them."

    @property
    def complete(self) -> bool:
        return bool(self._accumulator.finished.all())

    def _document_body(self) -> Document:
        if not self._accumulator.trials.any():
            return Document("", self._message or f"No battles have been played. {self._missing_work()}")
        findings = self._findings_document()
        if self.complete:
            return findings
        return replace(findings, headline=f"Incomplete. {self._missing_work()}\n{findings.headline}")

    def _store(self, parts: Parts) -> None:
        parts.write_if_missing(self._accumulator.rounds, len(self._accumulator.trials))

    def _missing_work(self) -> str:
        accumulator, trials = self._accumulator, self._manifest.options.trials
        cells, played = len(accumulator.trials), sum(accumulator.trials.tolist())
        missing = []
        if cells > 1:
            missing.append(f"{int((~accumulator.finished).sum()):,} of {counted(cells, 'cell')} are unfinished")
        if trials:
            missing.append(f"{trials * cells - played:,} of {counted(trials * cells, 'trial')} are missing")
        what = ", and ".join(missing) or "The precision has not been reached"
        return f"{what}. The study's command, without --shard, plays what is missing."

    def _sample_note(self, each: str = "") -> str:
        options, trials = self._manifest.options, self._accumulator.trials
        low, high = int(trials.min()), int(trials.max())
        battles = counted(low, "battle") if low == high else f"{low:,} to {high:,} battles"
        aim = f", for a precision of ±{100 * options.precision:g} percentage points" if options.precision else ""
        return f"{battles}{each}{aim}, with seed {self._manifest.seed}. A score is wins plus half the draws."
