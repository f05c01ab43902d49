"""Tables as files: CSV that Excel opens correctly, and Parquet."""

import csv
import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.report.document import Column, Table

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def escape_formula(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def _as_array(values: Sequence[Any]) -> NDArray[Any] | None:
    """If they are all floats, or all whole numbers of 64 bits."""
    array = np.array(values) if set(map(type, values)) in ({float}, {int}) else None
    return array if array is not None and array.dtype == type(values[0]) else None


def _texts(values: Sequence[Any]) -> list[str] | None:
    """If they are all numbers. Printing a float is slow, and a long column repeats itself."""
    if (array := _as_array(values)) is None:
        return None
    distinct, places = np.unique(array.view(np.int64), return_inverse=True)
    texts: list[str] = np.array(list(map(repr, distinct.view(array.dtype).tolist())), object)[places].tolist()
    return texts


def _values(column: Column) -> Sequence[Any]:
    return list(map(escape_formula, column.values)) if column.style == "text" else column.values


def as_csv(table: Table) -> bytes:
    """UTF-8 with a byte-order mark, without which Excel garbles accents. Numbers keep every digit."""
    stream = io.StringIO()
    writer = csv.writer(stream)
    writer.writerow(escape_formula(column.key) for column in table.columns)
    numbers = [_texts(column.values) for column in table.columns]
    columns = (texts or _values(column) for texts, column in zip(numbers, table.columns, strict=True))
    if all(numbers):  # the writer would look at every digit for something to quote
        stream.write("\r\n".join([*map(",".join, zip(*columns, strict=True)), ""]))
    else:
        writer.writerows(zip(*columns, strict=True))
    return stream.getvalue().encode("utf-8-sig")


def as_parquet(table: Table) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def array(values: list[Any]) -> Any:
        if (numbers := _as_array(values)) is not None:  # `pa.array` would import pandas, which is slow
            return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(values), [None, pa.py_buffer(numbers)])
        try:
            return pa.array(values)
        except (OverflowError, pa.ArrowInvalid):  # whole numbers too long for the column's type keep their digits
            return pa.array([None if value is None else str(value) for value in values])

    stream = io.BytesIO()
    pq.write_table(pa.table({column.key: array(list(column.values)) for column in table.columns}), stream)
    return stream.getvalue()
