"""The process of a `BackgroundCommand`: `python -m sim.cli.background FOLDER ARGUMENT...`."""

import contextlib
import signal
import sys
import threading
from pathlib import Path

from sim import cli
from sim.batch import progress
from sim.batch.background import BackgroundCommand, Report
from sim.loading.confinement import confine

_SECONDS_BETWEEN_REPORTS, _SECONDS_TO_STOP = 0.3, 10


def run(command: BackgroundCommand, arguments: list[str]) -> int:
    report, finished = Report(started=command.report().started), threading.Event()

    def note(label: str, done: int, total: int) -> None:
        report.stage += done == 0
        report.label, report.done, report.total = label, done, total

    def tell() -> None:
        with contextlib.suppress(OSError):  # on Windows, while the file is being read
            command.tell(report)

    def keep_reporting() -> None:
        while not finished.wait(_SECONDS_BETWEEN_REPORTS):
            tell()
            if command.is_asked_to_stop:
                signal.raise_signal(signal.SIGINT)
                finished.wait(_SECONDS_TO_STOP)  # Python ignores one that comes during a finaliser

    signal.signal(signal.SIGINT, signal.default_int_handler)  # the server may have been started with it ignored
    progress.listeners.append(note)
    reporter, status = threading.Thread(target=keep_reporting, daemon=True), cli.FAILED
    with command.alive():
        tell()
        reporter.start()
        try:
            status = cli.status_of(arguments)
        except KeyboardInterrupt:  # before the command had begun
            status = cli.INTERRUPTED
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            finished.set()
            reporter.join()
            with contextlib.suppress(FileNotFoundError):
                command.end("done" if status == 0 else "stopped" if status >= 128 else "failed")
    return status


if __name__ == "__main__":
    confine(Path())
    cli.leave(run(BackgroundCommand(Path(sys.argv[1])), sys.argv[2:]))
