"""A file of any supported format as its sheets."""

import contextlib
import io
import zipfile
from collections.abc import Iterator
from typing import Literal, NamedTuple

from sim.errors import InputError
from sim.loading.files import Source, read_bytes
from sim.loading.rosters.csv_reader import read_csv
from sim.loading.rosters.ods_files import read_ods
from sim.loading.rosters.sheets import MAX_BYTES, HeaderRule, Sheet
from sim.loading.rosters.xls_reader import read_xls
from sim.loading.rosters.xlsx_reader import read_xlsx

SUFFIXES = (".csv", ".xlsx", ".ods", ".xls")
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Workbook(NamedTuple):
    format: Literal[".csv", ".xlsx", ".ods", ".xls"]
    sheets: list[Sheet]


def read_workbook(source: Source, header: HeaderRule, encoding: str | None = None) -> Workbook:
    """The content decides which kind of file it is, since people rename them. A CSV file must have a header."""
    content, label = read_bytes(source, MAX_BYTES), source.label
    if content.startswith(_OLD_OFFICE):
        with _refused_as(f"{label}: this .xls file has a password, or is damaged; save it as a plain .xlsx or as CSV"):
            return Workbook(".xls", read_xls(content, label))
    if not content.startswith(_ZIP):
        return Workbook(".csv", [read_csv(content, label, encoding, header)])
    with _refused_as(f"{label}: this is not an .xlsx or .ods workbook, or is damaged; save it as .xlsx or CSV"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_BYTES:
            raise InputError(f"{label}: unpacked, the file is larger than the limit of {MAX_BYTES >> 20} MB")
        if any(member.filename == "content.xml" for member in members):
            return Workbook(".ods", read_ods(content, label))
        return Workbook(".xlsx", read_xlsx(content, label))


@contextlib.contextmanager
def _refused_as(message: str) -> Iterator[None]:
    """The libraries let out whatever their parsers and their own classes raise."""
    try:
        yield
    except (InputError, ImportError):
        raise
    except Exception:
        raise InputError(message) from None
