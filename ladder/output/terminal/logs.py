"""A bot's log and faults in the terminal."""

from collections.abc import Iterable, Iterator

from rich.text import Text

from ladder.core.logs import CUT, LOADING, TRIAL, LogEntry
from ladder.output.escaping import printable_lines
from ladder.output.terminal.layout import show, verbatim


def quoted(output: str) -> list[Text]:
    """Behind a bar, so that nothing a bot prints can pass for a line of ours."""
    lines = printable_lines(output) if output else []
    return [Text("\n".join(f"  | {line}" for line in lines), no_wrap=True)] if lines else []


def log_heading(match: str, seat: int | None, step: int | None) -> str:
    if match == LOADING:
        return "on loading"
    name = match if match.startswith(TRIAL) else f"match {match}".strip()
    return f"{name}, seat {seat}" + ("" if step is None else f", step {step}")


def _lines(log_entries: Iterable[LogEntry]) -> Iterator[Text]:
    for log_entry in log_entries:
        place = log_heading(log_entry.match, log_entry.seat, log_entry.step)
        if log_entry.match == CUT:
            yield verbatim(log_entry.text, "yellow")
        elif log_entry.kind:
            yield from (
                verbatim(f"{place}: {log_entry.kind}: {log_entry.summary}", "bold red"),
                *quoted(log_entry.text),
            )
        else:
            yield from (verbatim(f"{place}: printed", "bold"), *quoted(log_entry.text))


def print_logs(bot: str, log_entries: list[LogEntry]) -> None:
    show(*_lines(log_entries) if log_entries else [f"{bot} printed nothing, and had no faults."])
