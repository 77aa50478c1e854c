"""Ask a bot that is out of time where it is.

The first signal is answered by Python code, with a whole stack. That cannot run while the bot is inside
one long call of native code, so the second signal is answered by `faulthandler`, with less.
"""

import faulthandler
import os
import re
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from time import monotonic
from types import FrameType

from ladder.runtime.connection import BotFault
from ladder.runtime.process.child import LONGEST_REPLY, ChildProcess, Garbled
from ladder.runtime.python import wire
from ladder.runtime.python.bot_calls import describe_stack

if sys.platform == "win32":
    from ladder.runtime.process import windows

    _FIRST_SIGNAL = 0
else:
    _FIRST_SIGNAL = signal.SIGXCPU

_WAIT_CPU, _WAIT_WALL, _WAIT_TICK = 0.1, 0.5, 0.005  # seconds
_DUMPED_FRAME = re.compile(r'^  File "(.{1,500})", line (\d{1,9}) in (.{1,500})\n', re.MULTILINE)


def answer_signals(replies: int, root: str) -> None:
    """The bot's side."""

    def answer(frame: FrameType | None) -> None:
        try:
            os.write(
                replies, wire.pack_fault(wire.UNASKED, describe_stack(traceback.extract_stack(frame), root))
            )
        finally:
            os._exit(1)

    if sys.platform == "win32":
        windows.on_signal(answer)
    else:
        signal.signal(_FIRST_SIGNAL, lambda _, frame: answer(frame))
        faulthandler.register(signal.SIGURG, replies, all_threads=False)


def ask_for_stack(child: ChildProcess, root: str) -> BotFault | None:
    """Our side. The process is of no more use afterwards."""
    with suppress(EOFError, Garbled):
        child.signal(_FIRST_SIGNAL)
        for reply in _received(child):
            if wire.is_whole(reply, wire.UNASKED):
                return wire.read_fault(reply)
        if sys.platform != "win32":
            child.signal(signal.SIGURG)
            return _from_dump(max(_received(child), key=len, default=b""), root)
    return None


def _received(child: ChildProcess) -> Iterator[bytes]:
    """All that has come so far, again and again, until the bot has had its chance."""
    cpu_deadline, wall_deadline, data = child.cpu() + _WAIT_CPU, monotonic() + _WAIT_WALL, b""
    while monotonic() < wall_deadline and len(data) < LONGEST_REPLY:
        data += child.receive(_WAIT_TICK)
        yield data
        if child.cpu() > cpu_deadline:
            return


def _from_dump(dump: bytes, root: str) -> BotFault | None:
    # A bot could forge this, so the files that it names are never opened: hence the empty lines.
    frames = [
        traceback.FrameSummary(file, int(line), function, line="")
        for file, line, function in _DUMPED_FRAME.findall(dump.decode("ascii", errors="replace"))
    ]
    return describe_stack(reversed(frames), root) if frames else None
