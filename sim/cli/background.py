"""The process of a `BackgroundCommand`: `python -m sim.cli.background FOLDER ARGUMENT...`."""

import contextlib
import signal
import sys
import threading
from pathlib import Path

from sim import cli
from sim.batch import progress
from sim.batch.background import BackgroundCommand, Report, State
from sim.loading.confinement import confine

_SECONDS_BETWEEN_REPORTS = 0.3


def run(command: BackgroundCommand, arguments: list[str]) -> int:
    report, finished = Report(started=command.report().started), threading.Event()

    def note(label: str, done: int, total: int) -> None:
        report.stage += done == 0
        report.label, report.done, report.total = label, done, total

    def keep_reporting() -> None:
        while not finished.wait(_SECONDS_BETWEEN_REPORTS):
            with contextlib.suppress(OSError):  # on Windows, while the file is being read
                command.tell(report)
            if command.is_asked_to_stop:
                return signal.raise_signal(signal.SIGINT)
        return None

    signal.signal(signal.SIGINT, signal.default_int_handler)  # the server may have been started with it ignored
    progress.listeners.append(note)
    reporter = threading.Thread(target=keep_reporting, daemon=True)
    with command.alive():
        ending: State = "failed"
        try:
            command.tell(report)
            reporter.start()
            status = cli.status_of(arguments)
            ending = "done" if status == 0 else "stopped" if status >= 128 else "failed"
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            finished.set()
            reporter.join()
            command.tell(report.model_copy(update={"ending": ending}))
    return status


if __name__ == "__main__":
    confine(Path())
    cli.leave(run(BackgroundCommand(Path(sys.argv[1])), sys.argv[2:]))
