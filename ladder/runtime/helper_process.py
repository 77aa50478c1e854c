"""A process of our own that works for a server. It ends once its input is closed, as by the server's death.

It is a fresh interpreter, because it is unsafe to fork beside a server's threads.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Generic, TypeVar

import msgspec

from ladder.core.signals import STOP_SIGNALS
from ladder.runtime.process.child import fresh_python

T = TypeVar("T")


class HelperProcess(Generic[T]):
    """The server's end. The helper is `main` in `module`, and what it says are of the type `news`."""

    def __init__(self, module: str, order: object, news: Any) -> None:
        self._decoder = msgspec.json.Decoder(news)
        # In a session of its own, so that Ctrl-C reaches only the server, which then stops it.
        self._process = subprocess.Popen(
            fresh_python(module), stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        self.send(pickle.dumps(order))

    def send(self, data: bytes) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # its end shows in `news`
            self._process.stdin.write(data)
            self._process.stdin.flush()

    def stop(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def news(self) -> Iterator[T]:
        """Until it has ended."""
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                with suppress(msgspec.DecodeError):  # a kill may have cut it off
                    yield self._decoder.decode(line)
        self.stop()
        self._process.wait()

    def exit_status(self) -> int:
        return self._process.wait()


class ServerLink:
    """The helper's end. It takes the standard input and output for itself, so that nothing else uses them."""

    def __init__(self) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.default_int_handler)
        self.input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        try:
            self.order: Any = pickle.load(self.input)
        except (EOFError, pickle.UnpicklingError):  # the server died before it had sent all of it
            sys.exit()

    def tell(self, news: object) -> None:
        with suppress(OSError):  # the server has gone
            self._output.write(msgspec.json.encode(news) + b"\n")
            self._output.flush()
