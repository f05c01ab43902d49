"""Tables as files: CSV that Excel opens correctly, and Parquet."""

import csv
import io
from typing import Any

from sim.report.document import Table

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def escape_formula(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def as_csv(table: Table) -> bytes:
    """UTF-8 with a byte-order mark, without which Excel garbles accents. Numbers keep every digit."""
    stream = io.StringIO()
    writer = csv.writer(stream)
    writer.writerow(escape_formula(column.key) for column in table.columns)
    columns = (map(escape_formula, each.values) if each.style == "text" else each.values for each in table.columns)
    writer.writerows(zip(*columns, strict=True))
    return stream.getvalue().encode("utf-8-sig")


def as_parquet(table: Table) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def array(values: list[Any]) -> Any:
        try:
            return pa.array(values)
        except (OverflowError, pa.ArrowInvalid):  # whole numbers too long for the column's type keep their digits
            return pa.array([None if value is None else str(value) for value in values])

    stream = io.BytesIO()
    pq.write_table(pa.table({column.key: array(list(column.values)) for column in table.columns}), stream)
    return stream.getvalue()
