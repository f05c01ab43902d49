"""The picture in its frame, which zooms and scrolls, and reports what the pointer and the arrow keys do."""

from collections.abc import Callable
from pathlib import Path

from nicegui import ui

from sim.scenes.scene import Key
from sim.shapes import SIDE_COLOURS, Point
from sim.web import layout

_POINTER = Path(__file__).with_name("pointer.js").read_text("utf-8").strip()
_ARROW_KEY = """(key) => {
  if (!key.key.startsWith("Arrow") || key.altKey || key.metaKey) return;
  key.preventDefault();
  if (!key.repeat) emit(key.key, key.shiftKey);
}"""
_ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}
_LONG_STEP, _MAX_ZOOM = 5, 4


class Board:
    """`on_pointer` gets the key of the unit that was pressed, the point of release, and the way dragged or None."""

    def __init__(
        self,
        on_pointer: Callable[[str | None, Point, Point | None], object],
        on_arrow: Callable[[int, int], object],
        on_zoom: Callable[[int], object],
    ) -> None:
        def arrow(name: str, is_long: bool) -> object:
            return on_arrow(*(step * (_LONG_STEP if is_long else 1) for step in _ARROWS[name]))

        self._frame = ui.html(sanitize=False).classes("board").props("tabindex=0 role=application")
        layout.named(self._frame, "The field. Arrow keys move the chosen unit")
        self._frame.on(
            "pointerdown", lambda event: on_pointer(*map(event.args.get, ("unit", "at", "by"))), js_handler=_POINTER
        )
        self._frame.on("keydown", lambda event: arrow(*event.args), js_handler=_ARROW_KEY)
        with ui.row().classes("items-center gap-2"):
            ui.button("Zoom in", on_click=lambda: on_zoom(1)).props("outline")
            ui.button("Zoom out", on_click=lambda: on_zoom(-1)).props("outline")
            self._sides = [ui.label().classes("side-key").style(f"--colour: {colour}") for colour in SIDE_COLOURS]
        self._note = layout.aside()

    def show(self, svg: str, key: Key) -> None:
        self._frame.content, self._note.text = svg, key.note
        for label, text in zip(self._sides, key.sides, strict=True):
            label.text = text

    def zoom_to(self, zoom: int) -> int:
        """It gives the nearest zoom that there is, and keeps the chosen unit in view."""
        zoom = min(max(zoom, 1), _MAX_ZOOM)
        self._frame.style(f"--zoom: {zoom}")
        if zoom > 1:
            self._frame.client.run_javascript(
                f"setTimeout(() => getHtmlElement({self._frame.id})?.querySelector('.chosen[d^=M]')"
                "?.scrollIntoView({block: 'nearest', inline: 'center'}), 50)"
            )
        return zoom
