"""The studies that were asked for in the browser. Each is a command of the command line, run in the background."""

import asyncio
import contextlib
import hashlib
import os
import re
import secrets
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
from sim.web.named_files import changed, versions
from sim.web.workspace import Version, Workspace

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
    sequels: dict[str, str] = {}  # the addresses of what to ask next, by their links' text
    labels: dict[str, str] = {}  # what that form calls the options
    key: str = ""  # tells its result folder from a later one of the same name
    files: dict[str, Version] = {}  # those that it reads, as they were when it last started


@dataclass(frozen=True)
class Study:
    workspace: Workspace
    name: str  # of its result folder
    request: Request

    @property
    def process(self) -> BackgroundCommand:
        return BackgroundCommand(self.workspace.path(self.name) / f".process-{self.request.key}")

    @property
    def arguments(self) -> list[str]:
        return [*(_with_out(word, self.name) for word in self.request.arguments), "--out", self.name]

    @property
    def command(self) -> str:
        return shell_join(["sim", *self.arguments])

    def changed_files(self) -> list[str]:
        """Those of the user's that are no longer as they were when it last started."""
        return sorted(changed(self.request.files, _files_read(self.workspace, self.request.arguments)))

    def resume(self) -> None:
        """It reads the files as they are now, and is refused if its stored battles were of another scenario."""
        if self.process.state() != "running":
            request = self.request.model_copy(update={"files": _files_read(self.workspace, self.request.arguments)})
            (record := _record(self.workspace, self.name)).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(record, request.model_dump_json().encode())
            self.process.start(self.arguments)


def start(workspace: Workspace, request: Request) -> Study:
    """Its result goes in a new folder."""
    stem = re.sub(r"\W+", "-", PurePosixPath(request.scenario).stem)[:40].strip("-")
    name = workspace.free_name(f"{RESULTS}/{stem or 'scenario'}-{request.arguments[0]}")
    workspace.path(name).mkdir(parents=True)
    study = Study(workspace, name, request.model_copy(update={"asked": time.time(), "key": secrets.token_hex(6)}))
    study.resume()
    return study


def find(workspace: Workspace, name: str) -> Study | None:
    """None for a result that was made elsewhere, as on the command line."""
    with contextlib.suppress(OSError, ValidationError, InputError):
        study = Study(workspace, name, Request.model_validate_json(_record(workspace, name).read_bytes()))
        return study if study.process.folder.is_dir() else None
    return None


def _record(workspace: Workspace, name: str) -> Path:
    """It is not in the result's folder, since one from a stranger could then make Go on run any command."""
    return workspace.private / "studies" / f"{hashlib.sha256(name.encode()).hexdigest()[:16]}.json"


def _with_out(word: str, folder: str) -> str:
    return folder + word.removeprefix(OUT) if word.startswith(OUT) else word


def _files_read(workspace: Workspace, arguments: Sequence[str]) -> dict[str, Version]:
    names = [word for word in arguments if os.path.isfile(workspace.root / word)]  # noqa: PTH113 - a word may be too long
    return {file: version for name in names for file, version in versions(workspace, name).items()}


async def estimate(arguments: Sequence[str]) -> str:
    """How long a study would take, from its `--dry-run`. Bad arguments raise `InputError`.

    It takes a few seconds, or up to a minute if the game must be compiled.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        command = BackgroundCommand(Path(folder))
        process = command.start([*(_with_out(word, RESULTS) for word in arguments), "--dry-run"])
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
