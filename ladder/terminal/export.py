"""Matches as JSON Lines or CSV."""

from collections.abc import Iterable, Iterator

from ladder.core.escaping import json_line
from ladder.core.records import MatchSummary
from ladder.terminal.streams import write_csv, write_data

_HEADER = ("id", "game", "deal", "deal_id", "seat", "bot", "version", "score", "rank", "fault", "fault_step")


def print_matches(matches: Iterable[MatchSummary], form: str) -> None:
    if form == "csv":
        write_csv(_HEADER, (row for match in matches for row in _seat_rows(match)))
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
