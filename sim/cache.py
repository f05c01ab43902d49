"""Where compiled kernels are kept: in a folder named after everything that went into them."""

import contextlib
import functools
import hashlib
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from sim.files import write_atomically

PACKAGE = Path(__file__).parent
STARTED = time.time()  # `sim/__init__.py` imports this module before any other

# A pattern, since parsing a game's files would add a fifth of a second to every command. Ruff bans relative imports.
_IMPORT = re.compile(r"^[ \t]*(?:from (sim\b[\w.]*) import (\([^)]*|.*)|import (sim\b[\w.]*))", re.MULTILINE)


def digest(files: Iterable[Path], *facts: str) -> str:
    """A hash of some facts and of the files' names and text, whatever their line endings."""
    sha = hashlib.sha256("\0".join(facts).encode())
    for file in sorted(files, key=Path.as_posix):
        sha.update(b"\0" + file.name.encode() + b"\0" + file.read_bytes().replace(b"\r\n", b"\n"))
    return sha.hexdigest()[:20]


def kernel_sources(module: str) -> set[Path]:
    """Every file that a module's kernels can be compiled from: it, and all that it imports from `sim`, at any depth.

    A game from outside this package counts with all its own files.
    """
    is_built_in = module.startswith("sim.")
    home = sys.modules[module if is_built_in else module.partition(".")[0]]
    if is_built_in:
        pending = [Path(home.__file__ or "")]
    elif hasattr(home, "__path__"):
        pending = [file for folder in home.__path__ for file in Path(folder).rglob("*.py")]
    else:
        pending = list(Path(home.__file__ or "").parent.glob("*.py"))
    sources = set()
    while pending:
        if (file := pending.pop()) not in sources:
            sources.add(file)
            pending += _imported_files(file)
    return sources


def _imported_files(file: Path) -> Iterator[Path]:
    for parent, names, whole in _IMPORT.findall(file.read_text("utf-8", "replace")):
        candidates = [whole] if whole else [f"{parent}.{name}" for name in re.findall(r"\w+", names)]
        yield from filter(None, (_file_of(candidate) or _file_of(parent or whole) for candidate in candidates))


@functools.cache
def _file_of(module: str) -> Path | None:
    path = PACKAGE.parent.joinpath(*module.split("."))
    return next((file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()), None)


def root() -> Path:
    import platformdirs

    return Path(os.environ.get("SIM_CACHE_DIR") or platformdirs.user_cache_dir("wargame-sim", appauthor=False))


def kernel_folder(module: str, *facts: str) -> Path | None:
    """The cache folder for a game's module, or None if its kernels must not be cached."""
    sources = kernel_sources(module)
    # A file edited while this process runs may differ from the code that the process holds.
    if any(STARTED < file.stat().st_mtime <= time.time() for file in sources):
        return None
    return root() / f"{module}-{digest(sources, sys.version, *facts)}"


def load(file: Path) -> bytes | None:
    """What `store` wrote, or None if it is missing or damaged."""
    try:
        stored = file.read_bytes()
    except OSError:
        return None
    checksum, content = stored[:32], stored[32:]
    return content if hashlib.sha256(content).digest() == checksum else None


def store(file: Path, content: bytes) -> bool:
    """Store compiled code, and tell whether that could be done. Without a cache the next run only starts slower."""
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, hashlib.sha256(content).digest() + content)
        return True
    return False
