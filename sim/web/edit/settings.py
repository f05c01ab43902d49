"""The section Settings: every value of the scenario that no other section edits, each with its meaning."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any, Literal, get_origin

from nicegui import ui
from pydantic import BaseModel

from sim.combat.expressions import Expression
from sim.engine.game import Data
from sim.engine.weights import Weights
from sim.errors import KeyPath
from sim.loading.key_paths import children, is_model, type_at, value_at
from sim.loading.scenario import Scenario
from sim.loading.settings import Setting, general_settings, settings
from sim.web import layout
from sim.web.edit.editor import Editor
from sim.web.fields import Field, from_text, label_of

_MAX_FOUND = 30
_ELSEWHERE, _ELSEWHERE_IN_A_SIDE = ("units", "armies"), ("units", "army")


async def show(editor: Editor) -> None:
    SettingsForm(editor, await editor.written())


def editable_settings(scenario: Scenario) -> Iterator[Setting]:
    """A side's weights make one setting."""
    for setting in general_settings(scenario.spec, scenario.data):
        if setting.path[0] == "sides" and setting.path[2] not in _ELSEWHERE_IN_A_SIDE:
            yield setting
    yield from (each for each in settings(scenario.spec) if each.path[0] not in ("sides", *_ELSEWHERE))


class SettingsForm:
    """A group's fields are built when it is first opened, since a game can have a thousand."""

    def __init__(self, editor: Editor, written: Data) -> None:
        self._editor, self._written = editor, written
        self._model: type[BaseModel] = type(editor.scenario.spec)
        self._settings = list(editable_settings(editor.scenario))
        self._fields: dict[KeyPath, Field] = {}
        editor.listeners.append(self._show_errors)
        search = ui.input("Find a setting", on_change=lambda event: self._fill(event.value or ""))
        search.props("clearable debounce=250").classes("w-full max-w-md")
        layout.aside("Empty a field to get its default back.")
        self._body = ui.column().classes("w-full gap-2")
        self._fill("")

    def _fill(self, sought: str) -> None:
        self._fields.clear()
        with self._body.clear():
            if words := sought.casefold().split():
                self._found([each for each in self._settings if all(word in _words_of(each) for word in words)])
                return
            self._leaves(())
            for side in self._editor.scenario.sides:
                self._group(("sides", side), f"Side: {side}")
            for key in sorted(self._groups_in(()), key=lambda key: key == "rules"):  # it is open, and long
                if key not in ("sides", *_ELSEWHERE):
                    self._group((key,), label_of(key), is_open=key == "rules")

    def _found(self, found: Sequence[Setting]) -> None:
        with ui.element().classes("tiles"):
            for setting in found[:_MAX_FOUND]:
                keys = setting.path[1:] if setting.path[0] in ("sides", "rules") else setting.path
                self._field(setting, ": ".join(map(label_of, keys)))
        if not found or len(found) > _MAX_FOUND:
            layout.aside("More settings fit. Type more words." if found else "No setting has these words.")

    def _group(self, path: KeyPath, title: str, is_open: bool = False) -> None:
        @functools.cache
        def fill() -> None:
            with group:
                self._leaves(path)
                for key in self._groups_in(path):
                    self._group((*path, key), label_of(key), is_open=key == "tactics")
                if self._takes_names(path):
                    self._adder(path)
                if self._takes_names(path[:-1]) and path[0] != "sides" and value_at(self._written, path) is not None:
                    ui.button(f"Remove {path[-1]}", on_click=lambda: self._change_entry(path, None)).props("flat")

        is_open = is_open or bool(self._editor.checked.errors_at(path))
        group = ui.expansion(title, value=is_open, on_value_change=lambda: fill()).classes("group")
        if is_open:
            fill()

    def _groups_in(self, path: KeyPath) -> list[str]:
        """With the tables that are empty as yet, but could be added to."""
        depth, kind = len(path), type_at(self._model, path)
        keys = [each.path[depth] for each in self._settings if each.path[:depth] == path and len(each.path) > depth + 1]
        empty = [key for key in kind.model_fields if self._takes_names((*path, key))] if is_model(kind) else []
        hidden = _ELSEWHERE_IN_A_SIDE if path[:1] == ("sides",) and depth == 2 else ()
        return [key for key in dict.fromkeys(keys + empty) if key not in hidden]

    def _takes_names(self, path: KeyPath) -> bool:
        return get_origin(type_at(self._model, path)) is dict

    def _leaves(self, path: KeyPath) -> None:
        """The rules' expressions are folded away, since few people change them."""
        own = [setting for setting in self._settings if setting.path[:-1] == path]
        folded = [each for each in own if path == ("rules",) and type_at(self._model, each.path) is Expression]
        self._tiles([each for each in own if each not in folded])
        if folded:
            is_open = any(self._editor.checked.errors_at(each.path) for each in folded)
            with ui.expansion("Expressions", value=is_open).classes("group"):
                self._tiles(folded)

    def _tiles(self, shown: Sequence[Setting]) -> None:
        with ui.element().classes("tiles empty:hidden"):
            for setting in shown:
                self._field(setting, label_of(setting.path[-1]))

    def _field(self, setting: Setting, label: str) -> None:
        path, value, meaning = setting
        kind, own = type_at(self._model, path), value_at(self._written, path)
        if is_model(kind, Weights):
            value = own if isinstance(own, str) else value if isinstance(value, str) else "your own"
            kind = Literal[tuple(dict.fromkeys([*kind.names(), value]))]
        elif get_origin(kind) is Literal:
            meaning = meaning.rpartition(": ")[0]  # the field lists its choices itself
        value = own if own is not None and self._editor.checked.errors_at(path) else value
        self._fields[path] = Field(label, kind, value, meaning, functools.partial(self._change, path))
        self._fields[path].show_errors(self._editor.checked.errors_at(path))

    def _adder(self, path: KeyPath) -> None:
        """A new table begins as a copy of the last one."""

        async def add() -> None:
            if key := name.value.strip():
                others = list(children(value_at(self._editor.scenario.data, path)).values())
                await self._change_entry((*path, key), from_text(box.value, kind) if box else (others or [{}])[-1])

        kind = type_at(self._model, (*path, ""))
        with ui.row().classes("items-center"):
            name = ui.input(f"New name in {label_of(path[-1]).lower()}")
            box = None if is_model(kind) else ui.input("Its value")
            ui.button("Add", on_click=add).props("outline")

    async def _change_entry(self, path: KeyPath, value: Any) -> None:
        await self._change(path, value)
        self._fill("")

    async def _change(self, path: KeyPath, value: Any) -> None:
        await self._editor.set_setting(path, value)
        self._written, self._settings = await self._editor.written(), list(editable_settings(self._editor.scenario))
        if value is None and path in self._fields:
            self._fields[path].show(next((each.value for each in self._settings if each.path == path), None))

    def _show_errors(self) -> None:
        for path, field in self._fields.items():
            field.show_errors(self._editor.checked.errors_at(path))


def _words_of(setting: Setting) -> str:
    return " ".join([*map(label_of, setting.path), setting.meaning]).casefold()
