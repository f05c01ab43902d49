"""The two panels under the picture: who deploys, and adding a unit."""

import functools
import statistics
from collections.abc import Awaitable, Callable

from nicegui import ui

from sim.studies.common.wording import SideName, capitalised
from sim.web import layout
from sim.web.edit.set_up.edits import Edit, SetUp
from sim.words import spoken

_AUTOMATIC = (
    "Armies deploy themselves here, and may do so differently in each battle. The picture shows one way. "
    "If you move or change one of their units, every unit is fixed where it is shown."
)
_FIXED = (
    "Every battle starts from this one set-up. An army that deploys itself may choose among several, "
    "so its score can differ by many points."
)
_RANDOM_TERRAIN = (
    "The terrain is random: battles use {} layouts, and the picture shows the first. "
    "A unit's place must be legal in all of them."
)


class DeploymentPanel:
    """`change` makes an edit, and then says that it is done in the words given."""

    def __init__(self, change: Callable[[Edit, str], Awaitable[object]]) -> None:
        self._change, self._tile = change, ui.column().classes("tile")
        self._shown: object = None

    def show(self, set_up: SetUp) -> None:
        """It is built afresh only if it differs, so that a button keeps the focus."""
        by_hand = list(dict.fromkeys(unit.side for unit in set_up.units.values() if not set_up.deploys_itself(unit)))
        if (facts := (set_up.is_automatic, by_hand, set_up.layouts)) == self._shown:
            return
        self._shown = facts
        with self._tile.clear():
            layout.heading("Deployment")
            ui.label(_AUTOMATIC if set_up.is_automatic else _FIXED)
            with ui.row().classes("gap-2"):
                if set_up.is_automatic:
                    _button("Fix this set-up", lambda: self._change(SetUp.all_placed, _FIXED))
                for side in by_hand:
                    _button(f"Let {SideName(side)} deploy automatically", functools.partial(self._release, side))
            if set_up.layouts > 1:
                ui.label(_RANDOM_TERRAIN.format(set_up.layouts))
                done = "Every battle now has this terrain."
                _button("Keep only this terrain", lambda: self._change(SetUp.with_one_layout, done))

    async def _release(self, side: str) -> None:
        name = SideName(side)
        question = f"The units of {name} will go back into their army, and lose their places, losses and other values."
        if await layout.choice(question, "Deploy automatically"):
            done = f"{capitalised(name.does('deploy'))} automatically."
            await self._change(lambda set_up, text: set_up.deploying_itself(text, side), done)


def adding_panel(set_up: SetUp, add: Callable[[str, str], object]) -> None:
    """`add` gets the side, and the kind of unit."""
    sides, kinds = set_up.scenario.sides, list(set_up.scenario.spec.units)
    commonest = statistics.mode([unit.type for unit in set_up.units.values() if unit.type in kinds] or kinds)
    with ui.column().classes("tile"):
        layout.heading("Add a unit")
        with ui.row().classes("items-center gap-2 w-full"):
            side = ui.select({name: spoken(name) for name in sides}, label="For the side", value=sides[0])
            kind = ui.select({name: spoken(name) for name in kinds}, label="Kind of unit", value=commonest)
            for select in (side, kind):
                select.classes("grow min-w-32 max-w-full")
            _button("Add", lambda: add(side.value, kind.value))
        layout.aside("For a game in progress, first give its turn below.")


def _button(text: str, on_click: Callable[[], object]) -> None:
    ui.button(text, on_click=on_click).props("outline")
