"""The result folder: claiming it for a study, and opening it again."""

import contextlib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from sim.batch.job import WHOLE, Shard
from sim.batch.manifest import FORMAT, Manifest
from sim.batch.parts import Parts
from sim.batch.progress import say
from sim.errors import InputError, brief
from sim.files import write_atomically

MANIFEST = "manifest.json"
_MARK = ".wargame-sim"  # of a folder that holds the files of a result with no manifest, such as that of odds
_OUR_SUFFIXES = (".csv", ".parquet", ".png", ".html")


class Folder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path):
            raise InputError(f"--out: found {brief(path)}, but it must be the path of a folder")
        self.path = Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises on an unknown user

    def manifest(self) -> Manifest | None:
        file = self.path / MANIFEST
        if not file.is_file():
            return None
        try:
            stored = json.loads(file.read_bytes())
            if stored["format"] <= FORMAT:
                manifest = Manifest.model_validate(stored)
                return manifest if manifest.layout else None
        except (ValueError, TypeError, KeyError):
            remedy = "If it is one of ours, delete it and run the same command again: the tallies will be kept"
            raise InputError(f"{file}: this is damaged, or is not the manifest of a result. {remedy}") from None
        raise InputError(f"{file}: format {stored['format']} is newer than this version reads; upgrade wargame-sim")

    def parts(self, manifest: Manifest) -> Parts:
        return Parts(self.path / "tallies", manifest.fingerprint)

    def check(self, manifest: Manifest | None) -> Manifest | None:
        """Refuse a folder in which a study would mix with other work, or overwrite it. Gives what is stored."""
        if any(place.exists() and not place.is_dir() for place in (self.path, *self.path.parents)):
            raise InputError(f"{self.path}: a file is in the way of this folder; choose another")
        foreign = [file.name for file in self.path.glob("*") if file.suffix in _OUR_SUFFIXES]
        stored = self.manifest()  # read second, since another shard writes it before anything else
        if stored is None:
            if foreign and not (self.parts(manifest).has_any() if manifest else (self.path / _MARK).exists()):
                message = f"holds files that are not a result of ours, such as {min(foreign)}"
                raise InputError(f"{self.path}: {message}; choose another folder")
        elif conflict := manifest.conflict_with(stored) if manifest else f"its study is {brief(stored.study)}":
            raise InputError(f"{self.path}: holds another result: {conflict}. Choose another folder, or delete it")
        return stored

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
                if stored is None or stored.model_dump_json() != manifest.model_dump_json():
                    write_atomically(self.path / MANIFEST, manifest.model_dump_json(indent=1).encode())
            yield parts

    @contextlib.contextmanager
    def _lock(self, name: str, announce: bool) -> Iterator[None]:
        """The system frees a lock when its process dies. Locks only save work: the parts are safe without."""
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
        self.path.mkdir(parents=True, exist_ok=True)
        if not (self.path / MANIFEST).exists():
            (self.path / _MARK).touch()
        for name, content in files:
            write_atomically(self.path / name, content)
