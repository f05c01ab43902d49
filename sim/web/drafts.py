"""A scenario as it is being edited.

Each change is written at once to a hidden file beside the scenario, and only Save touches the user's own file. So a
killed server loses nothing, and every tab edits the same draft.
"""

import collections
import contextlib
import glob
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from sim.errors import InputError, KeyPath
from sim.files import write_atomically
from sim.loading.commented_copy import commented_copy
from sim.loading.files import Source, read_bytes, read_text
from sim.loading.toml_editing import with_value
from sim.web.checking import Checked, check
from sim.web.named_files import versions
from sim.web.workspace import NameTakenError, Workspace

_MAX_UNDOS = 100
_earlier_texts: dict[Path, list[tuple[str, Path]]] = collections.defaultdict(list)
"""By scenario. Each has the name of its draft, which says what it began from."""


class ChangedOutsideError(InputError):
    """The file is no longer the one that the draft began from."""


@dataclass(frozen=True)
class Draft:
    workspace: Workspace
    name: str

    @property
    def file(self) -> Path:
        return self.workspace.path(self.name)

    @property
    def is_toml(self) -> bool:
        """A file of a game's own kind, such as .m44, is edited as TOML, and can be saved only as a copy."""
        return self.file.suffix.lower() == ".toml"

    @property
    def is_unsaved(self) -> bool:
        return self._draft_file() is not None

    @property
    def can_undo(self) -> bool:
        return bool(_earlier_texts[self.file])

    @property
    def original(self) -> str | None:
        """The scenario that this one was saved as a copy of, if that is still there."""
        with contextlib.suppress(OSError, ValueError):
            name = self._record_of_original(self.name).read_text("utf-8")
            return name if self.workspace.path(name).is_file() else None
        return None

    def text(self) -> str:
        draft = self._draft_file()
        return read_text(Source(self.name, draft)) if draft else self._saved_text()

    def check(self) -> Checked:
        return check(self.workspace, self.name, self._draft_file())

    def versions(self) -> dict[str, object]:
        """By name, for the draft and each file that it names. Saving changes none of them."""
        found: dict[str, object] = {**versions(self.workspace, self.name, draft := self._draft_file())}
        with contextlib.suppress(InputError):
            found |= {self.name: self.text()} if draft or self.is_toml else {}
        return found

    def edit(self, change: Callable[[str], str]) -> None:
        """Change the text. A mistake may be kept, for `check` to show."""
        draft = self._draft_file() or self._new_draft_file()  # first, since the file may change meanwhile
        if (new := change(old := self.text())) != old:
            self._keep(new, draft)
            _earlier_texts[self.file] = [*_earlier_texts[self.file], (old, draft)][-_MAX_UNDOS:]

    def set(self, path: KeyPath, value: Any) -> None:
        """Put a value in the file, or take its key out for None."""
        self.edit(lambda text: with_value(text, path, value))

    def undo(self) -> None:
        if self.can_undo:
            self._keep(*_earlier_texts[self.file].pop())

    def discard(self) -> None:
        """Undo brings it back."""
        self.edit(lambda _: self._saved_text())

    def save(self, over_changes: bool = False) -> None:
        if (draft := self._draft_file()) is None:
            return
        if not self.is_toml:
            raise InputError(f"{self.name}: a file of this kind cannot be written; save a copy")
        if (has_changed := draft != self._new_draft_file()) and not over_changes:
            raise ChangedOutsideError(f"{self.name} has been changed outside, since you began to edit it here.")
        if self.file.exists():
            line_end = "\r\n" if b"\r\n" in self.file.read_bytes() else "\n"
            self.workspace.replace(self.name, self.text().replace("\n", line_end).encode(), keeps_old=has_changed)
        else:
            self.workspace.create(self.name, self.text().encode())
        draft.unlink()
        later = self._new_draft_file()
        _earlier_texts[self.file] = [(text, later if its == draft else its) for text, its in _earlier_texts[self.file]]

    def save_as(self, file_name: str) -> str:
        """Beside the original, which stays as it was saved. It gives the copy's name."""
        if "/" in file_name:
            raise InputError(f"{file_name}: the copy goes beside the original, so its name cannot have a /")
        file_name = file_name if file_name.lower().endswith(".toml") else f"{file_name}.toml"
        name = (PurePosixPath(self.name).parent / file_name).as_posix()
        if name != self.name and Draft(self.workspace, name).is_unsaved:
            raise NameTakenError(f"{name}: a scenario of this name has unsaved changes; choose another name")
        self.workspace.private.mkdir(exist_ok=True)
        self.workspace.create(name, self.text().encode())
        write_atomically(self._record_of_original(name), self.name.encode())
        if draft := self._draft_file():
            draft.unlink()
        _earlier_texts.pop(self.file, None)
        return name

    def _record_of_original(self, copy: str) -> Path:
        return self.workspace.private / f"original-of-{hashlib.sha256(copy.encode()).hexdigest()[:16]}"

    def _saved_text(self) -> str:
        if self.is_toml:
            return read_text(Source(self.name, self.file))
        return commented_copy(check(self.workspace, self.name).valid(), self.file.parent)

    def _keep(self, text: str, draft: Path) -> None:
        present, is_as_saved = self._draft_file(), self._is_as_saved(text)
        if not is_as_saved:
            write_atomically(draft, text.encode(errors="replace"))
        if present and (is_as_saved or present != draft):
            present.unlink()

    def _is_as_saved(self, text: str) -> bool:
        try:
            return text == self._saved_text()
        except InputError:
            return False

    def _draft_file(self) -> Path | None:
        return min(self.file.parent.glob(f".{glob.escape(self.file.name)}.{'?' * 12}.draft.toml"), default=None)

    def _new_draft_file(self) -> Path:
        """Its name holds a hash of the file that it begins from."""
        content = read_bytes(Source(self.name, self.file)) if self.file.exists() else b""
        return self.file.with_name(f".{self.file.name}.{hashlib.sha256(content).hexdigest()[:12]}.draft.toml")
