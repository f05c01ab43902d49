"""Ctrl-C, SIGTERM and SIGHUP: stop at once, but never in the middle of bookkeeping."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")

_TERMINATING = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]  # Windows has no SIGHUP


class Terminated(BaseException):
    """Raised on SIGTERM or SIGHUP, as `KeyboardInterrupt` is on Ctrl-C."""

    def __init__(self, number: int) -> None:
        self.signal = signal.Signals(number)
        super().__init__(self.signal.name)


def raise_on_termination() -> list[signal.Signals]:
    """Make SIGTERM and SIGHUP raise `Terminated`, and return those that were changed.

    A signal that the program already handles or ignores, as SIGHUP is under `nohup`, is left alone.
    """
    changed = [number for number in _TERMINATING if signal.getsignal(number) == signal.SIG_DFL]

    def handler(number: int, _: object) -> None:
        for hangup in set(changed) - {signal.SIGTERM}:  # a closed terminal can send two: let the clean-up finish
            signal.signal(hangup, signal.SIG_IGN)
        raise Terminated(number)

    for number in changed:
        signal.signal(number, handler)
    return changed


@contextlib.contextmanager
def clean_up_before_termination() -> Iterator[None]:
    """For a Python program that calls a study: SIGTERM or SIGHUP still ends it, but the block's clean-up runs first."""
    changed = raise_on_termination() if _in_main_thread() else []
    try:
        yield
    except Terminated as stop:
        if stop.signal in changed:
            signal.signal(stop.signal, signal.SIG_DFL)
            signal.raise_signal(stop.signal)
        raise
    finally:
        for number in changed:
            signal.signal(number, signal.SIG_DFL)


@contextlib.contextmanager
def deferred() -> Iterator[None]:
    """Delay all three signals until the block is done."""
    if not _in_main_thread():
        yield
        return
    received: list[int] = []
    numbers = [number for number in (signal.SIGINT, *_TERMINATING) if signal.getsignal(number) is not None]
    handlers = [signal.signal(number, lambda number, _: received.append(number)) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)
        for pending in received:
            signal.raise_signal(pending)


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def interruptibly(function: Callable[[], T]) -> T:
    """Call a function that may compile. LLVM does not check for signals, so it runs in a thread of its own."""
    outcome: Future[T] = Future()

    def call() -> None:
        try:
            outcome.set_result(function())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=call, daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(0.1)
    return outcome.result()
