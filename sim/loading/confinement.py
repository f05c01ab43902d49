"""Keeping a process to the files of one folder. `sim serve` does, since a stranger's scenario can name any file."""

import os
from pathlib import Path

from sim import games
from sim.errors import InputError, shown

_folder: Path | None = None


def confine(folder: Path | None) -> None:
    """From now on, this process reads users' files only from this folder. None lifts the limit."""
    global _folder
    _folder = folder and folder.resolve()


def is_inside(file: Path, folder: Path) -> bool:
    """With links followed. `folder` must be resolved already."""
    if file.drive.startswith("\\") and file.drive != folder.drive:  # even a look at it would call another computer
        return False
    return "\0" not in str(file) and Path(os.path.realpath(file)).is_relative_to(folder)


def refuse_outside(file: Path, name: str) -> None:
    """Raise `InputError` for a file that is neither in the folder nor built in."""
    if _folder is None or is_inside(file, _folder) or is_inside(file, Path(__file__).resolve().parents[1]):
        return
    if not any(is_inside(file, games.find(game).scenarios.resolve()) for game in games.names()):
        raise InputError(f"{shown(name)} is outside the folder that `sim serve` was started on; copy it in")
