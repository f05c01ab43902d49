"""A sign of life on standard error while a game compiles."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator

_SECONDS_BETWEEN_LINES = 10.0


@contextlib.contextmanager
def compile_notice(opening: str, interval: float = _SECONDS_BETWEEN_LINES) -> Iterator[None]:
    """Whole lines, and no spinner, since they read the same in a terminal, a notebook and a cluster's log."""
    started, finished = time.monotonic(), threading.Event()

    def keep_telling() -> None:
        while not finished.wait(interval):
            print(f"Still compiling, after {time.monotonic() - started:.0f} seconds.", file=sys.stderr, flush=True)

    print(opening, file=sys.stderr, flush=True)
    teller = threading.Thread(target=keep_telling, daemon=True)
    teller.start()
    try:
        yield
    finally:
        finished.set()
        teller.join()
