"""The tallies of a result folder: files that are each written once, whole, and never changed.

Any number of processes can add parts at once. A part is a NumPy `.npz` with `spans`, `vectors` and
the `fingerprint` of the study that it belongs to.
"""

import io
import os
import time
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from sim.batch import coverage
from sim.batch.job import Counts, Rows
from sim.batch.progress import say
from sim.errors import InputError
from sim.files import write_atomically

_LONGEST_WAIT_SECONDS = 20.0
_SHORTEST_WAIT_SECONDS = 0.5
_PREFIX = 8


class Parts:
    """`spans` lists what was stored when it was opened."""

    def __init__(self, folder: Path, fingerprint: str) -> None:
        self.folder, self._fingerprint = folder, fingerprint
        self._files: list[Path] = []
        spans = [np.zeros((0, 3), np.int64)]
        for file in sorted(folder.glob("[!.]*.npz")):
            try:
                spans.append(self._read(file).spans)
                self._files.append(file)
            except zipfile.BadZipFile:
                say(f"warning: {file} is damaged, so its battles count as not yet played. It can be deleted.")
        self.spans: Counts = np.concatenate(spans)
        self._starts = np.cumsum(list(map(len, spans)))
        self._pending: dict[tuple[int, int], tuple[int, Counts]] = {}  # (cell, last) to (first, vector)
        self._lasts: dict[tuple[int, int], int] = {}  # (cell, first) to last
        self._opened = self._flushed = time.monotonic()

    def of_stage(self, key: str) -> "Parts":
        """A study that plays in stages keeps each in a folder of its own."""
        return Parts(self.folder / f"{self._fingerprint[:_PREFIX]}-{key}", f"{self._fingerprint}-{key}")

    def has_any(self) -> bool:
        return bool(len(self.spans)) or any(self.folder.glob(f"{self._fingerprint[:_PREFIX]}-*/[!.]*.npz"))

    def write_if_missing(self, rounds: Sequence[Rows], cells: int) -> None:
        """Store what an accumulator holds, unless all of it is stored already."""
        for wanted in (each.spans for each in rounds):
            if len(coverage.gaps(self.spans[coverage.select(self.spans, wanted, cells)], wanted)):
                self.write(Rows(*map(np.concatenate, zip(*rounds, strict=True))))
                return

    def _read(self, file: Path) -> Rows:
        stream = io.BytesIO(file.read_bytes())
        try:
            with np.lib.npyio.NpzFile(stream, allow_pickle=False) as archive:
                if archive.zip is None or archive.zip.testzip():  # NumPy would trust a damaged header
                    raise zipfile.BadZipFile
                fingerprint, spans, vectors = archive["fingerprint"], archive["spans"], archive["vectors"]
        except MemoryError:
            raise
        except Exception as error:  # each decompressor has errors of its own
            raise zipfile.BadZipFile from error
        if str(fingerprint) != self._fingerprint:
            raise InputError(f"{file}: this part belongs to another study; move it out of the folder")
        return Rows(spans, vectors)

    def fetch(self, chosen: Counts) -> Iterator[Rows]:
        """The rows at these places in `spans`, a file at a time."""
        chosen = np.sort(chosen)
        bounds = chosen.searchsorted(self._starts)
        for file, start, low, high in zip(self._files, self._starts, bounds, bounds[1:], strict=False):
            if low < high:
                rows, places = self._read(file), chosen[low:high] - start
                yield Rows(rows.spans[places], rows.vectors[places])

    def add(self, rows: Rows) -> None:
        """Buffer rows, merging adjacent spans. The buffer is written often at first, and later less often."""
        for (cell, first, last), vector in zip(rows.spans.tolist(), rows.vectors, strict=True):
            if earlier := self._pending.pop((cell, first), None):
                first, vector = earlier[0], vector + earlier[1]
            if later := self._lasts.pop((cell, last), None):
                last, vector = later, vector + self._pending.pop((cell, later))[1]
            self._pending[cell, last], self._lasts[cell, first] = (first, vector), last
        now = time.monotonic()
        wait = min(max((now - self._opened) / 4, _SHORTEST_WAIT_SECONDS), _LONGEST_WAIT_SECONDS)
        if now - self._flushed > wait:
            self.flush()

    def flush(self) -> None:
        if self._pending:
            spans = [(cell, first, last) for (cell, last), (first, _) in self._pending.items()]
            self.write(Rows.of(spans, [vector for _, vector in self._pending.values()]))
            self._pending.clear()
            self._lasts.clear()
        self._flushed = time.monotonic()

    def write(self, rows: Rows) -> None:
        stream = io.BytesIO()
        np.savez_compressed(stream, fingerprint=self._fingerprint, spans=rows.spans, vectors=rows.vectors)
        self.folder.mkdir(parents=True, exist_ok=True)
        write_atomically(self.folder / f"{os.urandom(8).hex()}.npz", stream.getvalue())
