"""The picture with the chosen unit's values, and what a tap, a drag or a key does."""

import functools
import weakref
from dataclasses import dataclass

from nicegui import ui

from sim.errors import InputError
from sim.shapes import Point
from sim.studies.common.wording import capitalised
from sim.web.drafts import Draft
from sim.web.edit.editor import Editor
from sim.web.edit.set_up import svg
from sim.web.edit.set_up.board import Board
from sim.web.edit.set_up.edits import POSITION, Edit, SetUp, Unit, UnitEdit
from sim.web.edit.set_up.panels import DeploymentPanel, adding_panel
from sim.web.edit.set_up.progress_panel import ProgressPanel
from sim.web.edit.set_up.unit_form import UnitForm
from sim.web.fields import as_text
from sim.web.layout import in_background

_HOW = "Drag a unit, or tap it and then its new place. On the picture, arrow keys move it too, and farther with Shift."
_FIRST_MOVE = " Armies deploy themselves until you move a unit, which fixes them all as they are shown."


@dataclass
class _View:
    """What outlasts the section when it is built afresh, as after Undo."""

    unit: str | None = None
    zoom: int = 1


_views = weakref.WeakKeyDictionary[Editor, _View]()


class FieldEditor:
    def __init__(self, editor: Editor, picture: svg.SetUpSvg) -> None:
        self._editor, self._picture = editor, picture
        self._form: UnitForm | None = None
        self._view = view = _views.setdefault(editor, _View())
        with ui.element().classes("set-up"):
            self._choice = ui.select({}, label="Unit", clearable=True, on_change=self._show_choice)
            with ui.column().classes("field gap-2"):
                self._status = ui.label(_HOW + _FIRST_MOVE * self._set_up.is_automatic)
                self._status.classes("status").props("role=status")
                self._board = Board(self._on_pointer, self._on_arrow, self._on_zoom)
            self._values = ui.column().classes("gap-3")
        with ui.element().classes("tiles wide"):
            self._deployment = DeploymentPanel(self._change)
            adding_panel(self._set_up, self._add)
        self._progress = ProgressPanel(self._set_up, editor.draft.name, self._change)
        self._show()
        self._choice.value = view.unit if view.unit in self._set_up.units else None
        self._board.zoom_to(view.zoom)

    @property
    def _set_up(self) -> SetUp:
        return self._picture.set_up

    @property
    def _unit(self) -> Unit | None:
        return self._set_up.units.get(self._choice.value)

    def _show(self) -> None:
        units = self._set_up.units
        self._choice.set_options(
            {key: unit.name + " (not on the field)" * (not unit.piece) for key, unit in units.items()}
        )
        self._board.show(self._picture.text(self._unit), self._set_up.view.scene.key)
        if self._form and self._unit:
            self._form.show(self._set_up, self._unit)
        self._deployment.show(self._set_up)
        self._progress.show(self._set_up)

    def _on_zoom(self, step: int) -> None:
        self._view.zoom = self._board.zoom_to(self._view.zoom + step)

    def _show_choice(self) -> None:
        self._view.unit = self._choice.value
        self._board.show(self._picture.text(unit := self._unit), self._set_up.view.scene.key)
        with self._values.clear():
            self._form = UnitForm(self._set_up, unit, functools.partial(self._change_unit, unit)) if unit else None
        self._say(
            f"{capitalised(unit.name)} is chosen. Tap its new place, or the unit again to let it go." if unit else _HOW
        )

    def _say(self, text: str, is_refusal: bool = False) -> None:
        if self._status.is_deleted:
            return
        self._status.text = text
        self._status.classes(replace="status refusal" if is_refusal else "status")

    async def _add(self, side: str, kind: str) -> None:
        unit = self._set_up.new_unit(side, kind)
        if not await self._change(lambda set_up, text: set_up.with_unit(text, unit), refused="No unit is added"):
            self._choice.value = unit.key
            self._say(f"{capitalised(unit.name)} is added. Drag it, or tap its place.")

    async def _on_pointer(self, key: str | None, at: Point, by: Point | None) -> None:
        scene = self._set_up.view.scene
        if key and not by:
            self._choice.value = None if key == self._choice.value else key
        elif not (0 <= at[0] <= scene.width and 0 <= at[1] <= scene.height):
            self._say("That is off the field, so nothing has moved.")
        elif key and by:
            self._choice.value = key
            await self._move(lambda set_up, text, unit: set_up.dragged(text, unit, by))
        elif not by:
            await self._move(lambda set_up, text, unit: set_up.put_at(text, unit, at))

    async def _on_arrow(self, right: int, down: int) -> None:
        await self._move(lambda set_up, text, unit: set_up.stepped(text, unit, right, down))

    async def _move(self, edit: UnitEdit) -> None:
        if self._unit:
            await self._change_unit(self._unit, edit, "moved")
        else:
            self._say("First choose a unit: tap it, or find it in the list.")

    async def _change_unit(self, unit: Unit, edit: UnitEdit, done: str) -> str | None:
        before, refused = self._set_up, f"{capitalised(unit.name)} is not {done}"
        if reason := await self._change(
            lambda set_up, text: edit(set_up, text, set_up.unit(unit.key)), "", refused, unit
        ):
            return reason
        position = self._set_up.value(unit, POSITION)
        where = f" to {as_text(position, list[float])}" if done == "moved" and position else ""
        fixed = " All units are now fixed in this one set-up." * (before.is_automatic and not self._set_up.is_automatic)
        is_same = self._set_up.scenario.data == before.scenario.data
        self._say(f"{capitalised(unit.name)} " + ("stays as it is." if is_same else f"is {done}{where}.{fixed}"))
        return None

    async def _change(
        self, edit: Edit, done: str = "", refused: str = "Nothing is changed", unit: Unit | None = None
    ) -> str | None:
        """It gives the reason if the edit is refused."""
        reason = None

        def attempt(draft: Draft) -> None:
            nonlocal reason
            try:
                draft.edit(lambda text: edit(self._current(), text))
            except InputError as error:
                reason = self._set_up.in_words(error, unit)

        with self._status:
            await self._editor.change(attempt)
        await in_background(self._redraw)
        if not self._status.is_deleted:
            self._show()
            self._say(f"{refused}: {reason}." if reason else done, is_refusal=bool(reason))
        return reason

    def _current(self) -> SetUp:
        """An edit may follow another before that is drawn, or follow a change from elsewhere."""
        if not self._editor.is_current:
            raise InputError("the scenario has just been changed elsewhere; try again")
        self._editor.checked.valid()
        self._redraw()
        return self._set_up

    def _redraw(self) -> None:
        scenario = self._editor.scenario
        if scenario is not self._set_up.scenario:
            self._picture = svg.SetUpSvg.of(scenario) or self._picture
