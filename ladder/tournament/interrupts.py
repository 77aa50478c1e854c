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

    is_main = threading.current_thread() is threading.main_thread()
    # A program that handles a signal in its own way keeps that way.
    ours = [s for s in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(s) is signal.default_int_handler]
    for number in ours if is_main else ():
        signal.signal(number, handle)
    try:
        yield asked
    finally:
        for number in ours if is_main else ():
            signal.signal(number, signal.default_int_handler)
