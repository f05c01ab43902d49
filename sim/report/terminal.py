"""A document as text. Names from users' files are never read as markup or as terminal codes."""

import io
import sys
from collections.abc import Iterator
from dataclasses import replace

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.table import Table as RichTable
from rich.text import Text

from sim.report.document import Column, Document, Table
from sim.words import counted, printable

_UNWRAPPED = 1000


def show(document: Document) -> None:
    """Lines are wrapped only on a terminal, so that a file or a pipe gets them whole."""
    if sys.stdout.isatty():
        _print(document, Console())
    else:
        print(as_text(document, sys.stdout.encoding), end="")


def as_text(document: Document, encoding: str = "utf-8") -> str:
    stream = io.TextIOWrapper(io.BytesIO(), encoding, "backslashreplace")  # rich picks its lines by the encoding
    _print(document, Console(file=stream, width=_UNWRAPPED, force_jupyter=False, force_terminal=False))
    stream.seek(0)
    return "".join(f"{line.rstrip()}\n" for line in stream)


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _print(document: Document, console: Console) -> None:
    console.print(_text(document.title, "bold"))
    console.print(_text(document.headline))
    for passage in document.passages:
        console.print(_text(f"\n{passage.heading}", "bold"))
        for line in passage.lines:
            console.print(Padding.indent(_text(line), 2) if console.is_terminal else _text(f"  {line}"))
    for table in document.tables:
        if table.on_terminal and table.visible_rows:
            console.print(_text(f"\n{table.title}", "bold"))
            for index, block in enumerate(_blocks(table, console.width) if table.is_matrix else [table]):
                console.print(*[""] * (index > 0), _grid(block))
            if table.rows_shown is not None and len(table) > table.rows_shown:
                rest = counted(len(table) - table.rows_shown, "more row")
                console.print(_text(f"... and {rest}, which --out stores in {table.name}.csv"))
    if document.notes:
        console.print()
    for note in document.notes:
        console.print(_text(note, "dim"))
    if follow_up := document.follow_up:
        console.print(_text(f"{follow_up.question} Try: {follow_up.command}"), soft_wrap=True)


def _blocks(table: Table, width: int) -> Iterator[Table]:
    """Its first column with as many of the others as fit, until all are shown."""

    def room_for(column: Column) -> int:
        return 2 + max(map(cell_len, [column.heading or "", *map(column.shown, table.visible_rows)]))

    first, *others = table.visible
    block, room = [first], width - room_for(first)
    for column in others:
        if room_for(column) > room and len(block) > 1:
            yield replace(table, columns=block)
            block, room = [first], width - room_for(first)
        block.append(column)
        room -= room_for(column)
    yield replace(table, columns=block)


def _grid(table: Table) -> RichTable:
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, header_style="", padding=(0, 0, 0, 1))
    for column in table.visible:
        grid.add_column(
            _text(column.heading or ""), justify="left" if column.style == "text" else "right", overflow="fold"
        )
    for row in table.visible_rows[: table.rows_shown]:
        grid.add_row(*(_text(column.shown(row)) for column in table.visible))
    return grid
