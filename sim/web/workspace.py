"""The folder that is served. Every name that comes from the browser becomes a path here, and nowhere else."""

import contextlib
import itertools
import os
import stat
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Self

from sim.batch.folder import is_result
from sim.errors import InputError, shown
from sim.files import write_atomically
from sim.loading.confinement import confine, is_inside
from sim.loading.rosters.sheets import MAX_BYTES

MAX_UPLOAD_BYTES = MAX_BYTES

_PRIVATE = ".sim-serve"
REPLACED = f"{_PRIVATE}/replaced"
_MAX_DEPTH, _MAX_FOLDERS = 3, 2000  # the folder may be somebody's whole home

Version = tuple[int, int] | None


class NameTakenError(InputError):
    """A file has this name already. The user may choose another name, or agree to replace it."""


@dataclass(frozen=True)
class Workspace:
    """A file's *name* is its path from the folder, with forward slashes. The studies take it as it is."""

    root: Path

    @classmethod
    def enter(cls, folder: Path) -> Self:
        """Make it this process's working folder, and the only one that it reads users' files from."""
        workspace = cls(folder.resolve())
        (temporary := workspace.private / "temporary").mkdir(parents=True, exist_ok=True)
        (workspace.private / ".gitignore").write_text("*\n")
        tempfile.tempdir = str(temporary)
        os.chdir(workspace.root)
        confine(workspace.root)
        return workspace

    @property
    def private(self) -> Path:
        """The app's own files. Like all hidden ones, they have no name that the browser could ask for."""
        return self.root / _PRIVATE

    def path(self, name: str) -> Path:
        parts = name.split("/")
        if PureWindowsPath(name).drive or "\\" in name or not name.isprintable() or len(name.encode()) > 200:
            raise InputError(f"{shown(name)} cannot be the name of a file here")
        if any(not part or part.startswith(".") for part in parts) or not is_inside(self.root / name, self.root):
            raise InputError(f"{shown(name)} is hidden, or is outside the folder that `sim serve` was started on")
        if name.startswith(("-", "~")):
            raise InputError(f"{shown(name)}: a name here cannot begin with {name[0]}")
        return self.root / name

    def files(self) -> list[str]:
        """The user's own files, without those of results."""
        return sorted((name for name, is_folder in self._entries() if not is_folder), key=str.casefold)

    def result_folders(self) -> list[str]:
        return [name for name, is_folder in self._entries() if is_folder]

    def _entries(self) -> Iterator[tuple[str, bool]]:
        for place, folders, files in itertools.islice(os.walk(self.root), _MAX_FOLDERS):
            here = Path(place).relative_to(self.root)
            if here.parts and is_result(Path(place)):
                folders.clear()
                yield here.as_posix(), True
                continue
            folders[:] = [name for name in folders if _is_shown(name) and len(here.parts) < _MAX_DEPTH]
            yield from (((here / name).as_posix(), False) for name in filter(_is_shown, files))

    def create(self, name: str, content: bytes) -> None:
        """Write a new file. One of that name is never replaced."""
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("xb") as stream:
                stream.write(content)
        except FileExistsError:
            raise NameTakenError(f"{name}: this already exists; choose another name") from None

    def replace(self, name: str, content: bytes, keeps_old: bool = True) -> None:
        """Write over a file, which keeps its permissions. Its old content goes to `REPLACED`."""
        path = self.path(name).resolve()
        mode = stat.S_IMODE(path.stat().st_mode)
        if not (mode & 0o222 and os.access(path, os.W_OK)):
            raise InputError(f"{name}: this file is read-only, so it is not replaced; use another name")
        if keeps_old:
            backups = Workspace(self.root / REPLACED)
            backups.create(backups.free_name(self.path(name).name), path.read_bytes())
        write_atomically(path, content)
        with contextlib.suppress(PermissionError):  # some file systems have no permissions
            path.chmod(mode)

    def free_name(self, name: str) -> str:
        """The name itself if no file has it, or else with a number: `army-2.toml`."""
        stem, suffix = os.path.splitext(name)  # noqa: PTH122 - the stem keeps its folders
        names = itertools.chain([name], (f"{stem}-{number}{suffix}" for number in itertools.count(2)))
        return next(each for each in names if not os.path.lexists(self.path(each)))


def _is_shown(name: str) -> bool:
    """Excel keeps `~$NAME` beside a file that it has open."""
    return name.isprintable() and not name.startswith((".", "~"))


def version_of(file: Path) -> Version:
    """It changes when the file does."""
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
