"""The `ladder` command. A subcommand's module is imported only when it is used, so `--help` is quick."""

import atexit
import gc
import io
import signal
import sys
from keyword import iskeyword
from pkgutil import resolve_name
from typing import Any

import click

from ladder import __version__
from ladder.core.errors import LadderError, UsageError, labelled_lines, nearest
from ladder.core.signals import STOP_SIGNALS

# By its reader, each command with its module in this folder and its summary.
_COMMANDS = {
    "For organisers": {
        "init": ("start", "Make a working ladder, with starter bots and configs."),
        "run": ("running", "Play the matches that are missing, and print the standings."),
        "host": ("pages", "Take uploads in a browser, and play whatever is new."),
        "entries": ("entries", "Invite entrants, and look after their submissions."),
        "backup": ("entries", "Write one zip file from which the ladder can go on."),
        "merge": ("running", "Join the results of a run that was split with --shard."),
        "prune": ("running", "Delete the stored matches that no longer count."),
        "github": ("github", "Play and publish on GitHub, and upgrade its workflows."),
        "doctor": ("running", "Test this machine's sandbox, and each language's tools."),
    },
    "For a course": {
        "kit": ("course", "Write a zip file with everything that a student needs."),
        "import": ("entries", "Turn a download of submissions into entries."),
        "feedback": ("course", "Write a private page of feedback for each student."),
        "similar": ("course", "List the pairs of bots that look copied."),
        "grade": ("course", "Print the marks, or fill them into a platform's sheet."),
    },
    "For bot authors": {
        "games": ("start", "List the games with their options, or test one."),
        "play": ("moves", "Play against bots in the terminal."),
        "new": ("start", "Write a working bot, or a game, to start from."),
        "check": ("bots", "Test a bot under the limits of a real ladder."),
        "compare": ("strength", "Test whether one bot is stronger than another."),
        "tune": ("strength", "Search for a bot's best parameters."),
        "review": ("moves", "List a bot's worst moves, as a stronger bot judges them."),
        "submit": ("bots", "Check a bot, and enter it in a ladder."),
    },
    "For anyone with results": {
        "standings": ("results", "Print the standings from the stored matches."),
        "combine": ("ratings", "Print one overall table for several ladders."),
        "report": ("pages", "Write the HTML report, with a replay viewer."),
        "serve": ("pages", "Show a live report in a browser, where you can play the bots."),
        "matches": ("results", "List matches with their ids, by bot, opponent or result."),
        "replay": ("moves", "Step through a stored match, or run a bot on it."),
        "logs": ("results", "Show what a bot printed, and its faults with tracebacks."),
        "export": ("results", "Print the counted matches as JSON Lines or CSV."),
        "verify": ("running", "Check that the stored matches are legal and unchanged."),
        "rate": ("ratings", "Rate the results in a JSON Lines or CSV file."),
    },
}
_BY_NAME = {name: about for group in _COMMANDS.values() for name, about in group.items()}


class _Ladder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_BY_NAME)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _BY_NAME:
            return None
        name = f"{cmd_name}_" if iskeyword(cmd_name) else cmd_name
        module, summary = _BY_NAME[cmd_name]
        command: click.Command = resolve_name(f"ladder.cli.{module}:{name}")
        command.help = summary
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        if name not in _BY_NAME and not ctx.resilient_parsing and (meant := nearest(name, _BY_NAME)):
            ctx.fail(f"No such command {name!r}. Did you mean {meant!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _BY_NAME))
        for heading, commands in _COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summary) for name, (_, summary) in commands.items()])

    def invoke(self, ctx: click.Context) -> Any:
        """Turns our errors into a message and an exit status."""
        _prepare_process()
        try:
            return super().invoke(ctx)
        except LadderError as error:
            messages = list(error.args)
            status = 2 if isinstance(error, UsageError) else 1
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            cure = "check the path, its permissions, the free disk space and `ulimit`"
            messages, status = [f"{place}{error.strerror or error}; {cure}"], 1
        except MemoryError:
            messages, status = ["out of memory; use fewer workers or bots, or a larger machine"], 1
        except KeyboardInterrupt:
            messages, status = [], 130
        except Exception as error:
            from ladder.games.own_game import fault_of_own_game  # noqa: PLC0415 (`--help` does without it)

            if not (fault := fault_of_own_game(error)):
                raise
            messages, status = list(fault.args), 1
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        from ladder.terminal.streams import write_stderr  # noqa: PLC0415 (`--help` does without it)

        write_stderr(*labelled_lines("Error", messages))
        raise SystemExit(status)


def _prepare_process() -> None:
    # Sweeping the libraries' objects, as they load and again at exit, is a tenth of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for number in STOP_SIGNALS:
        is_under_nohup = number.name == "SIGHUP" and signal.getsignal(number) is signal.SIG_IGN
        if not is_under_nohup:
            signal.signal(number, signal.default_int_handler)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


@click.group(cls=_Ladder, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ladder", message="%(prog)s %(version)s")
def main() -> None:
    """Fair, repeatable bot tournaments for board games.

    \b
    To begin:  ladder init club && cd club && ladder run configs/quick.yaml
    """
