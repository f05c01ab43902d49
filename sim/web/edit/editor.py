"""One browser tab's view of a draft."""

import contextlib
import tomllib
from collections.abc import Callable
from typing import Any

from sim.engine.game import Data
from sim.errors import InputError, KeyPath
from sim.loading.scenario import Scenario
from sim.loading.setting_edits import with_setting
from sim.web.drafts import Draft
from sim.web.layout import in_background, mistakes_shown
from sim.web.named_files import changed


class Editor:
    """A section changes the draft through this, and then updates itself in place, so that it keeps the focus.

    After any other change, as by Undo, another tab or a spreadsheet program, the page builds the section afresh.
    """

    def __init__(self, draft: Draft, after_change: Callable[[], object]) -> None:
        self.draft, self._after_change = draft, after_change
        self._read()
        self._last_scenario = self.checked.scenario
        self._changed_elsewhere = frozenset[str]()
        self.needs_rebuilding = False
        """A section sets this when it cannot update itself."""
        self.listeners: list[Callable[[], object]] = []
        """The section's own, which are called when its change has been checked."""

    @property
    def scenario(self) -> Scenario:
        """To fill a form. It lacks any bad values, or is the last one that could be read."""
        self._last_scenario = self.checked.scenario or self._last_scenario
        return self._last_scenario or self.checked.valid()

    @property
    def is_current(self) -> bool:
        """Whether the section shows the draft as it is now. Ask in the background."""
        return not self._unseen_changes()

    async def written(self) -> Data:
        """The draft's own values, bad ones too."""
        with contextlib.suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(await in_background(self.draft.text))
        raise InputError(f"{self.draft.name}: this is not valid TOML")

    async def set(self, path: KeyPath, value: Any) -> None:
        await self._put(lambda draft: draft.set(path, value))

    async def set_setting(self, path: KeyPath, value: Any) -> None:
        """For a value that the file may only inherit, as from a rule set or a named army."""
        await self._put(lambda draft: draft.edit(lambda text: with_setting(text, self.scenario, path, value)))

    async def _put(self, edit: Callable[[Draft], object]) -> None:
        if not await self.change(edit):
            self.needs_rebuilding = True  # or else the form would go on showing the value

    async def change(self, edit: Callable[[Draft], object]) -> bool:
        """`edit` runs in the background. If it fails, the user is told why, and this gives False."""

        def edit_and_check() -> None:
            self._changed_elsewhere = self._unseen_changes()
            edit(self.draft)
            self._read()

        is_done = False
        with mistakes_shown():
            await in_background(edit_and_check)
            is_done = True
        self._after_change()
        for listener in self.listeners:
            listener()
        return is_done

    def catch_up(self) -> list[str]:
        """Read the draft again if anything else has changed it, and name the files. Call it in the background."""
        if names := sorted(self._unseen_changes()):
            self._read()
        self._changed_elsewhere, self.is_unsaved = frozenset(), self.draft.is_unsaved
        return names

    def _read(self) -> None:
        self._versions, self.checked, self.is_unsaved = self.draft.versions(), self.draft.check(), self.draft.is_unsaved

    def _unseen_changes(self) -> frozenset[str]:
        return self._changed_elsewhere | changed(self._versions, self.draft.versions())
