"""The section Armies: what each side fields, and the scenario's other named armies, with their totals of points."""

import collections
import functools
from collections.abc import Mapping

from nicegui import ui

from sim.engine.scenario import MAX_UNITS
from sim.errors import KeyPath
from sim.loading.key_paths import children, value_at
from sim.studies.common.army_points import exact_points
from sim.web import layout
from sim.web.edit.editor import Editor
from sim.words import counted

_OWN = ""


async def show(editor: Editor) -> None:
    @ui.refreshable
    async def cards(added: str = "") -> None:
        scenario, written = editor.scenario, await editor.written()
        named = {name: ("armies", name) for name in scenario.spec.armies}
        with ui.element().classes("tiles wide"):
            for side in scenario.sides:
                own: KeyPath = ("sides", side, "army")
                name = value_at(scenario.data, own)
                path = named.get(name, own) if isinstance(name, str) else own
                placed = collections.Counter(unit.type for unit in scenario.spec.sides[side].units.values())
                with ui.column().classes("tile"):
                    layout.heading(f"Side: {side}")
                    if named:
                        choices = {_OWN: "Its own list"} | {each: each for each in named}
                        select = ui.select(choices, label=f"Army of {side}", value=_OWN if path == own else name)
                        select.classes("w-full").on_value_change(lambda e, own=own, path=path: use(own, path, e.value))
                    ArmyList(editor, path, value_at(written, path), side, placed)
        fielded = [value_at(scenario.data, ("sides", side, "army")) for side in scenario.sides]
        if len(fielded) == 2 and isinstance(fielded[0], str) and fielded[0] == fielded[1]:
            layout.aside("Both sides field the same named army, so a change to one is a change to both.")
        layout.heading("Other armies")
        layout.aside("Keep other lists here under a name. You can then give one to a side, or compare them under Ask.")
        with ui.element().classes("tiles wide empty:hidden"):
            for name, path in named.items():
                if name not in fielded:
                    with ui.column().classes("tile"):
                        layout.heading(name, 3)
                        army = ArmyList(editor, path, value_at(written, path), name, {})
                        army.adder.props["autofocus"] = name == added
                        if value_at(written, path) is not None:
                            ui.button(f"Remove {name}", on_click=functools.partial(put, path, None)).props("flat")
        with ui.row().classes("items-center"):
            new = ui.input("Name of a new army", validation={"An army has this name": lambda it: it not in named})
            new.props("hide-bottom-space").on("keydown.enter", lambda: add(new.value.strip()))
            ui.button("Add the army", on_click=lambda: add(new.value.strip())).props("outline")

    async def use(own: KeyPath, present: KeyPath, name: str) -> None:
        """A side that leaves a named army takes a copy of it. One that leaves its own list keeps that under a name."""
        army = value_at(editor.scenario.data, present)
        if present == own and army:
            names = (f"{own[1]} {number}" for number in range(1, len(editor.scenario.spec.armies) + 2))
            await editor.set(("armies", next(it for it in names if it not in editor.scenario.spec.armies)), army)
        await put(own, name or army)

    async def add(name: str) -> None:
        if name and name not in editor.scenario.spec.armies:
            await put(("armies", name), {}, added=name)

    async def put(path: KeyPath, value: object, added: str = "") -> None:
        await editor.set(path, value)
        await cards.refresh(added=added)

    await cards()


class ArmyList:
    """`written` is the army in the draft, which may hold mistakes. `placed` are the side's units on the field."""

    def __init__(self, editor: Editor, path: KeyPath, written: object, owner: str, placed: Mapping[str, int]) -> None:
        self._editor, self._path, self._owner, self._placed = editor, path, owner, placed
        army = children(value_at(editor.scenario.data, path) if written is None else written)
        self._counts = {name: count if type(count) is int else 0 for name, count in army.items()}
        self._prices = {name: unit.points for name, unit in editor.scenario.spec.units.items()}
        self._total = ui.label().classes("text-lg font-semibold").props("role=status")
        self._errors = ui.label().classes("text-negative text-sm empty:hidden")
        self._rows = ui.element().classes("army")
        for name in self._counts:
            self._row(name)
        choices = {name: f"{name} ({self._price(name)})" for name in self._prices}
        self.adder = ui.select(choices, label=f"Add a unit to {owner}", with_input=True, on_change=self._add)
        self.adder.classes("w-full")
        if placed:
            kinds = ", ".join(f"{count} {name}" for name, count in placed.items())
            layout.aside(f"The total includes the units that stand on the field, which you edit under Set-up: {kinds}.")
        editor.listeners.append(self._show_total)
        self._show_total()

    def _row(self, name: str) -> None:
        async def change() -> None:
            if box.value is not None and box.value != self._counts[name]:
                await self._set(name, int(box.value))

        with self._rows:
            ui.label(name)
            layout.aside(self._price(name))
            box = ui.number(value=self._counts[name], min=0, max=MAX_UNITS, precision=0, on_change=change)
            layout.named(box, f"{name} in {self._owner}")

    async def _add(self) -> None:
        if name := self.adder.value:
            self.adder.value = None
            self.adder.run_method("updateInputValue", "")
            self._counts[name] = self._counts.get(name, 0) + 1
            with self._rows.clear():
                for each in self._counts:
                    self._row(each)
            await self._set(name, self._counts[name])

    async def _set(self, name: str, count: int) -> None:
        self._counts[name] = count
        if count:
            await self._editor.set_setting((*self._path, name), count)
        else:  # the 0 makes the file hold the army, if it was an included one
            await self._editor.set_setting((*self._path, name), 0)
            await self._editor.set((*self._path, name), None)

    def _price(self, name: str) -> str:
        price = self._prices.get(name)
        return "no points" if price is None else f"{exact_points(price)} points"

    def _show_total(self) -> None:
        units = collections.Counter(self._counts) + collections.Counter(self._placed)
        points = sum(count * (self._prices.get(name) or 0) for name, count in units.items())
        unpriced = sum(count for name, count in units.items() if self._prices.get(name) is None)
        self._total.text = f"{exact_points(points)} points in {counted(units.total(), 'unit')}"
        self._total.text += f", of which {unpriced} have no points" if unpriced else ""
        self._errors.text = " ".join(self._editor.checked.errors_at(self._path))
