"""What every verb gives back."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from sim.errors import InputError, hint, shown
from sim.loading.argument_checks import public
from sim.report.document import Document, Map
from sim.studies.common import write_failures
from sim.studies.common.input_warnings import with_warnings

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from sim.batch.folder import Folder


class Result(ABC):
    """The base class of every result.

    Print a result, or leave it as the last line of a notebook cell, to see its report. Each table is also an attribute.
    A table that does not apply to a result is absent, and so is every table if nothing has been played.

    Attributes
    ----------
    tables : dict of str to DataFrame
        Every table, by name.
    """

    _status_line: str | None = None  # how long it took, which the command line says on standard error
    _input_warnings: Sequence[str] = ()  # only the page shows them, since they were printed as the input was read

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The result as plain lists, dicts and numbers: what `--json` prints."""

    @abstractmethod
    def _build_document(self) -> Document: ...

    @cached_property
    def _document(self) -> Document:
        return self._build_document()

    @cached_property
    def tables(self) -> dict[str, "pd.DataFrame"]:
        return {table.name: table.frame() for table in self._document.tables}

    if not TYPE_CHECKING:  # each class declares its tables, so that a type checker catches a misspelt one

        def __getattr__(self, name: str) -> "pd.DataFrame":
            if name.startswith("_") or hasattr(type(self), name) or name not in self.tables:
                raise AttributeError(f"{type(self).__name__} has no attribute or table {name!r}")
            return self.tables[name]

    def __dir__(self) -> set[str]:
        return {*super().__dir__(), *(table.name for table in self._document.tables)}

    @public
    def plot(self, name: str | None = None) -> "Figure":
        """A matplotlib figure of all the charts, or of the one called `name`."""
        from sim.report import figures

        charts = {chart.name: chart for chart in self._document.charts}
        if not charts:
            raise InputError("there is nothing to plot, since no battles have been played")
        if name is not None and name not in charts:
            raise InputError(f"there is no chart {shown(name)}; {hint(name, charts)}")
        return figures.draw(list(charts.values()) if name is None else [charts[name]])

    @public
    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write the tables, the charts and the page into a folder, and return its path.

        A study of many battles also stores its tallies, so that `sim.read` opens it and the same study can add to it.
        """
        from sim.batch.folder import Folder

        place = Folder(folder)
        place.check(None)
        self._write_files(place)
        return place.path

    def _save_if_asked(self, out: str | os.PathLike[str] | None) -> Self:
        """For `out`: an unusable folder is bad input, but a file that cannot be written does not lose the result."""
        if out is not None:
            from sim.batch.folder import Folder

            (folder := Folder(out)).check(None)
            if self._try_to_write_files(folder):
                self._status_line = f"Wrote {folder.path / 'report.html'}."
        return self

    def _try_to_write_files(self, folder: "Folder", mapped: Map = map) -> bool:
        with write_failures.tolerated(folder.path):
            self._write_files(folder, mapped)
            return True
        return False

    def _write_files(self, folder: "Folder", mapped: Map = map) -> None:
        from sim.report.files import files_of

        folder.write(files_of(with_warnings(self._document, self._input_warnings), mapped))

    def __repr__(self) -> str:
        from sim.report import terminal

        return terminal.as_text(self._document)

    def _repr_html_(self) -> str:
        from sim.report import figures, page

        images = {chart.name: figures.png(figures.draw([chart])) for chart in self._document.charts[:2]}
        return page.as_notebook_output(self._document, images)
