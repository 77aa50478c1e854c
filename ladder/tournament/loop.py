"""The one loop: plan, subtract what is stored, execute, store, repeat."""

import math
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from time import monotonic

from msgspec.structs import replace

from ladder.analysis.standings import save_standings
from ladder.core.limits import weakest
from ladder.core.logs import MoveTimes
from ladder.core.progress import ProgressListener
from ladder.core.standings import Standings
from ladder.play.jobs import MatchJob, MatchResult
from ladder.store.folder import OutputFolder
from ladder.tournament.interrupts import deferred_interrupts
from ladder.tournament.load import Tournament
from ladder.tournament.plan import TableDeals
from ladder.tournament.prepare import PreparedRun, RunOptions, prepare

_SAVE_SECONDS = 0.25
_JOBS_PER_WORKER = 8  # of what is left, so that jobs shrink and the workers finish together


class Interrupted(KeyboardInterrupt):
    """Play was stopped, and what had finished is stored."""

    def __init__(self, played: int | None) -> None:
        self.played = played  # None where the user would not wait for standings


def run_tournament(tournament: Tournament, options: RunOptions, progress: ProgressListener) -> Standings:
    with prepare(tournament, options, OutputFolder(tournament.config.output), progress) as prepared:
        loop = _MatchLoop(prepared, progress)
        try:
            with closing(prepared.executor):
                loop.run()
            standings = replace(save_standings(prepared.store), played=loop.played)
        except Interrupted:
            raise
        except KeyboardInterrupt:
            raise Interrupted(played=None) from None
    if weakest([standings.isolation or "", prepared.manifest.isolation]) != prepared.manifest.isolation:
        cure = "add --fresh to play them again"
        progress.notify(f"Some stored matches were played with isolation: {standings.isolation}; {cure}.")
    if options.shard.of > 1:
        shard = f"{options.shard.number} of {options.shard.of}"
        progress.notify(f"This is shard {shard}; join them with `ladder merge`.")
    elif not standings.complete:
        progress.notify("Time is up. Run the same command again to go on.")
    return standings


class _MatchLoop:
    def __init__(self, prepared: PreparedRun, progress: ProgressListener) -> None:
        self._prepared = prepared
        self._progress = progress
        self._time_limit = prepared.seconds_to_play
        self._began = 0.0  # when the first batch had been planned
        self._is_stopping = False
        self._unsaved: list[MatchResult] = []
        self._reused = 0
        self.played = 0

    def run(self) -> None:
        store, manifest = self._prepared.store, self._prepared.manifest
        self._progress.notify(
            f"Running {manifest.settings.name}: {len(manifest.roster):,} bots, {manifest.planned:,} matches, "
            f"isolation: {manifest.isolation}"
        )
        if manifest == self._prepared.previous and store.count() == manifest.planned:
            self._reused = manifest.planned  # nothing has changed, so nothing need be planned again
        else:
            with self._progress.step("matches"):
                self._play_batches()
        if self._reused:
            self._progress.notify(f"Reused {self._reused:,} stored matches, and played {self.played:,}.")

    def _play_batches(self) -> None:
        store = self._prepared.store
        for tables in self._prepared.plan.batches(self._prepared.manifest):
            self._began = self._began or monotonic()
            self._reused = store.count() - self.played
            if not store.is_plan_played():
                if not self._time_limit:
                    return
                with deferred_interrupts() as interrupted:
                    self._play_batch(tables, interrupted)
                if interrupted.is_set():
                    raise Interrupted(self.played)
            if self._is_stopping:
                return

    def _play_batch(self, tables: list[TableDeals], interrupted: threading.Event) -> None:
        plan = self._prepared.plan
        to_play = math.ceil((self._prepared.manifest.planned - self._reused) / plan.shard.of)
        last_saved = monotonic()
        try:
            for results in self._prepared.executor.run(self._jobs(tables, interrupted)):
                self._unsaved += [result for result in results if isinstance(result, MatchResult)]
                self.played += len(results)
                self._progress.update(self._reused + self.played, self._reused + max(to_play, self.played))
                if self._should_stop(interrupted):
                    break
                if monotonic() - last_saved > _SAVE_SECONDS:
                    self._save()
                    last_saved = monotonic()
        finally:
            self._save()

    def _jobs(self, tables: list[TableDeals], interrupted: threading.Event) -> Iterator[MatchJob]:
        for job in self._prepared.plan.missing(tables, self._deals_per_job):
            if self._should_stop(interrupted):
                return
            if job.matches:
                yield job

    def _should_stop(self, interrupted: threading.Event) -> bool:
        if interrupted.is_set() or monotonic() - self._began >= self._time_limit:
            self._is_stopping = True
        return self._is_stopping

    def _deals_per_job(self, tables: int, deals_left: int) -> int:
        deals = deals_left // (_JOBS_PER_WORKER * self._prepared.executor.workers)
        if self._time_limit == math.inf:
            return deals
        # All bots should end with about as many matches, so a pass over the tables must not be cut short.
        # At the pace so far, a pass may take a third of the time left, and no longer than play has lasted.
        elapsed = monotonic() - self._began + 1e-9
        affordable_matches = self.played * min(1, (self._time_limit - elapsed) / elapsed / 3)
        matches_per_deal_at_all_tables = tables * self._prepared.manifest.conditions.players
        return min(deals, int(affordable_matches / matches_per_deal_at_all_tables))

    def _save(self) -> None:
        unsaved, self._unsaved = self._unsaved, []
        # Logs first: after a kill between the two, the match is played again and they are replaced.
        if log_entries := [entry for result in unsaved for entry in result.log_entries]:
            self._prepared.logs.add(log_entries)
        if unsaved:
            self._prepared.logs.add_move_times(_move_times(unsaved))
            records = [result.record for result in unsaved]
            self._prepared.store.add(records, self._prepared.manifest.conditions)


def _move_times(results: list[MatchResult]) -> dict[str, MoveTimes]:
    by_version = defaultdict[str, MoveTimes](MoveTimes)
    for result in results:
        for version, times in zip(result.record.versions, result.move_times):
            by_version[version] += times
    return by_version
