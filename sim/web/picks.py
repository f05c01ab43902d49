"""A field for a list that is picked from a menu, and may hold a choice more than once, as a hand of cards does."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from nicegui import ui

from sim.web import layout
from sim.web.fields import Field


class Picks(Field):
    """`options` has what the user sees of each choice."""

    def __init__(
        self,
        label: str,
        options: Mapping[str, str],
        value: Sequence[str],
        meaning: str,
        on_change: Callable[[list[str]], object],
    ) -> None:
        self._options = dict(options)
        super().__init__(label, list[str], list(value), meaning, on_change)
        self.show(value)

    def show(self, value: Sequence[str]) -> None:
        self._value = list(value)
        with self._picked.clear():
            for index, choice in enumerate(value):
                text = self._options.get(choice, choice)
                button = ui.button(text, on_click=functools.partial(self._remove, index), color=None)
                layout.named(button.props("rounded dense icon-right=close").classes("pick"), f"Remove {text}")

    def _control(self, label: str) -> ui.select:
        select = ui.select(self._options, label=label, with_input=True, on_change=lambda event: self._add(event.value))
        self._picked = ui.row().classes("gap-1 empty:hidden")
        return select.props("behavior=menu stack-label placeholder=Add...", remove="fill-input")

    def _add(self, choice: Any) -> object:
        if choice is None:
            return None
        self.control.value = None
        return self._tell([*self._value, choice])

    def _remove(self, index: int) -> object:
        return self._tell(self._value[:index] + self._value[index + 1 :])

    def _tell(self, value: list[str]) -> object:
        self.show(value)
        return self._on_change(value)
