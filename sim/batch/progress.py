"""A progress bar on standard error, for a terminal only, and only after half a second."""

import contextlib
import functools
import sys
import time
from collections.abc import Callable, Iterator

_DELAY_SECONDS = 0.5


@contextlib.contextmanager
def progress_bar(total: int, label: str = "Playing") -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each amount done."""
    started, done = time.monotonic(), 0

    @functools.cache
    def bar() -> Callable[..., None]:
        from rich.console import Console
        from rich.progress import Progress

        shown = stack.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
        return functools.partial(shown.update, shown.add_task(label, total=total))

    def advance(amount: int) -> None:
        nonlocal done
        done += amount
        if time.monotonic() - started > _DELAY_SECONDS:
            bar()(completed=done)

    with contextlib.ExitStack() as stack:
        yield advance if sys.stderr.isatty() else lambda _: None


def say(message: str) -> None:
    """Print to standard error. If the terminal has gone, the work or the clean-up must still go on."""
    with contextlib.suppress(OSError):
        print(message, file=sys.stderr, flush=True)
