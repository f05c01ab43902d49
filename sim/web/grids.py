"""What the grids share. Their cells show text as text, and only the rows in view are drawn."""

from collections.abc import Iterable
from typing import Any

from nicegui import ui

from sim.web import layout

_MARKS = ("changed", "inherited", "heading", "unknown", "mistake", "left-out")
_ROW_HEIGHT, _WIDEST_COLUMN = 34, 280


def grid(name: str, options: dict[str, Any], rows: int) -> ui.aggrid:
    """Each row has an `id`, and `marks` by field. Arrow keys move among the cells, and Tab leaves the grid."""
    rules = {f"mark-{mark}": f"data.marks[colDef.field] == '{mark}'" for mark in _MARKS}
    column = {"cellClassRules": rules, "cellDataType": False, "suppressMovable": True} | options.get(
        "defaultColDef", {}
    )
    shared = {
        ":getRowId": "cell => cell.data.id",
        ":tabToNextCell": "move => (move.editing && move.nextCellPosition) || false",
        ":tabToNextHeader": "() => false",
        "rowHeight": _ROW_HEIGHT,
        "headerHeight": _ROW_HEIGHT,
        "animateRows": False,
    }
    element = ui.aggrid(shared | options | {"defaultColDef": column}, auto_size_columns=False)
    element.style(f"height: min(57vh, {(max(rows, 3) + 1) * _ROW_HEIGHT + 20}px)").props("role=group")
    return layout.named(element, name)


def width_for(texts: Iterable[str]) -> int:
    """In pixels."""
    return min(_WIDEST_COLUMN, 42 + 8 * max(3, *map(len, texts), 0))
