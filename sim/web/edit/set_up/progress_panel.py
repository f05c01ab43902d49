"""The panel that lays out a game in progress: the turn, whose move it is, the cards and the score."""

import functools
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Literal, get_origin

from nicegui import ui

from sim.errors import KeyPath
from sim.loading.key_paths import type_at, value_at
from sim.studies.common.wording import SideName
from sim.web import layout
from sim.web.checking import by_path
from sim.web.edit.set_up.edits import Edit, SetUp
from sim.web.fields import Field, label_of
from sim.web.picks import Picks

_HOW = "Move the units above, and give each its losses. Then say how the game stands. Leave out what you do not know."


class ProgressPanel:
    """`change` makes an edit, says that it is done in the words given, and gives any reason for refusal."""

    def __init__(self, set_up: SetUp, name: str, change: Callable[[Edit, str], Awaitable[str | None]]) -> None:
        self._change, self._fields = change, dict[KeyPath, Field]()
        self._model, self._values = type(set_up.scenario.spec), _values_of(set_up)
        self._edits_under_way = 0
        keys = {tuple(key.split(".")): names for key, names in set_up.view.progress_keys.items()}
        with ui.column().classes("tile w-full gap-3"):
            layout.heading("A game in progress")
            ui.label(_HOW)
            for owner in (("rules",), *(("sides", side) for side in set_up.scenario.sides)):
                with ui.element().classes("tiles narrow"):
                    for key, names in keys.items():
                        if key[: len(owner)] in (owner, (owner[0], "*")):
                            self._add_field((*owner, *key[len(owner) :]), names)
            self._warnings = ui.label().classes("message warning px-4 py-3 whitespace-pre-line empty:hidden")
            ui.link("Ask what to do here", layout.address("/ask", scenario=name, question="advise"))

    def show(self, set_up: SetUp) -> None:
        """With the warnings about its own fields, which are far from the page's list of them."""
        self._values, scenario = _values_of(set_up), set_up.scenario
        warnings = by_path(scenario.label, scenario.warnings)
        self._warnings.text = "\n".join(f"{_label(path)}: {text}." for path, text in warnings if path in self._fields)

    def _add_field(self, path: KeyPath, names: Sequence[str]) -> None:
        kind, value = type_at(self._model, path), value_at(self._values, path)
        meaning = type_at(self._model, path[:-1]).model_fields[path[-1]].description or ""
        label = _label(path)
        on_change = functools.partial(self._set, path, label)
        if get_origin(kind) is list:
            self._fields[path] = Picks(label, {name: name for name in names}, value, meaning, on_change)
        else:
            field = self._fields[path] = Field(
                label, Literal[tuple(names)] if names else kind, value, meaning, on_change
            )
            if isinstance(field.control, ui.select):
                field.control.props("clearable")

    async def _set(self, path: KeyPath, label: str, value: Any) -> None:
        """A field is put right only after the last of several quick edits, or it would drop the later ones."""
        self._edits_under_way += 1
        refusal = await self._change(lambda set_up, text: set_up.with_setting(text, path, value), f"{label} is set.")
        self._edits_under_way -= 1
        if not (field := self._fields[path]).is_deleted:
            if refusal or not self._edits_under_way:
                field.show(value_at(self._values, path))
            field.show_errors([refusal] if refusal else [])


def _label(path: KeyPath) -> str:
    return f"{label_of(' '.join(path[2:]))} of {SideName(path[1])}" if path[0] == "sides" else label_of(path[-1])


def _values_of(set_up: SetUp) -> dict[str, Any]:
    return set_up.scenario.spec.model_dump(mode="json", by_alias=True, include={"rules", "sides"})
