"""Standings as data. These are the fields of `--json`, so none may be renamed or removed."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from ladder.core.limits import Isolation


class BotRow(Struct, frozen=True):
    rank: int
    bot: str
    mu: float
    sigma: float
    score: float
    rank_low: int
    rank_high: int
    matches: int
    wins: int
    draws: int
    losses: int
    forfeits: int


class Mean(Struct, frozen=True):
    """With its 95% interval."""

    mean: float
    low: float
    high: float


class Tally(Struct, frozen=True, omit_defaults=True):
    """How some seats fared."""

    matches: int
    wins: int
    draws: int
    share: float  # of first places, a shared one split evenly
    low: float
    high: float
    payoff: Mean | None = None  # where payoffs are rated


class SeatRow(Struct, frozen=True, omit_defaults=True):
    """A seat's number, and then its tally."""

    seat: int
    matches: int
    wins: int
    draws: int
    share: float
    low: float
    high: float
    payoff: Mean | None = None


class FactRow(Tally, frozen=True, kw_only=True):
    """The tally of the seats that had one value of a fact."""

    value: str
    weight: float  # its share of all the seats, as the tally weighs them


class Exclusion(Struct, frozen=True):
    bot: str
    kind: str
    reason: str


class Movement(Struct, frozen=True):
    """Since an earlier finished run. A bot that was not in that run is new."""

    status: Literal["new", "changed", "same"]
    places: int  # gained


class PastRun(Struct, frozen=True):
    number: int  # from 1, among the finished runs that changed anything
    time: str  # when it finished, in ISO 8601


class RoundTable(Struct, frozen=True, omit_defaults=True):
    """One table of one round. Its lists are in the order of `bots`."""

    bots: tuple[str, ...]
    points: tuple[float, ...]  # so far: its payoffs, or 1 for each rival outranked and a half for a tie

    # In a knockout
    seeds: tuple[int, ...] | None = None
    play_off: tuple[float, ...] | None = None  # the points of the further deals, if it had any
    through: tuple[str, ...] | None = None  # the best first; empty until that is decided


Rounds = tuple[tuple[RoundTable, ...], ...]


class Stopped(Struct, frozen=True):
    """Why a run with `stop: sure` ended."""

    about: str  # "ranks" or "marks"
    ceiling: int  # the most matches that it could have had
    unsure: tuple[str, ...]  # the bots that reached their ceiling first; empty if all is sure
    has_open_ranks: bool = False  # which no number of matches could settle


class Standings(Struct, frozen=True, kw_only=True):
    """The result of a tournament, with the same fields as `ladder run --json` prints.

    `standings` has one row for each bot, the best first. docs/reference/output.md describes every field.
    """

    name: str = ""
    game: str | None = None  # this and isolation are None for records from elsewhere
    isolation: Isolation | None = None
    method: str
    complete: bool = True
    matches: int
    played: int = 0
    decisions: int = 0
    standings: tuple[BotRow, ...]
    excluded: tuple[Exclusion, ...] = ()
    planned: int
    format: str | None = None
    seats: tuple[SeatRow, ...]
    forfeits: dict[str, dict[str, int]]  # by bot, then by kind
    movement: dict[str, Movement] = {}
    warnings: tuple[str, ...]
    compared_with: PastRun | None = None  # what `movement` is since
    run: PastRun | None = None  # where these are an earlier run's
    rounds: Rounds = ()
    stops_early: bool = False  # it has `stop: sure`
    stopped: Stopped | None = None


def is_open_ended(standings: Standings) -> bool:
    """`planned` is then only a ceiling."""
    return standings.stops_early and not standings.stopped


def has_uneven_tables(standings: Standings) -> bool:
    """Some bots have then met far more often than others, so their wins cannot be compared."""
    if stopped := standings.stopped:
        return standings.matches < stopped.ceiling
    return standings.stops_early


def shows_wins(standings: Standings) -> bool:
    """A page leaves out counts of wins where they would mislead."""
    return standings.method != "payoff" and not has_uneven_tables(standings)


def has_bracket(standings: Standings) -> bool:
    """Its ranks are then placings."""
    return bool(standings.rounds) and standings.rounds[0][0].through is not None


def fair_result(rows: Sequence[SeatRow | FactRow]) -> float:
    """What each row would get if none had an edge: a mean payoff, or a share of the first places."""
    weights = [row.weight if isinstance(row, FactRow) else row.matches for row in rows]
    total = sum((row.payoff.mean if row.payoff else row.share) * weight for row, weight in zip(rows, weights))
    return total / (sum(weights) or 1)


def rating_margin(row: BotRow) -> float:
    """The true skill is usually within this much of `mu`."""
    return 2 * row.sigma


def rating_interval(row: BotRow) -> tuple[float, float]:
    return row.mu - rating_margin(row), row.mu + rating_margin(row)
