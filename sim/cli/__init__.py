"""The `sim` command. This module runs it, and turns failures into messages and exit statuses."""

import contextlib
import gc
import io
import os
import sys
import warnings
from typing import Any, NoReturn, TextIO

from sim.dependencies import UnsupportedVersionError
from sim.errors import InputError, InputWarning

BAD_INPUT, FAILED, INTERRUPTED = 2, 1, 130


class _OptionalStream:
    """Standard error, with failed writes ignored: a closed terminal must not stop the work or its clean-up."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with contextlib.suppress(OSError):
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with contextlib.suppress(OSError):
            self._stream.flush()


def main() -> NoReturn:
    leave(status_of(sys.argv[1:]))


def status_of(arguments: list[str]) -> int:
    """`execute`, in a process that is there for nothing else."""
    from sim.batch.interrupts import Terminated, raise_on_termination

    raise_on_termination()
    gc.set_threshold(50_000)  # imports make many objects and little garbage, and scanning them slows every start
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # joblib owns all parallelism
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # an unprintable character must not end the run
    sys.stderr = _OptionalStream(sys.stderr or io.StringIO())
    try:
        status = execute(arguments)
    except KeyboardInterrupt:
        status = INTERRUPTED
    except Terminated as stop:
        status = 128 + stop.signal
        _print_error(f"Stopped by {stop.signal.name}.")
    if status == INTERRUPTED:
        _print_error("Interrupted.")
    return status


def leave(status: int) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError):
            stream.flush()
    # All is stored and closed. A worker thread may still be inside compiled code, which a normal exit unloads.
    os._exit(status)


def execute(arguments: list[str]) -> int:
    """Run a command, and give its exit status."""
    from sim.cli.commands import app
    from sim.loading.option_names import called_from

    with warnings.catch_warnings(), called_from("command line"):
        warnings.simplefilter("always", InputWarning)
        warnings.showwarning = _show_warning
        try:
            app(arguments, prog_name="sim")
        except SystemExit as stop:
            return int(stop.code or 0)
        except InputError as error:
            _print_error(*(f"error: {line}" for line in str(error).splitlines()))
            return BAD_INPUT
        except UnsupportedVersionError as error:
            _print_error(f"error: {error}")
            return FAILED
        except OSError as error:
            _print_error(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
            return FAILED
    return 0


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    _print_error(f"warning: {message}")


def _print_error(*lines: str) -> None:
    from sim.words import printable

    print(printable("\n".join(lines)), file=sys.stderr)
