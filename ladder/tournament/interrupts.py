"""Let play stop at a moment of its own choosing, so that Ctrl-C loses nothing that has finished."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def deferred_interrupts() -> Iterator[threading.Event]:
    """The first SIGINT or SIGTERM sets the event; a second raises KeyboardInterrupt."""
    asked = threading.Event()

    def handle(*_: object) -> None:
        if asked.is_set():
            raise KeyboardInterrupt
        asked.set()

    taken_over = []
    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM):
            # A program that handles a signal in its own way keeps that way.
            if signal.getsignal(number) is signal.default_int_handler:
                signal.signal(number, handle)
                taken_over.append(number)
    try:
        yield asked
    finally:
        for number in taken_over:
            signal.signal(number, signal.default_int_handler)
