"""The `sim` command. It parses, calls a study and prints; and here, turns failures into exit statuses."""

import contextlib
import io
import os
import sys
import warnings
from typing import Any, NoReturn

from sim.errors import InputError, InputWarning

BAD_INPUT, FAILED, INTERRUPTED, TERMINATED = 2, 1, 130, 143


def main() -> NoReturn:
    from sim.batch.interrupts import Terminated, raise_on_sigterm

    raise_on_sigterm()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # joblib owns all parallelism
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console that lacks a letter must not end the run
    try:
        status = execute(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    except Terminated:
        status = TERMINATED
    if status in (INTERRUPTED, TERMINATED):
        _complain("Interrupted." if status == INTERRUPTED else "Stopped by SIGTERM.")
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError):
            stream.flush()
    # All is stored and closed. A worker thread may still be inside compiled code, which a normal exit unloads.
    os._exit(status)


def execute(arguments: list[str]) -> int:
    """Run a command, and give its exit status."""
    from sim.cli.commands import app
    from sim.loading.spelling import called_from

    with warnings.catch_warnings(), called_from("command line"):
        warnings.simplefilter("always", InputWarning)
        warnings.showwarning = _show_warning
        try:
            app(arguments, prog_name="sim")
        except SystemExit as stop:
            return int(stop.code or 0)
        except InputError as error:
            _complain(*(f"error: {line}" for line in str(error).splitlines()))
            return BAD_INPUT
        except OSError as error:
            _complain(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
            return FAILED
    return 0


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    _complain(f"warning: {message}")


def _complain(*lines: str) -> None:
    from sim.words import printable

    print(printable("\n".join(lines)), file=sys.stderr)
