"""A document as text. Names from users' files are never read as markup or as terminal codes."""

import io
import sys
from collections.abc import Iterator
from dataclasses import replace

from rich import box
from rich.console import Console, JustifyMethod
from rich.padding import Padding
from rich.table import Table as RichTable
from rich.text import Text

from sim.report.document import Document, Table
from sim.report.table_blocks import GUTTER, blocks_of, full_width, least_width, longest_word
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
            for index, block in enumerate(_grids(table, console.width)):
                console.print(*[""] * (index > 0), block)
            if table.rows_shown is not None and len(table) > table.rows_shown:
                rest = counted(len(table) - table.rows_shown, "more row")
                console.print(_text(f"... and {rest}, which --out stores in {table.name}.csv"))
    if document.notes:
        console.print()
    for note in document.notes:
        console.print(_text(note, "dim"))
    if follow_up := document.follow_up:
        console.print(_text(f"{follow_up.question} Try: {follow_up.command}"), soft_wrap=True)


def _grids(table: Table, letters: int) -> Iterator[RichTable]:
    """One, if it fits. Otherwise its words are wrapped, and if that is not enough it is split."""
    shown = replace(table, rows=table.visible_rows[: table.rows_shown])
    for block in blocks_of(shown, letters):
        grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, header_style="", padding=(0, 0, 0, 1))
        widths = _widths(block, letters)
        for column, width in zip(block.visible, widths, strict=True):
            justify: JustifyMethod = "left" if column.style == "text" else "right"
            grid.add_column(_text(column.heading or ""), justify=justify, overflow="fold", width=width)
        for row in block.visible_rows:
            grid.add_row(*(_text(column.shown(row)) for column in block.visible))
        yield grid


def _widths(table: Table, letters: int) -> list[int | None]:
    """None where all fits. What room there is to spare goes to the columns of words first."""
    columns = table.visible
    if sum(GUTTER + full_width(table, column) for column in columns) <= letters:
        return [None] * len(columns)
    widths = [least_width(table, column) for column in columns]
    if sum(widths) + GUTTER * len(columns) > letters:  # even one figure is too wide, so its interval goes under it
        widths = [longest_word(table, column) for column in columns]
    spare = max(letters - sum(widths) - GUTTER * len(columns), 0)
    for index, column in sorted(enumerate(columns), key=lambda each: each[1].style != "text"):
        more = min(full_width(table, column) - widths[index], spare)
        widths[index], spare = widths[index] + more, spare - more
    return [*widths]
