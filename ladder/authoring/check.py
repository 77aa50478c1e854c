"""Load and play a bot as a ladder would, and measure it."""

from collections.abc import Sequence
from contextlib import closing, suppress
from statistics import fmean
from time import monotonic
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ladder.authoring.evidence import score_of, worst_payoff
from ladder.config.model import Config, Rating
from ladder.core.errors import UsageError, listed
from ladder.core.logs import LOADING, LogEntry
from ladder.core.progress import ProgressListener
from ladder.core.records import FaultKind, Record
from ladder.entrants.admission import Cause, Refusal
from ladder.entrants.find import Entry
from ladder.entrants.set_up import load_bots
from ladder.games.contract import AnyGame, Row, View
from ladder.play.job_runner import JobRunner, trial_match
from ladder.play.jobs import MatchResult
from ladder.play.referee import Referee
from ladder.play.replay import replay
from ladder.runtime.connection import BotConnection, BotFault, StandIn
from ladder.runtime.process.connection import ProcessConnection
from ladder.runtime.python.profile import FunctionTime
from ladder.runtime.settings import BotSnapshot

DEFAULT_MATCHES = 40

_MAX_FAULTS = 3
_MAX_LEFT_OUT = 5
_MAX_PRINTED = 1000  # characters
_REPEATS = 4
_ENOUGH_SECONDS = 30  # a slow bot plays fewer matches, but always one in each seat
_HURRIED_SECONDS = 10

_MATCHES_TO_PROFILE = 10
_SECONDS_TO_PROFILE = 10


class FaultDetail(Struct, frozen=True):
    kind: FaultKind
    summary: str
    detail: str = ""
    file: str | None = None  # within the bot
    line: int | None = None
    match: str = LOADING
    seat: int | None = None
    step: int | None = None
    position: list[Row] = []
    legal: list[str] = []
    printed: str = ""


class CheckReport(Struct, kw_only=True):
    """The fields of `check --json`."""

    bot: str
    ok: bool = False
    game: str
    players: int
    other_games: tuple[str, ...] | None = None  # its `games`, if they leave this one out
    isolation: str
    matches: int = 0
    wins: int = 0
    result: Literal["ranks", "payoffs"] = "ranks"
    score: float | None = None  # its mean payoff, or the share of random players that it outranked
    slowest_move: float = 0.0
    move_limit: float
    peak_memory: int | None = None
    memory_limit: int
    repeatable: bool | None = None
    printed: str = ""  # the start of what it printed in its first match
    faults: list[FaultDetail] = []
    warnings: list[str] = []
    load_time: float | None = None  # CPU seconds
    load_limit: float
    profile: Sequence[FunctionTime] | None = None  # where it was asked for, and the bot is in Python


def check_bot(
    entry: Entry,
    config: Config,
    matches: int,
    progress: ProgressListener,
    with_profile: bool = False,
    is_hurried: bool = False,
) -> CheckReport:
    """Its rivals play as `coin` does. The deals are not the ladder's, so no secret is needed.

    If it `is_hurried`, a slow bot plays even fewer matches, and none of them again.
    """
    with load_bots([entry], config, progress, raise_for_named=False) as bots:
        runtime, entrants, job_runner = bots.runtime, bots.entrants, bots.executor.job_runner
        limits = replace(runtime.limits, **entry.limits)
        report = CheckReport(
            bot=entry.name,
            game=runtime.game,
            players=runtime.players,
            result="payoffs" if config.settings.rating.is_by_payoff else "ranks",
            isolation=runtime.isolation,
            move_limit=limits.move,
            memory_limit=limits.memory,
            load_limit=limits.load,
        )
        if entry.unpacked and entry.unpacked.left_out:
            names = listed(entry.unpacked.left_out, _MAX_LEFT_OUT, separator="\n")
            report.warnings.append(f"these are outside the bot's folder, and so no part of it:\n{names}")
        if entrants.refused:
            _report_refusal(entrants.refused[0], entrants.log_entries, report)
            return report
        bot = entrants.admitted[entry.name]
        with progress.step("matches"):
            deadline = monotonic() + (_HURRIED_SECONDS if is_hurried else _ENOUGH_SECONDS)
            records = _play(job_runner, bot, matches, deadline, report, progress)
        report.score = _mean_score(records, config.settings.rating)
        if not (report.faults or (is_hurried and monotonic() > deadline)):
            report.repeatable = _plays_the_same_again(job_runner, bot, records[-_REPEATS:], progress)
        if with_profile and bot.is_python:
            report.profile = _profile_bot(job_runner, bot, matches, progress)
    report.ok = not report.faults
    return report


