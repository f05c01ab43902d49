"""A finished study is not lost because one of its files cannot be written, as when Excel has the file open."""

import contextlib
import sys
import warnings
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

from sim.errors import InputWarning

_REMEDY = "The result itself is complete. Run the study again to write what is missing."
_causes: ContextVar[list[str] | None] = ContextVar("deferred", default=None)


@contextlib.contextmanager
def tolerated(destination: Path, *also: type[Exception]) -> Iterator[None]:
    """Turn a failure to write into a warning, or, inside `deferred`, into an error at the end.

    The errors in `also` count as such failures too.
    """
    try:
        yield
    except OSError as error:
        advice = "If it is open in another program, close it. " * isinstance(error, PermissionError)
        _report(f"{error.filename or destination} could not be written: {error.strerror or error}. {advice}")
    except also as error:
        _report(f"{destination} could not be written: {error}. ")


def _report(cause: str) -> None:
    if (causes := _causes.get()) is None:
        warnings.warn(cause + _REMEDY, InputWarning, stacklevel=5)
    else:
        causes.append(cause)


@contextlib.contextmanager
def deferred() -> Iterator[None]:
    """For the command line, which prints its results first and then fails."""
    causes: list[str] = []
    token = _causes.set(causes)
    try:
        yield
    except BaseException:  # another failure ends the command, and must not hide these
        for cause in causes:
            warnings.warn(cause + _REMEDY, InputWarning, stacklevel=1)
        raise
    finally:
        _causes.reset(token)
    if causes:
        sys.stdout.flush()
        raise OSError("".join(causes) + _REMEDY)
