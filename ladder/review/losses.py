"""What a judge's values show: each move's loss, a bot's mean loss, and the expected score along a match."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import fsum, sqrt
from typing import NamedTuple

from msgspec import Struct

from ladder.analysis.match_filter import MatchFilter, seat_names
from ladder.core.errors import UsageError
from ladder.core.records import Record, share_outranked
from ladder.rating.sprt import UNSEEN_DEALS
from ladder.store.schema import MatchConditions
from ladder.store.store import Store

BLUNDER = 0.05  # the least loss that a replay marks, or a hint remarks on

_FEWEST_DEALS = 10  # for a margin; fewer say too little of the spread


class JudgedMove(Struct, frozen=True, array_like=True, gc=False):
    step: int  # the number of moves made before it
    seat: int
    played: str
    best: str  # the one played, if none is better
    value: float  # the seat's expected score after the best move
    loss: float  # how much less it is after the one played


def judged(step: int, seat: int, legal: tuple[str, ...], values: list[float], played: str) -> JudgedMove:
    value = max(values)
    loss = round(value - values[legal.index(played)], 9)
    best = legal[values.index(value)] if loss else played
    return JudgedMove(step, seat, str(played), str(best), value, loss)


class Blunder(Struct, frozen=True):
    match: str
    step: int
    seat: int
    played: str
    best: str
    loss: float
    value: float  # of the best move


class Review(Struct, frozen=True):
    """The fields of `review --json`."""

    bot: str
    judge: str
    matches: int
    moves: int
    mean_loss: float
    margin: float | None  # of the mean's 95% interval, either way
    blunders: list[Blunder]  # every move that lost anything, the costliest first


def matches_to_review(
    store: Store, bot: str, match: str | None
) -> tuple[list[tuple[Record, list[int]]], MatchConditions]:
    """Each with the bot's seats. A match that is asked for by its id need not count."""
    manifest = store.manifest()
    if match is None:
        names, conditions = seat_names(manifest, bot), manifest.conditions
        records = list(filter(MatchFilter(manifest, bot).takes, store.records()))
        if not records:
            raise UsageError(f"{bot} has played no match that counts; see `ladder standings`")
    else:
        record, conditions = store.find(match)
        names, records = [bot] if bot in record.bots else seat_names(manifest, bot), [record]
        if set(names).isdisjoint(record.bots):
            raise UsageError(f"{bot} did not play match {record.id}; name one of {', '.join(record.bots)}")
    seated = [(one, [seat for seat, name in enumerate(one.bots) if name in names]) for one in records]
    return seated, conditions


def sum_up(bot: str, judge: str, records: Sequence[Record], moves: Mapping[str, list[JudgedMove]]) -> Review:
    by_deal = defaultdict[str, list[float]](list)
    blunders = []
    for record in records:
        for move in moves[record.id]:
            by_deal[record.deal_id].append(move.loss)
            if move.loss:
                blunders.append(
                    Blunder(record.id, move.step, move.seat, move.played, move.best, move.loss, move.value)
                )
    count = sum(map(len, by_deal.values()))
    mean = fsum(one.loss for one in blunders) / max(1, count)
    blunders.sort(key=lambda one: (-one.loss, one.match, one.step))
    return Review(bot, judge, len(records), count, mean, _margin(list(by_deal.values()), mean), blunders)


def _margin(by_deal: list[list[float]], mean: float) -> float | None:
    """One deal's moves are not independent, so the error is taken from how whole deals differ."""
    deals = len(by_deal)
    if deals < _FEWEST_DEALS:
        return None
    from scipy.special import stdtrit  # noqa: PLC0415 (slow to load, and hints do without it)

    squares = fsum((fsum(losses) - mean * len(losses)) ** 2 for losses in by_deal)
    squares += UNSEEN_DEALS  # each with a move that lost all, which may be too rare to have come yet
    return float(stdtrit(deals - 1, 0.975)) * sqrt(squares * deals / (deals - 1)) / sum(map(len, by_deal))


class ScoreLines(NamedTuple):
    judge: str
    lines: list[list[tuple[int, float]]]  # by seat: steps, each with its expected score there
    blunders: list[JudgedMove]


class NoReview(NamedTuple):
    """Why a replay has no review, though there is a judge. It is published, so it quotes no bot."""

    reason: str  # to follow "because"


Reviewed = ScoreLines | NoReview


def score_lines(judge: str, record: Record, moves: Sequence[JudgedMove]) -> ScoreLines:
    """A seat's line has a point before each of its moves, one after it, and its real score at the end.

    A forfeit settles that score at once, whatever the stand-in goes on to do.
    """
    lines: list[dict[int, float]] = [{} for _ in record.bots]
    for move in moves:
        lines[move.seat] |= {move.step: move.value, move.step + 1: move.value - move.loss}
    forfeits = {fault.seat: fault.step or 0 for fault in record.faults}
    for seat, line in enumerate(lines):
        line[forfeits.get(seat, record.length)] = line[record.length] = share_outranked(record.ranks, seat)
    points = [[(step, round(score, 3)) for step, score in line.items()] for line in lines]
    return ScoreLines(judge, points, [move for move in moves if move.loss >= BLUNDER])
