"""The values of one unit on the field. The fields come from the game's model of a placed unit."""

import functools
from collections.abc import Awaitable, Callable
from typing import Any, Literal

from nicegui import ui
from pydantic.fields import FieldInfo

from sim.loading.key_paths import type_at
from sim.web import layout
from sim.web.edit.set_up.edits import FACING, POSITION, SetUp, Unit, UnitEdit
from sim.web.fields import Field, label_of

_TURN = 15  # degrees
_YES_OR_NO = Literal[True, False]  # a tick box could not show that a value is left to the rules

Change = Callable[[UnitEdit, str], Awaitable[str | None]]
"""It makes an edit of the unit, which is then said to be such as "moved". It gives any reason for refusal."""


class UnitForm:
    def __init__(self, set_up: SetUp, unit: Unit, change: Change) -> None:
        self._change, self._fields, self._shown = change, dict[str, Field](), dict[str, Any]()
        spec = type(set_up.scenario.spec)
        self._about: dict[str, FieldInfo] = type_at(spec, unit.table).model_fields
        first = [key for key in (POSITION, FACING) if key in self._about]
        for key in [POSITION] if unit.side_key else dict.fromkeys([*first, *self._about]):
            kind, about = type_at(spec, (*unit.table, key)), self._about[key]
            if key == "type":
                kind = Literal[tuple(set_up.scenario.spec.units)]
            elif kind is bool and about.default is None:
                kind = _YES_OR_NO
            value = self._shown[key] = self._value(set_up, unit, key)
            on_change = functools.partial(self._set, key)
            self._fields[key] = Field(label_of(key), kind, value, about.description or "", on_change).classes("w-full")
            if kind == _YES_OR_NO:
                self._fields[key].control.props("clearable")
            elif key == FACING:
                with ui.row().classes("gap-2"):
                    for text, degrees in (("Turn left", -_TURN), ("Turn right", _TURN)):
                        ui.button(text, on_click=functools.partial(self._turn, degrees)).props("outline")
        if not unit.side_key:
            ui.button("Remove this unit", on_click=lambda: change(SetUp.without, "removed")).props("outline")
            layout.aside('That does not count as a loss. Give medals or points under "A game in progress".')

    def show(self, set_up: SetUp, unit: Unit) -> None:
        """A field whose value is as it was is left alone, since the user may be typing in it."""
        for key, field in self._fields.items():
            field.show_errors([])
            if (value := self._value(set_up, unit, key)) != self._shown[key]:
                self._shown[key] = value
                field.show(value)

    def _value(self, set_up: SetUp, unit: Unit, key: str) -> Any:
        if (value := set_up.value(unit, key)) is not None:
            return value
        if key == POSITION:
            return unit.piece and set_up.view.coordinates.position_at(unit.piece.centre)
        return unit.type if key == "type" else self._about[key].get_default(call_default_factory=True)

    async def _set(self, key: str, value: Any) -> None:
        done = "moved" if key == POSITION else "changed"
        refusal = await self._change(lambda set_up, text, unit: set_up.with_value(text, unit, key, value), done)
        if not (field := self._fields[key]).is_deleted:
            field.show(self._shown[key])
            field.show_errors([refusal] if refusal else [])

    async def _turn(self, degrees: int) -> None:
        await self._change(lambda set_up, text, unit: set_up.turned(text, unit, degrees), "turned")
