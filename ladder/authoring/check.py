"""Load and play a bot as a ladder would, and measure it."""

import re
import tempfile
from contextlib import closing
from pathlib import Path
from time import monotonic

from msgspec import Struct
from msgspec.structs import replace

from ladder.authoring.settings import for_author
from ladder.config.model import Config, Entry
from ladder.core.errors import UsageError
from ladder.core.logs import LOADING, LogEntry
from ladder.core.progress import ProgressListener
from ladder.core.records import FaultKind, Record
from ladder.entrants.admission import refuse_untrusted
from ladder.entrants.snapshot import take_snapshot
from ladder.games.contract import AnyGame, Row
from ladder.play.job_runner import JobRunner
from ladder.play.jobs import MatchResult
from ladder.play.replay import replay
from ladder.runtime.bot_files import UnusableFiles
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.isolation import choose_runtime
from ladder.runtime.process.connection import ProcessConnection

_MAX_FAULTS = 3
_MAX_PRINTED = 1000  # characters
_REPEATS = 4
_ENOUGH_SECONDS = 30  # a slow bot plays fewer matches, but always one in each seat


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
    score: float | None = None  # the share of random players that it outranked, a tie counting half
    slowest_move: float = 0.0
    move_limit: float
    peak_memory: int | None = None
    memory_limit: int
    repeatable: bool | None = None
    printed: str = ""  # the start of what it printed in its first match
    faults: list[FaultDetail] = []
    warnings: list[str] = []


def check(entry: Entry, config: Config, matches: int, progress: ProgressListener) -> CheckReport:
    """Its rivals play as `coin` does. The deals are not the ladder's, so no secret is needed."""
    runtime = choose_runtime(for_author(config), progress)
    refuse_untrusted([entry], runtime)
    limits = runtime.limits
    isolation = "process" if entry.command else runtime.isolation
    found = CheckReport(
        bot=entry.name,
        game=runtime.game,
        players=runtime.players,
        isolation=isolation,
        move_limit=limits.move,
        memory_limit=limits.memory,
    )
    with tempfile.TemporaryDirectory(prefix="ladder-") as work, closing(JobRunner(runtime)) as job_runner:
        try:
            if entry.refusal:
                raise UnusableFiles(entry.refusal)
            snapshot = take_snapshot(entry, config.folder, Path(work))
        except UnusableFiles as unfit:
            found.faults.append(FaultDetail(FaultKind.LOAD, str(unfit)))
            return found
        verdict = job_runner.audition(snapshot, trials=0)
        if not verdict.info.plays(runtime.game):
            found.other_games = verdict.info.games
            return found
        if (problem := verdict.info.params_problem) and entry.params:
            raise UsageError(f"{entry.name}: {problem}")
        if problem or verdict.failure:
            unfit_params = [FaultDetail(FaultKind.LOAD, f"{snapshot.main}: {problem}")] if problem else []
            found.faults += unfit_params or _mishaps(verdict.log_entries, job_runner.game, None)
            return found
        try:
            _play(job_runner, snapshot, matches, found, progress)
        finally:
            progress.finish()
    found.ok = not found.faults
    return found


def _play(
    job_runner: JobRunner, snapshot: BotSnapshot, matches: int, found: CheckReport, progress: ProgressListener
) -> None:
    players, began, outranked = job_runner.game.players, monotonic(), 0.0
    records: list[Record] = []
    while len(records) < matches and len(found.faults) < _MAX_FAULTS:
        seat = len(records) % players
        if records and not seat and monotonic() - began > _ENOUGH_SECONDS:
            break
        played = job_runner.trial(snapshot, len(records) + 1)
        records.append(record := played.record)
        _note_faults(played, job_runner.game, found)
        if len(records) == 1:
            found.printed = "".join(log_entry.text for log_entry in played.log_entries if not log_entry.kind)[
                :_MAX_PRINTED
            ]
        _measure(job_runner, snapshot, seat, found)
        own, rivals = record.ranks[seat], record.ranks[:seat] + record.ranks[seat + 1 :]
        outranked += sum((own < rival) + (own == rival) / 2 for rival in rivals) / len(rivals)
        found.wins += own < min(rivals)
        progress.show(len(records), matches)
    found.matches, found.score = len(records), outranked / len(records)
    if not found.faults:
        # Later matches first, in new processes: that also shows state kept from match to match.
        job_runner.pool.close()
        again = list(enumerate(records, 1))[: -_REPEATS - 1 : -1]
        found.repeatable = all(
            job_runner.trial(snapshot, number).record == record for number, record in again
        )


def _measure(job_runner: JobRunner, snapshot: BotSnapshot, number: int, found: CheckReport) -> None:
    seat = job_runner.pool.seat(snapshot, number)
    assert isinstance(seat, ProcessConnection)
    found.slowest_move = max(found.slowest_move, seat.slowest)
    found.peak_memory = max(found.peak_memory or 0, seat.peak_memory() or 0) or None


def _note_faults(played: MatchResult, game: AnyGame, found: CheckReport) -> None:
    details = _mishaps(played.log_entries, game, played.record)
    if played.record.faults:
        found.faults += details
    else:
        warnings = (f"{one.summary}\n{one.detail}".strip() for one in details)
        found.warnings += [warning for warning in warnings if warning not in found.warnings]


def _mishaps(log_entries: list[LogEntry], game: AnyGame, record: Record | None) -> list[FaultDetail]:
    printed = "".join(log_entry.text for log_entry in log_entries if not log_entry.kind)[-_MAX_PRINTED:]
    details = []
    for log_entry in log_entries:
        if log_entry.kind:
            source = re.match(r"(?i)(.+?\.py), line (\d{1,9}): ", log_entry.summary)
            file, line = (source[1], int(source[2])) if source else (None, None)
            place = file, line, log_entry.match, log_entry.seat, log_entry.step
            detail = FaultDetail(log_entry.kind, log_entry.summary, log_entry.text, *place, printed=printed)
            for step, (state, _) in enumerate(replay(game, record) if record else ()):
                if step == log_entry.step:
                    view = state.view(log_entry.seat)
                    detail = replace(detail, position=list(game.describe(view, None)), legal=list(view.legal))
            details.append(detail)
    return details
