"""The `ladder` command. Its modules import the rest only inside commands, so that `--help` is quick."""

import atexit
import gc
import io
import signal
import sys
from typing import Any

import click

from ladder import __version__
from ladder.cli import authors, organisers, readers


class _Ladder(click.Group):
    """Turns our errors into a message and an exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        from ladder.core.errors import LadderError, UsageError

        # Sweeping the libraries' objects, as they load and again at exit, is a tenth of a short command.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.default_int_handler)
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except LadderError as error:
            lines, status = (
                [f"Error: {line}" for line in error.args],
                2 if isinstance(error, UsageError) else 1,
            )
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            cure = "check the path, its permissions, the free disk space and `ulimit`"
            lines, status = [f"Error: {place}{error.strerror or error}; {cure}"], 1
        except MemoryError:
            lines, status = ["Error: out of memory; use fewer workers or bots, or a larger machine"], 1
        except KeyboardInterrupt:
            lines, status = [], 130
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        from ladder.output.streams import remark

        remark(*lines)
        raise SystemExit(status)


@click.group(cls=_Ladder, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ladder", message="%(prog)s %(version)s")
def main() -> None:
    """Fair, repeatable bot tournaments for board games.

    \b
    To begin:  ladder init club && cd club && ladder run configs/quick.yaml
    """


for _module in (organisers, readers, authors):
    for _command in vars(_module).values():
        if isinstance(_command, click.Command):
            main.add_command(_command)
