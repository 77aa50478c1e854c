"""A list of matches with their ids."""

import shlex
from pathlib import Path

from rich.cells import cell_len

from ladder.analysis.transcripts import ListedMatch
from ladder.core import formatting
from ladder.core.escaping import printable, without_log_commands
from ladder.terminal.streams import write, write_json, write_stderr


def print_match_list(matches: list[ListedMatch], where: Path, as_json: bool) -> None:
    if as_json:
        write_json({"matches": matches})
    elif not matches:
        write_stderr("No match fits.")
    else:
        _print_table(matches)
        first = f"ladder replay {shlex.quote(str(where))} {matches[0].id}"
        write_stderr(f"{formatting.matches(len(matches))}; * came first. To see one: {first}")


def _print_table(matches: list[ListedMatch]) -> None:
    """By hand, since rich would take a minute over a nightly ladder's rows."""
    seats = range(len(matches[0].bots))
    rows = [
        ["Match", "Deal", *(["Result"] if matches[0].result else []), *(f"Seat {seat}" for seat in seats)]
    ]
    rows += [
        [match.id, str(match.deal), *filter(None, [match.result]), *(_seat(match, seat) for seat in seats)]
        for match in matches
    ]
    widths = [max(map(cell_len, set(column))) for column in zip(*rows)]
    lines = (
        "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths)) for row in rows
    )
    write(without_log_commands(f"{line.rstrip()}\n") for line in lines)


def _seat(match: ListedMatch, seat: int) -> str:
    faults = "".join(f" ({fault.kind})" for fault in match.faults if fault.seat == seat)
    return f"{printable(match.bots[seat])} {match.scores[seat]}{faults or '*' * (match.ranks[seat] == 1)}"
