"""A bot's log and faults in the terminal."""

from collections.abc import Iterable, Iterator

from rich.text import Text

from ladder.records import LOADING, TRIAL, Note
from ladder.report.escaping import printable_lines
from ladder.report.terminal import show, verbatim
from ladder.store.logs import CUT


def quoted(output: str) -> list[Text]:
    """Behind a bar, so that nothing a bot prints can pass for a line of ours."""
    lines = printable_lines(output) if output else []
    return [Text("\n".join(f"  | {line}" for line in lines), no_wrap=True)] if lines else []


def place_of(match: str, seat: int | None, step: int | None) -> str:
    if match == LOADING:
        return "on loading"
    name = match if match.startswith(TRIAL) else f"match {match}".strip()
    return f"{name}, seat {seat}" + ("" if step is None else f", step {step}")


def _lines(notes: Iterable[Note]) -> Iterator[Text]:
    for note in notes:
        place = place_of(note.match, note.seat, note.step)
        if note.match == CUT:
            yield verbatim(note.text, "yellow")
        elif note.kind:
            yield from (verbatim(f"{place}: {note.kind}: {note.summary}", "bold red"), *quoted(note.text))
        else:
            yield from (verbatim(f"{place}: printed", "bold"), *quoted(note.text))


def print_notes(bot: str, notes: list[Note]) -> None:
    show(*_lines(notes) if notes else [f"{bot} printed nothing, and had no faults."])
