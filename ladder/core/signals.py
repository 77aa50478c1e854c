"""The signals that stop a command in good order: Ctrl-C, `kill`, and the closing of its terminal."""

import signal

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def ignore_stop_signals() -> None:
    """For a worker, whose parent decides what they mean."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
