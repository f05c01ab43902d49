"""A progress bar on standard error, for a terminal only, and only after half a second."""

import contextlib
import functools
import sys
import time
from collections.abc import Callable, Iterator

_DELAY_SECONDS = 0.5

listeners: list[Callable[[str, int, int], None]] = []
"""Each is told a bar's label, the amount done and the total, whether or not the bar is shown. It starts with 0 done."""


@contextlib.contextmanager
def progress_bar(total: int, label: str = "Playing") -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each amount done."""
    started, done, is_shown = time.monotonic(), 0, sys.stderr.isatty()

    @functools.cache
    def bar() -> Callable[..., None]:
        from rich.console import Console
        from rich.progress import Progress

        shown = stack.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
        return functools.partial(shown.update, shown.add_task(label, total=total))

    def advance(amount: int) -> None:
        nonlocal done
        done += amount
        for listener in listeners:
            listener(label, done, total)
        if is_shown and time.monotonic() - started > _DELAY_SECONDS:
            bar()(completed=done)

    with contextlib.ExitStack() as stack:
        advance(0)
        yield advance


def say(message: str) -> None:
    """Print to standard error. If the terminal has gone, the work or the clean-up must still go on."""
    with contextlib.suppress(OSError):
        print(message, file=sys.stderr, flush=True)
