"""One pass over the matches, for their lengths and for the few that are worth watching."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ladder.core.records import Record

MAX_REPLAYS = 400
MAX_STEPS = 80_000  # in all replays together, which bounds the site's size and the time to build it

FORFEIT, UPSET_WIN, NARROW_LOSS, UPSET_LOSS, WIN, DRAW = KINDS = (
    "Forfeit",
    "Biggest upset won",
    "Narrowest loss",
    "Biggest upset lost",
    "Widest win",
    "Draw",
)


class Pick(NamedTuple):
    merit: float
    record: Record


@dataclass
class Highlights:
    lengths: Counter[int] = field(default_factory=Counter)
    draws: int = 0
    picks: dict[str, dict[str, Pick]] = field(default_factory=lambda: defaultdict(dict))  # by bot and kind

    def telling(self, bot: str) -> list[tuple[str, Record]]:
        return [(kind, self.picks[bot][kind].record) for kind in KINDS if kind in self.picks[bot]]

    def replays(self, bots: Iterable[str]) -> dict[str, Record]:
        """Every bot's most telling match, then every bot's second, for as long as there is room."""
        queues = [self.telling(bot) for bot in bots]
        chosen: dict[str, Record] = {}
        room = MAX_STEPS
        for place in range(len(KINDS)):
            for _, record in (queue[place] for queue in queues if place < len(queue)):
                if record.id not in chosen and len(chosen) < MAX_REPLAYS and record.length <= room:
                    chosen[record.id] = record
                    room -= record.length
        return chosen


def survey(records: Iterable[Record], skills: Mapping[str, float]) -> Highlights:
    found = Highlights()
    for record in records:
        found.lengths[record.length] += 1
        found.draws += record.ranks.count(1) > 1 and len(record.faults) < len(record.bots)
        for seat, kind, merit in _merits(record, [skills.get(bot, 0) for bot in record.bots]):
            picks = found.picks[record.bots[seat]]
            if kind not in picks or merit > picks[kind].merit:
                picks[kind] = Pick(merit, record)
    return found


def _merits(record: Record, skills: list[float]) -> Iterator[tuple[int, str, float]]:
    if record.faults:
        yield from ((fault.seat, FORFEIT, 0) for fault in record.faults)
        return
    ranks, scores = record.ranks, record.scores
    winner = ranks.index(1)
    for seat, rank in enumerate(ranks):
        if rank == 1:
            yield seat, WIN if ranks.count(1) == 1 else DRAW, scores[seat] - min(scores)
            continue
        yield seat, NARROW_LOSS, scores[seat] - scores[winner]
        if (gap := skills[seat] - skills[winner]) > 0 and ranks.count(1) == 1:
            yield from ((winner, UPSET_WIN, gap), (seat, UPSET_LOSS, gap))
