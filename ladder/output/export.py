"""Matches as JSON Lines or CSV."""

from collections.abc import Iterable, Iterator

from ladder.analysis.transcripts import Transcript
from ladder.output.escaping import json_line
from ladder.output.streams import write_csv, write_data

_HEADER = ("id", "game", "deal", "deal_id", "seat", "bot", "version", "score", "rank", "fault", "fault_step")


def print_matches(matches: Iterable[Transcript], form: str) -> None:
    if form == "csv":
        write_csv(_HEADER, (row for match in matches for row in _seat_rows(match)))
    else:
        write_data(map(json_line, matches))


def _seat_rows(match: Transcript) -> Iterator[tuple[object, ...]]:
    faults = {fault.seat: (fault.kind, fault.step) for fault in match.faults}
    for seat, result in enumerate(zip(match.bots, match.versions, match.scores, match.ranks)):
        yield match.id, match.game, match.deal, match.deal_id, seat, *result, *faults.get(seat, ("", ""))
