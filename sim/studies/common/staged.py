"""Studies in which each stage depends on the last: balance, price and tune. Their findings are stored as JSON."""

import json
import time
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar, cast

from sim.batch.folder import Folder
from sim.batch.job import WHOLE, Goal, Job, Variant
from sim.batch.manifest import Manifest
from sim.batch.parts import Parts
from sim.batch.progress import say
from sim.batch.scheduler import Accumulator
from sim.batch.stages import Stages
from sim.engine.game import Data
from sim.report.document import Document, Map
from sim.studies.common.dry_run import print_time_estimate
from sim.studies.common.options import ONLY_CHECK, ExecutionOptions
from sim.studies.common.records import Record
from sim.studies.common.runner import status_line, write_files
from sim.studies.common.stored import StudyResult
from sim.studies.stats import intervals
from sim.words import counted

FINDINGS = "findings.json"


FindingsT = TypeVar("FindingsT", bound=Record)


class StagedResult(StudyResult, Generic[FindingsT]):
    """A folder is read from its stored findings, since the stages depend on the game and the version."""

    _record: ClassVar[type[Record]]

    def __init__(
        self,
        manifest: Manifest,
        found: FindingsT | None,
        accumulators: Sequence[tuple[str, Accumulator]] = (),
        message: str | None = None,
    ) -> None:
        super().__init__(manifest, message)
        self._findings, self._accumulators = found, accumulators

    @classmethod
    def _record_for(cls, manifest: Manifest) -> type[Record]:
        """A study may have other findings under some option."""
        return cls._record

    @abstractmethod
    def _findings_document(self, found: FindingsT) -> Document: ...

    @classmethod
    def _from_folder(cls, manifest: Manifest, folder: Folder) -> Self:
        file = folder.path / FINDINGS
        try:
            stored = json.loads(file.read_bytes())
            if stored["asked"] == _asked(manifest):  # if not, a later command with other options was interrupted
                return cls(manifest, cast(FindingsT, cls._record_for(manifest).model_validate(stored["findings"])))
        except FileNotFoundError:
            pass
        except (ValueError, TypeError, KeyError):
            say(f"warning: {file} is damaged. The study's command makes it again from the tallies.")
        begun = sum(place.is_dir() for place in folder.parts(manifest).folder.glob("*"))
        stages = f"The battles of {counted(begun, 'stage')} are stored, but it has no findings until the last is played"
        return cls(manifest, None, message=f"Incomplete. {stages}. The study's command plays what is missing.")

    @property
    def complete(self) -> bool:
        return self._findings is not None

    def _json_fields(self) -> dict[str, Any]:
        keys = self._record_for(self._manifest).model_fields
        return self._findings.model_dump(mode="json") if self._findings else dict.fromkeys(keys)

    def _document_body(self) -> Document:
        return self._findings_document(self._findings) if self._findings else Document("", self._message or "")

    def _store(self, parts: Parts) -> None:
        for key, accumulator in self._accumulators:
            parts.of_stage(key).write_if_missing(accumulator.rounds, len(accumulator.trials))

    def _write_files(self, folder: Folder, mapped: Map = map) -> None:
        if self._findings:
            stored = {"asked": _asked(self._manifest), "findings": self._json_fields()}
            folder.write([(FINDINGS, json.dumps(stored, indent=1).encode())])
        super()._write_files(folder, mapped)


def _asked(manifest: Manifest) -> dict[str, Any]:
    return {"command": manifest.about.command, "options": manifest.options.model_dump()}


class Workload(NamedTuple):
    """For `--dry-run`: roughly how many battles a study will play, and a sample of its variants."""

    data: Data
    sample: Sequence[Variant]
    cells: int
    battles: int
    is_limit: bool = False  # whether it may well stop sooner


ResultT = TypeVar("ResultT", bound=StagedResult[Any])


def run_staged_study(
    result_class: type[ResultT],
    manifest: Manifest,
    execution: ExecutionOptions,
    run_stages: Callable[[Stages], Record],
    workload: Callable[[], Workload],
) -> ResultT:
    """Play what is missing of a study, storing it if there is a folder."""
    stored = execution.folder and execution.folder.check(manifest)
    if execution.dry_run:
        message = None if execution.dry_run is ONLY_CHECK else _dry_run(manifest, execution, workload())
        return result_class(manifest, None, message=message)
    started = time.perf_counter()
    with execution.workers(manifest.game) as workers, execution.storage(manifest) as parts:
        with execution.executor(workers) as get_executor:
            stages = Stages(manifest.game, manifest.seed, parts, get_executor, workers.map)
            result = result_class(manifest, run_stages(stages), stages.accumulators)
        if stages.accumulators:
            result._status_line = status_line(stages.played, stages.already_stored, time.perf_counter() - started)
            if stored and (earlier := stored.options.trials or 0) > (manifest.options.trials or earlier):
                result._status_line += f" More trials are stored than were asked for; -n {earlier} reports them."
        if execution.folder:
            write_files(result, execution.folder, workers, time.perf_counter() - started)
    return result


def _dry_run(manifest: Manifest, execution: ExecutionOptions, workload: Workload) -> str:
    if manifest.design.exact:
        return "Dry run: everything is valid. The study plays no battles."
    data, sample, cells, battles, is_limit = workload
    job = Job(manifest.game, data, manifest.seed, "outcomes", lambda cell: [sample[cell % len(sample)]])
    goal = Goal(cells, 3, max(battles // cells, 1), None, intervals.score_half_width)
    print_time_estimate(job, goal, execution.executor_config, WHOLE)
    more = ", and as many more as the precision needs" if manifest.options.precision else ""
    count = f"{'up to ' * is_limit}about {float(f'{battles:.2g}'):,.0f}"
    return f"Dry run: everything is valid. The study has {count} battles{more}."
