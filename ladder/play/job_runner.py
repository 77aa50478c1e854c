"""Carry out jobs in this process, on a pool of warm seats."""

import logging
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing

from ladder.core.hashing import digest
from ladder.core.logs import LOADING, TRIAL, LogEntry
from ladder.core.records import FaultKind, Match
from ladder.play.jobs import AdmissionJob, AdmissionResult, Job, MatchResult, Result
from ladder.play.referee import Referee
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.connection import BotConnection, BotFault, BotInfo, ProcessLost
from ladder.runtime.pool import ConnectionPool
from ladder.runtime.python.output_capture import output_to_logs
from ladder.runtime.settings import RuntimeSettings
from ladder.runtime.stand_in import StandIn

log = logging.getLogger("ladder")
log.propagate = False  # under `none`, the root logger is the bots'
log.addHandler(logging.NullHandler())

STAND_IN = "stand-in"


class JobRunner:
    def __init__(self, runtime: RuntimeSettings) -> None:
        self._runtime = runtime
        self.game = runtime.make_game()
        self.pool = ConnectionPool(runtime, self.game)

    def run(self, job: Job) -> Generator[Result, None, None]:
        self.pool.wake_only(job.snapshots)
        with ExitStack() as stack:
            if self._runtime.isolation == "none":
                stack.enter_context(output_to_logs())
            if isinstance(job, AdmissionJob):
                yield self.audition(job.snapshots[0], job.trials)
                return
            by_version = {snapshot.version: snapshot for snapshot in job.snapshots}
            for match in job.matches:
                yield self._play(match, [by_version[version] for version in match.versions])

    def _play(self, match: Match, snapshots: Sequence[BotSnapshot | None]) -> MatchResult:
        seats = [self.pool.seat(one, at) if one else StandIn() for at, one in enumerate(snapshots)]
        try:
            played = Referee(self.game, match, seats, is_final=False).play()
        except ProcessLost as lost:
            log.warning("match %s: a process %s; playing it once more", match.id, lost.summary)
            for seat in seats:
                seat.close()  # they have seen this deal
                seat.printed()
            return self._play_apart(match, snapshots)
        if self._runtime.limits.fresh_process:
            for seat in seats:
                seat.close()
        return played

    def _play_apart(self, match: Match, snapshots: Sequence[BotSnapshot | None]) -> MatchResult:
        """With a parent process for each seat, a bot that kills its own harms no other."""
        with ExitStack() as stack:
            seats: list[BotConnection] = [
                stack.enter_context(closing(ConnectionPool(self._runtime, self.game))).seat(one, at)
                if one
                else StandIn()
                for at, one in enumerate(snapshots)
            ]
            return Referee(self.game, match, seats).play()

    def trial(self, snapshot: BotSnapshot, number: int) -> MatchResult:
        """An unrated match against stand-ins. Its deal is the same for every bot, and in no tournament."""
        players = self.game.players
        seating = [snapshot if at == (number - 1) % players else None for at in range(players)]
        bots = tuple(one.name if one else STAND_IN for one in seating)
        versions = tuple(one.version if one else "" for one in seating)
        seed = digest("trial", number)
        match = Match(f"{TRIAL} {number}", number, digest(seed), seed.encode(), bots, versions)
        return self._play(match, seating)

    def audition(self, snapshot: BotSnapshot, trials: int) -> AdmissionResult:
        try:
            verdict = self._load(snapshot)
            if verdict.failure or verdict.info.params_problem or not verdict.info.plays(self.game.name):
                return verdict
            log_entries = verdict.log_entries
            for number in range(1, trials + 1):
                played = self.trial(snapshot, number)
                log_entries += played.log_entries
                if not played.record.faults:
                    break
                if number == trials:
                    fault = next(log_entry for log_entry in played.log_entries if log_entry.kind)
                    which = "its trial" if trials == 1 else f"all {trials} trials"
                    reason = f"forfeited {which}: {fault.summary}"
                    return AdmissionResult(snapshot.version, verdict.info, log_entries, fault.kind, reason)
            return verdict
        finally:
            self.pool.dismiss(snapshot)

    def _load(self, snapshot: BotSnapshot, is_final: bool = False) -> AdmissionResult:
        seat, info, failure = self.pool.seat(snapshot, 0), BotInfo(), None
        try:
            info = seat.load()
            if snapshot.command:  # only an answer shows that it runs
                seat.start(0, 0)
                seat.close()
        except BotFault as fault:
            if isinstance(fault, ProcessLost) and not is_final:
                return self._load(snapshot, is_final=True)
            failure = fault
        place = snapshot.name, snapshot.version, LOADING, 0
        log_entries = [LogEntry(*place, printed)] if (printed := seat.printed()) else []
        if not failure:
            return AdmissionResult(snapshot.version, info, log_entries)
        log_entries.append(LogEntry(*place, failure.detail, FaultKind.LOAD, None, failure.summary))
        return AdmissionResult(snapshot.version, info, log_entries, FaultKind.LOAD, failure.summary)

    def close(self) -> None:
        self.pool.close()
