"""The few matches of each bot that are worth watching."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from ladder.core.records import Record


class Kind(StrEnum):
    """The most telling first."""

    FORFEIT = "Forfeit"
    UPSET_WIN = "Biggest upset won"
    NARROW_LOSS = "Narrowest loss"
    UPSET_LOSS = "Biggest upset lost"
    WIN = "Widest win"
    DRAW = "Draw"


class Highlight(NamedTuple):
    bot: str
    kind: Kind
    merit: float  # of two of one kind, the higher is the better to watch
    record: Record


def find_highlights(records: Iterable[Record], skills: Mapping[str, float]) -> dict[str, list[Highlight]]:
    """By bot: its best of each kind, the most telling first."""
    best: dict[str, dict[Kind, Highlight]] = defaultdict(dict)
    for record in records:
        for candidate in _candidates(record, skills):
            own = best[candidate.bot]
            if candidate.kind not in own or candidate.merit > own[candidate.kind].merit:
                own[candidate.kind] = candidate
    return {bot: [own[kind] for kind in Kind if kind in own] for bot, own in best.items()}


def _candidates(record: Record, skills: Mapping[str, float]) -> Iterator[Highlight]:
    bots, ranks, scores = record.bots, record.ranks, record.scores
    if record.faults:
        for fault in record.faults:
            yield Highlight(bots[fault.seat], Kind.FORFEIT, 0, record)
        return
    winner = ranks.index(1)
    is_draw = ranks.count(1) > 1
    for seat, bot in enumerate(bots):
        if ranks[seat] == 1:
            yield Highlight(bot, Kind.DRAW if is_draw else Kind.WIN, scores[seat] - min(scores), record)
            continue
        yield Highlight(bot, Kind.NARROW_LOSS, scores[seat] - scores[winner], record)
        surprise = skills.get(bot, 0) - skills.get(bots[winner], 0)
        if surprise > 0 and not is_draw:
            yield Highlight(bots[winner], Kind.UPSET_WIN, surprise, record)
            yield Highlight(bot, Kind.UPSET_LOSS, surprise, record)
