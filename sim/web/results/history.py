"""The result folders in the workspace, whoever made them, and the studies that have no result yet."""

import contextlib
import html
import re
from dataclasses import dataclass
from pathlib import Path

from sim.batch.background import State
from sim.batch.folder import Folder
from sim.errors import InputError
from sim.web.results import studies
from sim.web.results.studies import Study
from sim.web.workspace import Workspace, version_of

PAGE = "report.html"
_DOWNLOADS = (".html", ".xlsx", ".ods", ".csv", ".parquet", ".png")


@dataclass(frozen=True)
class Entry:
    workspace: Workspace
    name: str
    study: Study | None  # None for a result that was made elsewhere

    @property
    def folder(self) -> Path:
        return self.workspace.path(self.name)

    @property
    def state(self) -> State:
        if self.study:
            return self.study.process.state()
        return "done" if (self.folder / PAGE).is_file() else "stopped"

    @property
    def question(self) -> str:
        return self.study.request.question if self.study else self.name

    @property
    def time(self) -> float:
        if self.study:
            return self.study.request.asked
        return (version_of(self.folder / PAGE) or version_of(self.folder) or [0])[0] / 1e9

    @property
    def command(self) -> str:
        with contextlib.suppress(InputError):
            if not self.study and (manifest := Folder(self.folder).manifest()):
                return manifest.about.command
        return self.study.command if self.study else ""

    @property
    def answer(self) -> str:
        """The first sentence of its page. Reading it there needs no study, and works for every kind of result."""
        with contextlib.suppress(OSError, InputError), self.workspace.path(f"{self.name}/{PAGE}").open("rb") as page:
            found = re.search(r'<p class="answer">(.*?)</p>', page.read(64 * 1024).decode(errors="replace"))
            return html.unescape(found[1]) if found else ""
        return ""

    @property
    def downloads(self) -> list[str]:
        files = [file for file in self.folder.glob("[!.]*") if file.suffix in _DOWNLOADS]
        return [file.name for file in sorted(files, key=lambda file: (_DOWNLOADS.index(file.suffix), file.name))]

    @property
    def priced_sheet(self) -> str | None:
        """The file that the study was asked to write, besides those of every result."""
        given = self.study.request.arguments if self.study else []
        names = (word.removeprefix(f"{studies.OUT}/") for word in given if word.startswith(studies.OUT))
        return next((name for name in names if name in self.downloads), None)


def find(workspace: Workspace, name: str) -> Entry:
    if not workspace.path(name).is_dir():
        raise InputError(f"{name}: there is no such result in the folder")
    return Entry(workspace, name, studies.find(workspace, name))


def entries(workspace: Workspace) -> list[Entry]:
    """The newest first."""
    begun = (f"{studies.RESULTS}/{folder.name}" for folder in (workspace.root / studies.RESULTS).glob("*/"))
    names = {*workspace.result_folders(), *(name for name in begun if studies.find(workspace, name))}
    found = []
    for name in names:
        with contextlib.suppress(InputError):
            found.append(find(workspace, name))
    return sorted(found, key=lambda entry: -entry.time)
