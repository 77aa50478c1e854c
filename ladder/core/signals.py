"""The signals that stop a command in good order: Ctrl-C, `kill`, and the closing of its terminal."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def ignore_stop_signals() -> None:
    """For a worker, whose parent decides what they mean."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)


@contextmanager
def held_interrupts() -> Iterator[None]:
    """For starting a process, which calls `release_interrupts` once it is ready for them.

    Until then it has its parent's handlers, and a library's code that runs at a fork could lose a signal.
    """
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        release_interrupts()


def release_interrupts() -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)


@contextmanager
def deferred_interrupts() -> Iterator[threading.Event]:
    """Let work stop at a moment that it chooses: the first signal sets the event, and a second interrupts."""
    asked = threading.Event()

    def handle(number: int, _: object) -> None:
        # A closing terminal sends two, one from the shell and one from the kernel.
        if asked.is_set() and signal.Signals(number).name != "SIGHUP":
            raise KeyboardInterrupt
        asked.set()

    taken_over = []
    if threading.current_thread() is threading.main_thread():
        for number in STOP_SIGNALS:
            # A program that handles a signal in its own way keeps that way.
            if signal.getsignal(number) is signal.default_int_handler:
                signal.signal(number, handle)
                taken_over.append(number)
    try:
        yield asked
    finally:
        for number in taken_over:
            signal.signal(number, signal.default_int_handler)
