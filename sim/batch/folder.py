"""The result folder: claiming it for a study, and opening it again."""

import contextlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from sim.batch.job import WHOLE, Shard
from sim.batch.manifest import FORMAT, Manifest
from sim.batch.parts import Parts
from sim.batch.progress import say
from sim.errors import InputError, brief
from sim.files import write_atomically
from sim.loading.files import is_blocked, user_path

MANIFEST = "manifest.json"
_FILE_LIST = ".wargame-sim"  # names the files that results have written here; earlier versions left it empty
_FILE_LIST_HEADING = "# Files that wargame-sim wrote, and may replace"
_RESERVED = ("replays.json", "findings.json")  # part of a study's folder, as its manifest is
_ADDED_WITH_FILE_LISTS = ("intervals.csv", "points_lost.csv", "profiles.csv", "wounds_removed.csv")
_PART_NAME = re.compile("[0-9a-f]{16}")
_OUR_SUFFIXES = (".csv", ".parquet", ".png", ".html")


def is_result(folder: Path) -> bool:
    return (folder / _FILE_LIST).is_file()


class Folder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path):
            raise InputError(f"--out: found {brief(path)}, but it must be the path of a folder")
        self.path = user_path(path)

    def manifest(self) -> Manifest | None:
        file = self.path / MANIFEST
        if not file.is_file():
            return None
        try:
            stored = json.loads(file.read_bytes())
            if stored["format"] <= FORMAT:
                manifest = Manifest.model_validate(stored)
                return manifest if manifest.layout else None  # reading the layout checks it
        except (ValueError, TypeError, KeyError):
            remedy = "If it is one of ours, delete it and run the same command again: the tallies will be kept"
            raise InputError(f"{file}: this is damaged, or is not the manifest of a result. {remedy}") from None
        raise InputError(f"{file}: format {stored['format']} is newer than this version reads; upgrade wargame-sim")

    def parts(self, manifest: Manifest) -> Parts:
        return Parts(self.path / "tallies", manifest.fingerprint)

    def check(self, manifest: Manifest | None) -> Manifest | None:
        """Refuse a folder in which a study would mix with other work, or overwrite it. Gives what is stored."""
        tallies = self.path / "tallies"
        if is_blocked(tallies):
            raise InputError(f"{self.path}: a file is in the way of this folder; choose another")
        at_risk = self._files_like_ours()
        foreign = [f"tallies/{file.name}" for file in tallies.glob("*.npz") if not _PART_NAME.fullmatch(file.stem)]
        stored = self.manifest()  # read second, since another shard writes it before anything else
        if stored is None:
            if at_risk and not foreign:  # they are ours if this study's tallies are here, or an earlier `odds` was
                is_ours = self.parts(manifest).has_any() if manifest else (self.path / _FILE_LIST).exists()
                foreign = [] if is_ours else at_risk
            if foreign:
                message = f"holds files that are not a result of ours, such as {min(foreign)}"
                raise InputError(f"{self.path}: {message}; choose another folder")
        elif conflict := manifest.conflict_with(stored) if manifest else f"its study is {brief(stored.study)}":
            raise InputError(f"{self.path}: holds another result: {conflict}. Choose another folder, or delete it")
        return stored

    def _files_like_ours(self) -> list[str]:
        """Whatever their case, since Windows and macOS ignore it."""
        names = (file.name for file in self.path.glob("*"))
        return [name for name in names if name.lower().endswith(_OUR_SUFFIXES) or name.lower() in _RESERVED]

    @contextlib.contextmanager
    def claimed(self, manifest: Manifest, shard: Shard = WHOLE) -> Iterator[Parts]:
        """Make it this study's folder, once any other command that plays the same shard is done."""
        self.check(manifest)
        self.path.mkdir(parents=True, exist_ok=True)
        with self._lock(f"shard-{shard.number}-of-{shard.total}", announce=True):
            with self._lock("manifest", announce=False):
                stored = self.check(manifest)
                manifest = manifest.model_copy(update={"fingerprint": (stored or manifest).fingerprint})
                parts = self.parts(manifest)
                self._start_file_list()
                if stored is None or stored.model_dump_json() != manifest.model_dump_json():
                    write_atomically(self.path / MANIFEST, manifest.model_dump_json(indent=1).encode())
            yield parts

    @contextlib.contextmanager
    def _lock(self, name: str, announce: bool) -> Iterator[None]:
        """The system frees a lock when its process dies. Locks only avoid repeated work: parts are safe without."""
        import filelock

        (self.path / ".locks").mkdir(exist_ok=True)
        lock = filelock.FileLock(self.path / ".locks" / name, fallback_to_soft=False)
        with contextlib.suppress(OSError, NotImplementedError):  # some network file systems have no locks
            try:
                lock.acquire(blocking=False)
            except filelock.Timeout:
                if announce:
                    say(f"Another command is working in {self.path}. Waiting for it, to go on from its work.")
                lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def write(self, files: Iterable[tuple[str, bytes]]) -> None:
        """Write the files of a result. A file that no result wrote is never replaced."""
        self.path.mkdir(parents=True, exist_ok=True)
        self._start_file_list()
        for name, content in files:
            file = self.path / name
            is_reserved = name in _RESERVED and (self.path / MANIFEST).exists()
            is_taken = os.path.lexists(file) and not is_reserved  # first, since another shard lists it and then writes
            if name not in self._listed_files():
                if is_taken:
                    remedy = "move it, and run the same command again"
                    raise InputError(f"{file}: the result needs this name, but the file is not one of ours; {remedy}")
                self._list_files(name)
            write_atomically(file, content)

    def _start_file_list(self) -> None:
        """List the files that are here already, which `check` has found to be ours.

        A manifest without `points_per_model` is from a version that kept no list, and wrote fewer kinds of file.
        """
        if not self._listed_files():
            is_recent = (stored := self.manifest()) and stored.points_per_model is not None
            ours = (name for name in self._files_like_ours() if is_recent or name.lower() not in _ADDED_WITH_FILE_LISTS)
            self._list_files(_FILE_LIST_HEADING, *ours)

    def _listed_files(self) -> list[str]:
        file = self.path / _FILE_LIST
        return file.read_text("utf-8", "replace").splitlines() if file.exists() else []

    def _list_files(self, *lines: str) -> None:
        with (self.path / _FILE_LIST).open("a", encoding="utf-8", errors="replace") as stream:
            stream.write("".join(f"{line}\n" for line in lines))
