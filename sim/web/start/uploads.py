"""Files that were dropped in: which are taken, and where they go."""

import contextlib
import posixpath
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

from sim.errors import InputError
from sim.loading.files import MAX_BYTES, detect_encoding
from sim.loading.rosters.workbooks import SUFFIXES
from sim.web.named_files import files_named
from sim.web.start.contents import contents_of, game_suffixes, suffix_of
from sim.web.workspace import MAX_UPLOAD_BYTES, Workspace
from sim.words import listed

MAX_FILES = 20

Files = Mapping[str, bytes]


def all_suffixes() -> list[str]:
    return [*SUFFIXES, ".toml", *game_suffixes()]


def wrong_kind(name: str, suffixes: Sequence[str]) -> str:
    advice = "A spreadsheet program can save a sheet as .xlsx."
    return f"{name} was not added: only {listed(suffixes)} files can be. {advice}"


def sorted_out(
    workspace: Workspace, files: Sequence[tuple[str, bytes]], suffixes: Sequence[str]
) -> tuple[dict[str, bytes], list[str]]:
    """Those that may be kept, and why each other one is refused."""
    if len(files) > MAX_FILES:
        return {}, [f"Nothing was added: drop at most {MAX_FILES} files at a time."]
    kept, refusals = dict[str, bytes](), []
    for name, content in files:
        most = MAX_UPLOAD_BYTES if suffix_of(name) in SUFFIXES else MAX_BYTES
        try:
            workspace.path(name)
        except InputError as error:
            refusals.append(f"{error}. Rename the file, and drop it again.")
            continue
        if suffix_of(name) not in suffixes:
            refusals.append(wrong_kind(name, suffixes))
        elif not content:
            refusals.append(f"{name} was not added: it is empty.")
        elif len(content) > most:
            refusals.append(f"{name} was not added: it is larger than the limit of {most >> 20} MB.")
        elif kept.setdefault(name, content) != content:
            refusals.append(f"Two files are called {name}, and only the first was added.")
    return kept, refusals


def placed(workspace: Workspace, files: Files) -> dict[str, bytes]:
    """A browser gives no folders, so a file goes where a scenario looks for it.

    That is a scenario that came with it, or else the only place of that name that the folder's scenarios know.
    """
    wanted = [other for name, content in files.items() for other in _named_in(name, content)]
    known = list(contents_of(workspace).named_by) if len(files) == 1 or not any(map(_is_toml, files)) else []
    places = {}
    for name, content in files.items():
        place = only_place(workspace, name, wanted) or only_place(workspace, name, known) or name
        places[name if place in places else place] = content
    return places


def taken(workspace: Workspace, files: Files) -> list[str]:
    """The names that other content has already."""
    return [name for name, content in files.items() if _is_in_the_way(workspace.path(name), content)]


def under_free_names(workspace: Workspace, files: Files) -> dict[str, bytes]:
    """Several files go to a new folder together, so that they still find each other."""
    if len(files) == 1:
        return {workspace.free_name(name): content for name, content in files.items()}
    folder = workspace.free_name(Path(next(filter(_is_toml, files), "dropped")).stem)
    return {f"{folder}/{name}": content for name, content in files.items()}


def store(workspace: Workspace, files: Files, replacing: Sequence[str] = ()) -> None:
    for name, content in files.items():
        if name in replacing:
            workspace.replace(name, content)
        elif not workspace.path(name).exists() or _is_in_the_way(workspace.path(name), content):
            workspace.create(name, content)


def _is_in_the_way(path: Path, content: bytes) -> bool:
    return path.exists() and not (
        path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
    )


def _is_toml(name: str) -> bool:
    return suffix_of(name) == ".toml"


def _named_in(name: str, content: bytes) -> list[str]:
    with contextlib.suppress(ValueError, RecursionError):
        if _is_toml(name):
            return list(files_named(name, tomllib.loads(content.decode(detect_encoding(content) or "utf-8"))))
    return []


def only_place(workspace: Workspace, name: str, places: Sequence[str]) -> str | None:
    found = {place for place in places if posixpath.basename(place).casefold() == name.casefold()}
    with contextlib.suppress(InputError):
        if len(found) == 1 and workspace.path(place := found.pop()):
            return place
    return None