def _report_refusal(refusal: Refusal, log_entries: list[LogEntry], report: CheckReport) -> None:
    match refusal.cause:
        case Cause.FILES | Cause.DISQUALIFIED:
            report.faults = [FaultDetail(FaultKind.LOAD, refusal.reason)]
        case Cause.OTHER_GAME:
            report.other_games = refusal.games
        case Cause.PARAMS if refusal.entry.params:  # the mistake is in what was typed, not in the bot
            raise UsageError(f"{refusal.entry.name}: {refusal.reason}")
        case Cause.PARAMS:
            assert refusal.snapshot
            main = refusal.snapshot.main
            report.faults = [FaultDetail(FaultKind.LOAD, f"{main}: {refusal.reason}", file=main)]
        case Cause.FAULT:
            report.faults = _fault_details(log_entries)


def _play(
    job_runner: JobRunner,
    bot: BotSnapshot,
    matches: int,
    deadline: float,
    report: CheckReport,
    progress: ProgressListener,
) -> list[Record]:
    records: list[Record] = []
    while len(records) < matches and len(report.faults) < _MAX_FAULTS:
        seat = len(records) % job_runner.game.players
        if records and seat == 0 and monotonic() > deadline:
            break
        progress.update(len(records), matches)
        result = job_runner.trial(bot, number=len(records) + 1)
        if not records:
            printed = _printed(result.log_entries)
            report.printed = printed[:_MAX_PRINTED] + (" [...]" if printed[_MAX_PRINTED:] else "")
        records.append(result.record)
        _report_faults(result, job_runner.game, report)
        report.slowest_move = max(report.slowest_move, result.move_times[seat].longest)
        _measure(job_runner.pool.connection(bot, seat), report)
        ranks = result.record.ranks
        report.wins += ranks[seat] == 1 and ranks.count(1) == 1
    report.matches = len(records)
    return records


def _mean_score(records: list[Record], rating: Rating) -> float:
    worst = worst_payoff(records, rating)
    return fmean(score_of(one, one.bots[at % len(one.bots)], worst) for at, one in enumerate(records))


def _plays_the_same_again(
    job_runner: JobRunner, bot: BotSnapshot, records: list[Record], progress: ProgressListener
) -> bool:
    """Backwards and in new processes, which also shows state that is kept from match to match."""
    job_runner.pool.dismiss(bot.version)
    with progress.step("matches played again"):
        for done, record in enumerate(reversed(records)):
            progress.update(done, len(records))
            if job_runner.trial(bot, record.deal).record != record:
                return False
    return True


def _measure(connection: BotConnection, report: CheckReport) -> None:
    assert isinstance(connection, ProcessConnection)
    report.load_time = max(report.load_time or 0, connection.load_time)
    if (peak := connection.peak_memory()) is not None:
        report.peak_memory = max(report.peak_memory or 0, peak)


def _report_faults(result: MatchResult, game: AnyGame, report: CheckReport) -> None:
    for fault in _fault_details(result.log_entries):
        if any(forfeit.step == fault.step for forfeit in result.record.faults):
            report.faults.append(_with_position(fault, game, result.record))
            continue
        warning = f"{fault.summary}\n{fault.detail}".strip()  # it came after a match, and forfeits nothing
        if warning not in report.warnings:
            report.warnings.append(warning)


def _printed(log_entries: list[LogEntry]) -> str:
    return "".join(entry.text for entry in log_entries if not entry.kind)


def _fault_details(log_entries: list[LogEntry]) -> list[FaultDetail]:
    return [
        FaultDetail(
            kind=entry.kind,
            summary=entry.summary,
            detail=entry.text,
            file=entry.file,
            line=entry.line,
            match=entry.match,
            seat=entry.seat,
            step=entry.step,
            printed=_printed(log_entries)[-_MAX_PRINTED:],
        )
        for entry in log_entries
        if entry.kind
    ]


def _with_position(fault: FaultDetail, game: AnyGame, record: Record) -> FaultDetail:
    for step, (state, _) in enumerate(replay(game, record)):
        if step == fault.step and fault.seat is not None:
            view = state.view(fault.seat)
            return replace(fault, position=list(game.describe(view, None)), legal=list(view.legal))
    return fault


class _Enough(Exception):
    pass


class _Timekeeper(StandIn):
    """A rival that breaks off the match, since one match of a slow bot can take minutes."""

    def __init__(self, deadline: float) -> None:
        super().__init__()
        self._deadline = deadline

    def act(self, view: View) -> int:
        if monotonic() > self._deadline:
            raise _Enough
        return super().act(view)


def _profile_bot(
    job_runner: JobRunner, bot: BotSnapshot, matches: int, progress: ProgressListener
) -> Sequence[FunctionTime]:
    """Its slowest functions, up to its first fault."""
    matches = min(matches, _MATCHES_TO_PROFILE)
    with closing(job_runner.pool.profiled(bot)) as profiled, progress.step("matches profiled"):
        with suppress(_Enough, BotFault):
            profiled.load()
            deadline = monotonic() + _SECONDS_TO_PROFILE
            for done in range(matches):
                progress.update(done, matches)
                match, seating = trial_match(bot, done + 1, job_runner.game.players)
                connections: list[BotConnection] = [
                    profiled if each else _Timekeeper(deadline) for each in seating
                ]
                if Referee(job_runner.game, match, connections).play().record.faults:
                    break
        return profiled.slowest_functions
