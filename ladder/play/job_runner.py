"""Carry out jobs in this process, on bots that stay loaded from one match to the next."""

import logging
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import groupby

from msgspec.structs import replace

from ladder.core.errors import RunError, listed
from ladder.core.hashing import digest
from ladder.core.logs import LOADING, TRIAL, LogEntry
from ladder.core.records import FaultKind, Match
from ladder.play.asking import SEAT, choices_in_common_positions, values_in_match
from ladder.play.jobs import (
    AdmissionJob,
    AdmissionResult,
    Executor,
    Job,
    JobResult,
    JobSource,
    MatchJob,
    MatchResult,
    PositionsJob,
    PositionsResult,
    ValuesJob,
)
from ladder.play.referee import Referee
from ladder.runtime import machine
from ladder.runtime.build.builder import built
from ladder.runtime.connection import BotConnection, BotFault, BotInfo, ProcessLost, StandIn
from ladder.runtime.pool import ConnectionPool
from ladder.runtime.python.inline_connection import restore_caller
from ladder.runtime.python.output_capture import output_to_logs
from ladder.runtime.room import Sharing
from ladder.runtime.settings import BotSnapshot, RuntimeSettings

log = logging.getLogger("ladder")
log.propagate = False  # under `none`, the root logger is the bots'
log.addHandler(logging.NullHandler())

STAND_IN = "stand-in"


def trial_match(snapshot: BotSnapshot, number: int, players: int) -> tuple[Match, list[BotSnapshot | None]]:
    """An unrated match against stand-ins, and its seating. The deal is no tournament's."""
    seating: list[BotSnapshot | None] = [None] * players
    seating[(number - 1) % players] = snapshot
    seed = digest("trial", number)
    match = Match(
        id=f"{TRIAL} {number}",
        deal=number,
        deal_id=digest(seed),
        seed=seed.encode(),
        bots=tuple(bot.name if bot else STAND_IN for bot in seating),
        versions=tuple(bot.version if bot else "" for bot in seating),
    )
    return match, seating


