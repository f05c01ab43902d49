"""The result folders in the workspace, whoever made them, and the studies that have no result yet."""

import contextlib
import functools
import html
import re
from dataclasses import dataclass
from pathlib import Path

from sim.batch.background import State
from sim.batch.folder import Folder
from sim.errors import InputError
from sim.web.results import studies
from sim.web.results.studies import Study
from sim.web.workspace import Version, Workspace, version_of

PAGE = "report.html"
_DOWNLOADS = (".html", ".xlsx", ".ods", ".csv", ".parquet", ".png")


@dataclass(frozen=True)
class Entry:
    """As it was when it was found."""

    name: str
    folder: Path
    study: Study | None  # None for a result that was made elsewhere, or was played again there
    state: State
    time: float
    answer: str
    changed_files: list[str]

    @property
    def question(self) -> str:
        return self.study.request.question if self.study else self.name

    @property
    def command(self) -> str:
        with contextlib.suppress(InputError, OSError):
            if not self.study and (manifest := Folder(self.folder).manifest()):
                return manifest.about.command
        return self.study.command if self.study else ""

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
    if not (folder := workspace.path(name)).is_dir():
        raise InputError(f"{name}: there is no such result in the folder")
    study = studies.find(workspace, name)
    state = study.process.state() if study else None  # first, since a study that is done has its page
    page = workspace.path(f"{name}/{PAGE}")
    version = version_of(page)
    answer, written = (_answer(page, version), page.stat().st_mtime) if version else ("", 0)
    if study and state and (state == "running" or written <= study.process.last_sign_of_life()):
        return Entry(name, folder, study, state, study.request.asked, answer, study.changed_files())
    return Entry(name, folder, None, "done" if version else "stopped", written or folder.stat().st_mtime, answer, [])


@functools.lru_cache(maxsize=4096)
def _answer(page: Path, _: Version) -> str:
    """The page's first sentence. Reading it there needs no study, and works for every kind of result."""
    with page.open("rb") as stream:
        found = re.search(r'<p class="answer">(.*?)</p>', stream.read(64 * 1024).decode(errors="replace"))
    return html.unescape(found[1]) if found else ""


def entries(workspace: Workspace) -> list[Entry]:
    """The newest first."""
    begun = (f"{studies.RESULTS}/{folder.name}" for folder in (workspace.root / studies.RESULTS).glob("*/"))
    names = {*workspace.result_folders(), *(name for name in begun if studies.find(workspace, name))}
    found = []
    for name in names:
        with contextlib.suppress(InputError, OSError):
            found.append(find(workspace, name))
    return sorted(found, key=lambda entry: (-entry.time, entry.name))
