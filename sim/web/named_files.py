"""The files that a scenario names, and whether any of them has changed."""

import contextlib
import functools
import posixpath
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path

from sim.engine.game import Data
from sim.loading.confinement import is_inside
from sim.loading.files import Source, read_text
from sim.loading.includes import INCLUDE, built_in_file
from sim.loading.key_paths import table
from sim.loading.rosters.files import FILE_KEYS
from sim.web.workspace import Version, Workspace, version_of


def files_named(name: str, data: Data) -> Iterator[str]:
    """The names, from the folder, of a file's includes, sheets and weights."""
    includes, roster = data.get(INCLUDE), data.get("roster")
    written = [*(includes if isinstance(includes, list) else [includes]), roster]
    written += [table(data, "roster").get(key) for key in FILE_KEYS]
    written += [table(table(data, "sides"), side).get("weights") for side in table(data, "sides")]
    for each in written:
        if isinstance(each, str) and Path(each).suffix and not built_in_file(each):
            yield posixpath.normpath(posixpath.join(posixpath.dirname(name), each.replace("\\", "/")))


def versions(workspace: Workspace, name: str, draft: Path | None = None) -> dict[str, Version]:
    """Those of a file, or of its draft, and of all that are read with it. A file that is missing has one too."""
    found: dict[str, Version] = {}
    names = [name]
    for each in names:
        file = draft if draft and each == name else workspace.root / each
        if each not in found and is_inside(file, workspace.root):
            found[each] = version_of(file)
            with contextlib.suppress(ValueError, RecursionError):  # `InputError` is one
                names += _named_in(each, read_text(Source(each, file))) if file.suffix.lower() == ".toml" else ()
    return found


@functools.lru_cache(maxsize=32)
def _named_in(name: str, text: str) -> tuple[str, ...]:
    return tuple(files_named(name, tomllib.loads(text)))


def changed(before: Mapping[str, object], now: Mapping[str, object]) -> set[str]:
    return {name for name in before if before[name] != now.get(name)}
