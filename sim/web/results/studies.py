"""The studies that were asked for in the browser. Each is a command of the command line, run in the background."""

import asyncio
import contextlib
import hashlib
import re
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pydantic import BaseModel, ValidationError

from sim.batch.background import BackgroundCommand
from sim.errors import InputError
from sim.files import write_atomically
from sim.studies.common.repeat_command import shell_join
from sim.web.workspace import Workspace

RESULTS = "results"
OUT = "{out}"
"""An argument that begins with this is a file in the result's folder."""


class Request(BaseModel):
    question: str  # in the user's words
    scenario: str
    arguments: list[str]  # after `sim`, and without --out
    estimate: str = ""
    asked: float = 0
    form: str = ""  # the address of its form, with the choices
    labels: dict[str, str] = {}  # what that form calls the options


@dataclass(frozen=True)
class Study:
    workspace: Workspace
    name: str  # of its result folder
    request: Request

    @property
    def process(self) -> BackgroundCommand:
        return BackgroundCommand(_record_folder(self.workspace, self.name))

    @property
    def arguments(self) -> list[str]:
        given = (self.name + word[len(OUT) :] if word.startswith(OUT) else word for word in self.request.arguments)
        return [*given, "--out", self.name]

    @property
    def command(self) -> str:
        return shell_join(["sim", *self.arguments])

    def resume(self) -> None:
        if self.process.state() != "running":
            self.process.start(self.arguments)


def start(workspace: Workspace, request: Request) -> Study:
    """Its result goes in a new folder."""
    stem = re.sub(r"\W+", "-", PurePosixPath(request.scenario).stem)[:40].strip("-")
    name = workspace.free_name(f"{RESULTS}/{stem or 'scenario'}-{request.arguments[0]}")
    workspace.path(name).mkdir(parents=True)
    study = Study(workspace, name, request.model_copy(update={"asked": time.time()}))
    study.process.start(study.arguments)
    write_atomically(study.process.folder / "request.json", study.request.model_dump_json().encode())
    return study


def find(workspace: Workspace, name: str) -> Study | None:
    """None for a result that was made elsewhere, as on the command line."""
    with contextlib.suppress(OSError, ValidationError):
        request = Request.model_validate_json((_record_folder(workspace, name) / "request.json").read_bytes())
        return Study(workspace, name, request)
    return None


def _record_folder(workspace: Workspace, name: str) -> Path:
    return workspace.private / "studies" / hashlib.sha256(name.encode()).hexdigest()[:16]


async def estimate(arguments: Sequence[str]) -> str:
    """How long a study would take, from its `--dry-run`. Bad arguments raise `InputError`.

    It takes a few seconds, or up to a minute if the game must be compiled.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        command = BackgroundCommand(Path(folder))
        process = command.start([*(word.replace(OUT, RESULTS) for word in arguments), "--dry-run"])
        try:
            while process.poll() is None:
                await asyncio.sleep(0.05)
        finally:
            process.kill()
        log = command.log()
    if process.returncode:
        raise InputError("\n".join(errors_in(log)))
    times = (re.fullmatch(r"Estimated time: (?:.*, or (.*) on \d+ at best|(.*) on one core)\.", line) for line in log)
    return next((found[1] or found[2] for found in times if found), "")


def errors_in(log: Sequence[str]) -> list[str]:
    """The last line stands for a failure that is not the input's fault."""
    return [line.removeprefix("error: ") for line in log if line.startswith("error: ")] or list(log[-1:])
