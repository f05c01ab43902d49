"""A command that runs in a process of its own, and goes on when whoever started it has ended.

All that is known of it is in the files of one folder, so any process can watch it or stop it. No process id is kept,
since the system gives those out again.
"""

import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import filelock
from pydantic import BaseModel, ValidationError

from sim.files import write_atomically

State = Literal["running", "done", "stopped", "failed", "killed"]

_ENDINGS: tuple[State, ...] = ("done", "stopped", "failed")  # each is told by an empty file of its name
_START_SECONDS = 60  # a process that has not reported by then never will


class Report(BaseModel):
    """What the command last said of itself."""

    started: float
    is_launching: bool = False
    stage: int = 0
    label: str = ""
    done: int = 0
    total: int = 0


@dataclass(frozen=True)
class BackgroundCommand:
    folder: Path

    def start(self, arguments: Sequence[str]) -> "subprocess.Popen[bytes]":
        """Run `sim ARGUMENTS`, confined to the working folder."""
        self.folder.mkdir(parents=True, exist_ok=True)
        self.tell(Report(started=time.time(), is_launching=True))
        for name in ("stop", *_ENDINGS):
            (self.folder / name).unlink(missing_ok=True)
        paths = [str(Path(__file__).parents[2]), *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
        with (self.folder / "log.txt").open("wb") as log:
            return subprocess.Popen(
                [sys.executable, "-P", "-m", "sim.cli.background", str(self.folder), *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                env=os.environ | {"PYTHONIOENCODING": "utf-8", "PYTHONPATH": os.pathsep.join(filter(None, paths))},
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # on Windows: a console of its own
            )

    def state(self) -> State:
        if ending := self._ending():
            return ending
        if (report := self.report()).is_launching:
            return "running" if time.time() < report.started + _START_SECONDS else "killed"
        if not self.folder.is_dir():  # the lock would make it again
            return "killed"
        with contextlib.suppress(filelock.Timeout), self._lock(timeout=0.1):  # another watcher may hold it just now
            return self._ending() or "killed"
        return "running"

    def _ending(self) -> State | None:
        return next((ending for ending in _ENDINGS if (self.folder / ending).exists()), None)

    def report(self) -> Report:
        """An empty one, if its file is damaged or is being replaced."""
        with contextlib.suppress(OSError, ValidationError):
            return Report.model_validate_json((self.folder / "report.json").read_bytes())
        return Report(started=time.time())

    def log(self) -> list[str]:
        """What it has written on standard error."""
        with contextlib.suppress(FileNotFoundError):
            return (self.folder / "log.txt").read_text("utf-8", "replace").splitlines()
        return []

    def last_sign_of_life(self) -> float:
        """A time, as files have."""
        files = (self.folder / name for name in ("report.json", *_ENDINGS))
        return max((file.stat().st_mtime for file in files if file.exists()), default=0)

    def stop(self) -> None:
        (self.folder / "stop").touch()

    # For the command's own process.

    @contextlib.contextmanager
    def alive(self) -> Iterator[None]:
        """The system frees the lock when the process dies, however that happens."""
        with self._lock(timeout=-1):
            yield

    def tell(self, report: Report) -> None:
        write_atomically(self.folder / "report.json", report.model_dump_json().encode())

    def end(self, ending: State) -> None:
        (self.folder / ending).touch()

    @property
    def is_asked_to_stop(self) -> bool:
        """Deleting its folder asks that too, since nothing else could then stop it."""
        return (self.folder / "stop").exists() or not self.folder.is_dir()

    def _lock(self, timeout: float) -> filelock.BaseFileLock:
        return filelock.FileLock(self.folder / "lock", timeout=timeout)
