"""One browser tab's view of a draft."""

import contextlib
import tomllib
from collections.abc import Callable
from typing import Any

from sim.engine.game import Data
from sim.errors import InputError, KeyPath
from sim.loading.scenario import Scenario
from sim.loading.setting_edits import with_setting
from sim.web.checking import Checked
from sim.web.drafts import Draft
from sim.web.layout import in_background, mistakes_shown


class Editor:
    """A section changes the draft through this, and then updates itself in place, so that it keeps the focus.

    After any other change, as by Undo, another tab or a spreadsheet program, the page builds the section afresh.
    """

    def __init__(self, draft: Draft, after_change: Callable[[], object]) -> None:
        self.draft, self._after_change = draft, after_change
        self._version, self.checked = self._read()
        self._last_scenario = self.checked.scenario
        self.listeners: list[Callable[[], object]] = []
        """The section's own, which are called when its change has been checked."""

    @property
    def scenario(self) -> Scenario:
        """To fill a form. It lacks any bad values, or is the last one that could be read."""
        self._last_scenario = self.checked.scenario or self._last_scenario
        return self._last_scenario or self.checked.valid()

    @property
    def is_current(self) -> bool:
        """Whether `checked` is of the draft as it is now. Ask in the background."""
        return self.draft.version() == self._version

    async def written(self) -> Data:
        """The draft's own values, bad ones too."""
        with contextlib.suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(await in_background(self.draft.text))
        raise InputError(f"{self.draft.name}: this is not valid TOML")

    async def set(self, path: KeyPath, value: Any) -> None:
        await self.change(lambda draft: draft.set(path, value))

    async def set_setting(self, path: KeyPath, value: Any) -> None:
        """For a value that the file may only inherit, as from a rule set or a named army."""
        await self.change(lambda draft: draft.edit(lambda text: with_setting(text, self.scenario, path, value)))

    async def change(self, edit: Callable[[Draft], object]) -> None:
        """`edit` runs in the background. An `InputError` from it is shown to the user."""

        def edit_and_check() -> None:
            was_current = self.is_current
            edit(self.draft)
            version, self.checked = self._read()
            self._version = version if was_current else None

        with mistakes_shown():
            await in_background(edit_and_check)
        self._after_change()
        for listener in self.listeners:
            listener()

    def catch_up(self) -> bool:
        """Read the draft again if anything else has changed it, and say whether it has. Call it in the background."""
        if self.is_current:
            return False
        self._version, self.checked = self._read()
        return True

    def _read(self) -> tuple[object, Checked]:
        return self.draft.version(), self.draft.check()
