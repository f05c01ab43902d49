"""Tables that are too wide for a terminal or for paper, split so that no number is cut."""

from collections.abc import Iterator
from dataclasses import replace

from rich.cells import cell_len

from sim.report.document import Column, Table

GUTTER = 2  # letters between columns
_LONGEST_WORD = 24  # a longer word, which is not a number, may be broken
_ROWS_MEASURED = 1000  # no page shows more


def full_width(table: Table, column: Column) -> int:
    return max(map(cell_len, [column.heading or "", *_cells(table, column)]))


def longest_word(table: Table, column: Column) -> int:
    words = " ".join([column.heading or "", *_cells(table, column)]).split()
    return min(max(map(cell_len, words), default=1), _LONGEST_WORD)


def least_width(table: Table, column: Column) -> int:
    """With its heading and its words wrapped. A figure stays on one line with its interval."""
    if table.is_matrix and column is not table.visible[0]:
        return full_width(table, column)
    if column.style == "text":
        return max(longest_word(table, column), min(full_width(table, column), _LONGEST_WORD // 2))
    return max([longest_word(table, column), *map(cell_len, _cells(table, column))])


def blocks_of(table: Table, letters: int) -> Iterator[Table]:
    """The columns that name a row, with as many of the others as fit, until all are shown."""
    columns = table.visible
    widths = {id(column): GUTTER + least_width(table, column) for column in columns}
    names = columns[: 2 if needs_two_names(table) else 1]
    block, spare = list(names), letters - sum(widths[id(column)] for column in names)
    room = spare
    for column in columns[len(names) :]:
        if widths[id(column)] > room and len(block) > len(names):
            yield replace(table, columns=block)
            block, room = list(names), spare
        block.append(column)
        room -= widths[id(column)]
    yield replace(table, columns=block)


def _cells(table: Table, column: Column) -> list[str]:
    return [column.shown(row) for row in table.visible_rows[:_ROWS_MEASURED]]


def needs_two_names(table: Table) -> bool:
    """As where a side is followed by its unit."""
    first, *others = table.visible
    names = _cells(table, first)
    return len(others) > 1 and others[0].style == "text" and len(set(names)) < len(names)
