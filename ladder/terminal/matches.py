"""Matches: as a list with their ids, or whole as JSON Lines or CSV."""

import shlex
from collections.abc import Iterable, Iterator

from rich.cells import cell_len

from ladder.analysis.transcripts import ListedMatch
from ladder.core import formatting
from ladder.core.escaping import json_line, printable, without_log_commands
from ladder.core.records import MatchSummary
from ladder.terminal.streams import write, write_csv, write_data, write_json, write_stderr

_HEADER = ("id", "game", "deal", "deal_id", "seat", "bot", "version", "score", "rank", "fault", "fault_step")


def print_match_list(matches: list[ListedMatch], replay: list[str], as_json: bool) -> None:
    """`replay` is the command that shows a match, up to its id."""
    if as_json:
        write_json({"matches": matches})
    elif not matches:
        write_stderr("No match fits.")
    else:
        _print_table(matches)
        first = shlex.join([*replay, matches[0].id])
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
    score = formatting.plain_number(match.scores[seat])
    return f"{printable(match.bots[seat])} {score}{faults or '*' * (match.ranks[seat] == 1)}"


def print_matches(matches: Iterable[MatchSummary], form: str, is_by_payoff: bool) -> None:
    if form == "csv":
        rows = ((*row, *["payoffs"] * is_by_payoff) for match in matches for row in _seat_rows(match))
        write_csv((*_HEADER, *["result"] * is_by_payoff), rows)
    else:
        write_data(map(json_line, matches))


def _seat_rows(match: MatchSummary) -> Iterator[tuple[object, ...]]:
    faults = {fault.seat: fault for fault in match.faults}
    for seat, bot in enumerate(match.bots):
        fault = faults.get(seat)
        yield (
            match.id,
            match.game,
            match.deal,
            match.deal_id,
            seat,
            bot,
            match.versions[seat],
            match.scores[seat],
            match.ranks[seat],
            fault.kind if fault else None,
            fault.step if fault else None,
        )