class JobRunner:
    def __init__(self, runtime: RuntimeSettings, sharing: Sharing = Sharing()) -> None:
        self._runtime = runtime
        self.game = runtime.make_game()
        self.pool = ConnectionPool(runtime, self.game, sharing)
        self._kills_for_memory = machine.kills_for_memory()

    def run(self, job: Job) -> Generator[JobResult, None, None]:
        with ExitStack() as stack:
            if self._runtime.isolation == "none":
                stack.enter_context(output_to_logs())
                stack.callback(restore_caller)
            if isinstance(job, AdmissionJob):
                yield self._try_bot(job.snapshots[0], job.trials)
            elif isinstance(job, PositionsJob):
                yield self._ask_positions(job.snapshots[0], job.seconds)
            elif isinstance(job, ValuesJob):
                self.pool.set_table([job.snapshots[0].version])
                connect = partial(self.pool.connection, job.snapshots[0])
                yield values_in_match(self.game, job.record, job.seats, connect)
            else:
                yield from self._play_tables(job)

    def _ask_positions(self, snapshot: BotSnapshot, seconds: float) -> PositionsResult:
        self.pool.set_table([snapshot.version])
        try:
            connection = self.pool.connection(snapshot, SEAT)
            choices = choices_in_common_positions(self.game, connection, seconds, not snapshot.is_python)
            return PositionsResult(snapshot.version, choices)
        finally:
            self.pool.dismiss(snapshot.version)

    def _play_tables(self, job: MatchJob) -> Iterator[MatchResult]:
        by_version = {snapshot.version: snapshot for snapshot in job.snapshots}
        tables = [
            (table, list(group)) for table, group in groupby(job.matches, lambda one: set(one.versions))
        ]
        last_needed = {version: number for number, (table, _) in enumerate(tables) for version in table}
        for number, (table, matches) in enumerate(tables):
            self.pool.set_table(table, coming={one for one, last in last_needed.items() if last > number})
            for match in matches:
                yield self._play(match, [by_version[version] for version in match.versions])

    def trial(self, snapshot: BotSnapshot, number: int) -> MatchResult:
        return self._play(*trial_match(snapshot, number, self.game.players))

    def close(self) -> None:
        self.pool.close()

    def _play(self, match: Match, seating: Sequence[BotSnapshot | None]) -> MatchResult:
        connections = [
            self.pool.connection(bot, seat) if bot else StandIn() for seat, bot in enumerate(seating)
        ]
        try:
            result = Referee(self.game, match, connections, is_final=False).play()
        except ProcessLost as lost:
            log.warning("match %s: a process %s; playing it once more", match.id, lost.summary)
            for connection in connections:
                connection.close()  # they have seen this deal
                connection.printed()
                connection.move_times()
            return self._play_again(match, seating)
        if any(result.start_ups):  # a warm process may have been killed while it waited
            self._shrink_if_run_out()
        for bot, connection in zip(seating, connections):
            if bot and (bot.limits or self._runtime.limits).fresh_process:
                connection.close()
        return result

    def _play_again(self, match: Match, seating: Sequence[BotSnapshot | None]) -> MatchResult:
        """A process that is lost again forfeits, unless the machine has run out of memory."""
        self._shrink_if_run_out()
        result = self._play_apart(match, seating)
        if any(fault.kind in (FaultKind.CRASH, FaultKind.LOAD) for fault in result.record.faults):
            self._stop_if_run_out([bot for bot in seating if bot])
        return result

    def _shrink_if_run_out(self) -> None:
        if self._has_machine_run_out():
            self.pool.shrink()

    def _stop_if_run_out(self, running: Sequence[BotSnapshot]) -> None:
        if self._has_machine_run_out():
            bots = listed([bot.name for bot in running])
            cure = "use fewer workers, a lower limits.memory or a larger machine, and run again to go on"
            raise RunError(f"the machine ran out of memory while running {bots}; {cure}")

    def _has_machine_run_out(self) -> bool:
        """Since this was last asked."""
        before, self._kills_for_memory = self._kills_for_memory, machine.kills_for_memory()
        return self._kills_for_memory > before

    def _play_apart(self, match: Match, seating: Sequence[BotSnapshot | None]) -> MatchResult:
        """With a parent process for each seat, a bot that kills its own harms no other."""
        with ExitStack() as stack:
            connections: list[BotConnection] = []
            for seat, bot in enumerate(seating):
                pool = stack.enter_context(
                    closing(ConnectionPool(self._runtime, self.game, beside=self.pool))
                )
                connections.append(pool.connection(bot, seat) if bot else StandIn())
            return Referee(self.game, match, connections).play()

    def _try_bot(self, snapshot: BotSnapshot, trials: int) -> AdmissionResult:
        if not (described := BotInfo(games=snapshot.games)).plays(self.game.name):
            return AdmissionResult(snapshot.version, described, log_entries=[])  # so it need not be built
        self.pool.set_table([snapshot.version])
        try:
            loaded = self._load(snapshot)
            can_play = loaded.info.plays(self.game.name) and not (
                loaded.failure or loaded.info.params_problem
            )
            return self._play_trials(snapshot, trials, loaded) if can_play and trials else loaded
        finally:
            self.pool.dismiss(snapshot.version)

    def _play_trials(self, snapshot: BotSnapshot, trials: int, loaded: AdmissionResult) -> AdmissionResult:
        log_entries = list(loaded.log_entries)
        for number in range(1, trials + 1):
            result = self.trial(snapshot, number)
            log_entries += result.log_entries
            if not result.record.faults:
                return replace(loaded, log_entries=log_entries)
        last_fault = next(entry for entry in result.log_entries if entry.kind)
        which = "its trial" if trials == 1 else f"all {trials} trials"
        reason = f"forfeited {which}: {last_fault.summary}"
        return replace(loaded, log_entries=log_entries, failure=last_fault.kind, reason=reason)

    def _load(self, snapshot: BotSnapshot) -> AdmissionResult:
        info, fault, printed = BotInfo(), None, ""
        connection = None
        try:
            _, printed = built(snapshot, self._runtime)
            connection = self.pool.connection(snapshot, seat=0)
            try:
                info = _load_once(snapshot, connection)
            except ProcessLost:
                self._shrink_if_run_out()
                info = _load_once(snapshot, connection)
        except BotFault as error:
            if isinstance(error, ProcessLost):
                self._stop_if_run_out([snapshot])
            fault = error
        log_entries = []
        if printed := printed + (connection.printed() if connection else ""):
            log_entries.append(LogEntry(snapshot.name, snapshot.version, LOADING, seat=0, text=printed))
        if not fault:
            return AdmissionResult(snapshot.version, info, log_entries)
        fault.kind = FaultKind.LOAD
        log_entries.append(fault.log_entry(snapshot.name, snapshot.version, LOADING, seat=0, step=None))
        return AdmissionResult(snapshot.version, info, log_entries, failure=fault.kind, reason=fault.summary)


def _load_once(snapshot: BotSnapshot, connection: BotConnection) -> BotInfo:
    info = connection.load()
    if not snapshot.is_python:  # only an answer shows that it runs
        connection.start(seat=0, seed=0)
        connection.close()
    return info


class InlineExecutor(Executor):
    """Carries out the jobs in this process, with no workers."""

    workers = 1

    def __init__(self, runtime: RuntimeSettings) -> None:
        self.job_runner = JobRunner(runtime)

    def run_from(self, source: JobSource) -> Iterator[list[JobResult]]:
        while job := source(self.job_runner.pool.kept()):
            yield list(self.job_runner.run(job))

    def close(self) -> None:
        self.job_runner.close()
