"""Where compiled kernels are kept: in a folder named after everything that went into them."""

import contextlib
import hashlib
import os
import sys
import time
from collections.abc import Iterable
from pathlib import Path

from sim.files import write_atomically

PACKAGE = Path(__file__).parent
SHARED_LAYERS = ("dice", "tabletop", "engine")
STARTED = time.time()  # `sim/__init__.py` imports this module before any other


def digest(files: Iterable[Path], *facts: str) -> str:
    """A hash of some facts and of the files' names and text, whatever their line endings."""
    sha = hashlib.sha256("\0".join(facts).encode())
    for file in sorted(files, key=Path.as_posix):
        sha.update(b"\0" + file.name.encode() + b"\0" + file.read_bytes().replace(b"\r\n", b"\n"))
    return sha.hexdigest()[:20]


def kernel_sources(module: str) -> list[Path]:
    """Every file that the kernels of a game's module can be compiled from."""
    files = list(PACKAGE.glob("*.py"))
    for layer in SHARED_LAYERS:
        files += (PACKAGE / layer).rglob("*.py")
    parts = module.split(".")
    home = sys.modules[".".join(parts[:3]) if parts[:2] == ["sim", "games"] else parts[0]]
    if hasattr(home, "__path__"):
        return files + [file for folder in home.__path__ for file in Path(folder).rglob("*.py")]
    return files + list(Path(home.__file__ or "").parent.glob("*.py"))


def kernel_folder(module: str, *facts: str) -> Path | None:
    """The cache folder for a game's module, or None if its kernels must not be cached."""
    import platformdirs

    root = os.environ.get("SIM_CACHE_DIR") or platformdirs.user_cache_dir("wargame-sim", appauthor=False)
    sources = kernel_sources(module)
    # A file edited while this process runs may differ from the code that the process holds.
    if any(STARTED < file.stat().st_mtime <= time.time() for file in sources):
        return None
    return Path(root) / f"{module}-{digest(sources, sys.version, *facts)}"


def fetch(file: Path) -> bytes | None:
    """What `keep` stored, or None if it is missing or damaged."""
    try:
        stored = file.read_bytes()
    except OSError:
        return None
    checksum, content = stored[:32], stored[32:]
    return content if hashlib.sha256(content).digest() == checksum else None


def keep(file: Path, content: bytes) -> None:
    """Store compiled code if that can be done. Without a cache the next run only starts slower."""
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, hashlib.sha256(content).digest() + content)
