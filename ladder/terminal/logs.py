"""A bot's log and faults in the terminal."""

from rich.text import Text

from ladder.core import formatting
from ladder.core.escaping import quoted_lines
from ladder.core.formatting import log_heading
from ladder.core.logs import CUT, LogEntry, MoveTimes
from ladder.terminal.layout import show, verbatim


def quoted(output: str) -> list[Text]:
    return [Text("\n".join(quoted_lines(output)), no_wrap=True)] if output else []


def print_logs(bot: str, entries: list[LogEntry]) -> None:
    if not entries:
        show(f"{bot} printed nothing, and had no faults.")
        return
    lines: list[Text] = []
    for entry in entries:
        place = log_heading(entry.match, entry.seat, entry.step)
        if entry.match == CUT:
            lines.append(verbatim(entry.text, "yellow"))
        elif entry.kind:
            lines += [verbatim(f"{place}: {entry.kind}: {entry.summary}", "bold red"), *quoted(entry.text)]
        else:
            lines += [verbatim(f"{place}: printed", "bold"), *quoted(entry.text)]
    show(*lines)


def print_move_times(bot: str, times: MoveTimes) -> None:
    if times.moves:
        mean, longest = formatting.duration(times.mean), formatting.duration(times.longest)
        show(verbatim(f"{bot} made {formatting.count(times.moves, 'move')}: mean {mean}, longest {longest}."))
    if times.idle:
        show(
            verbatim(
                f"Beside its CPU time, {bot} slept or waited for {formatting.duration(times.idle)} in all."
            )
        )
