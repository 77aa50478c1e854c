"""Let play stop at a moment of its own choosing, so that Ctrl-C loses nothing that has finished."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ladder.core.signals import STOP_SIGNALS


@contextmanager
def deferred_interrupts() -> Iterator[threading.Event]:
    """The first signal to stop sets the event; a second raises KeyboardInterrupt."""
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
