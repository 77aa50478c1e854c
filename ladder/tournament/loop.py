"""The one loop: plan, subtract what is stored, execute, store, repeat."""

import math
from contextlib import closing
from itertools import takewhile
from time import monotonic

from msgspec.structs import replace

from ladder.analysis.standings import save_standings
from ladder.config.model import Config
from ladder.core.progress import ProgressListener
from ladder.core.standings import Standings
from ladder.play.jobs import MatchResult
from ladder.store.folder import OutputFolder
from ladder.tournament.interrupts import deferred_interrupts
from ladder.tournament.plan import TableDeals
from ladder.tournament.prepare import PreparedRun, RunOptions, prepare

_SAVE_SECONDS = 0.25
_JOBS_A_WORKER = 8  # of what is left, so that jobs shrink and the workers finish together


class Interrupted(KeyboardInterrupt):
    """Play was stopped, and what had finished is stored."""

    def __init__(self, played: int | None) -> None:
        self.played = played  # None where the user would not wait for standings


def run_tournament(config: Config, options: RunOptions, progress: ProgressListener) -> Standings:
    with prepare(config, options, OutputFolder(config.output), progress) as prepared:
        play = _Play(prepared, options.stop_after, progress)
        try:
            with closing(prepared.executor):
                play.run()
            standings = replace(save_standings(prepared.store), played=play.played)
        except KeyboardInterrupt as interrupt:
            raise interrupt if isinstance(interrupt, Interrupted) else Interrupted(None) from None
        finally:
            progress.finish()
    if options.shard.of > 1:
        shard = f"{options.shard.number} of {options.shard.of}"
        progress.tell(f"This is shard {shard}; join them with `ladder merge`.")
    elif not standings.complete:
        progress.tell("Time is up. Run the same command again to go on.")
    return standings


class _Play:
    def __init__(self, prepared: PreparedRun, stop_after: float | None, progress: ProgressListener) -> None:
        self._prepared, self._progress = prepared, progress
        self._seconds = math.inf if stop_after is None else stop_after
        self._began = 0.0
        self._unsaved: list[MatchResult] = []
        self.played = 0

    def run(self) -> None:
        store, manifest = self._prepared.store, self._prepared.manifest
        settings, reused = manifest.settings, 0
        self._progress.tell(
            f"Running {settings.name}: {len(manifest.roster):,} bots, {manifest.planned:,} matches, "
            f"isolation: {manifest.isolation}"
        )
        is_over = manifest == self._prepared.previous and (reused := store.count()) == manifest.planned
        for sittings in () if is_over else self._prepared.plan.batches(manifest):
            self._began = self._began or monotonic()
            reused = store.count() - self.played
            if not store.is_plan_played() and not self._play(sittings, reused):
                break
        self._progress.finish()
        if reused:
            self._progress.tell(f"Reused {reused:,} stored matches, and played {self.played:,}.")

    def _play(self, sittings: list[TableDeals], reused: int) -> bool:
        """False if time ran out."""
        prepared, saved, cut_short = self._prepared, monotonic(), False
        total = reused + math.ceil((prepared.manifest.planned - reused) / prepared.plan.shard.of)
        with deferred_interrupts() as interrupted:

            def may_go_on(_: object = None) -> bool:
                nonlocal cut_short
                cut_short = cut_short or interrupted.is_set() or self._seconds_left() <= 0
                return not cut_short

            jobs = takewhile(may_go_on, prepared.plan.missing(sittings, self._wave_depth))
            try:
                for results in prepared.executor.run(job for job in jobs if job.matches):
                    self._unsaved += [result for result in results if isinstance(result, MatchResult)]
                    self.played += len(results)
                    self._progress.show(reused + self.played, max(total, reused + self.played))
                    if not may_go_on():
                        break
                    if monotonic() - saved > _SAVE_SECONDS:
                        self._save()
                        saved = monotonic()
            finally:
                self._save()
        if interrupted.is_set():
            raise Interrupted(self.played)
        return not cut_short

    def _seconds_left(self) -> float:
        return self._seconds - (monotonic() - self._began)

    def _wave_depth(self, tables: int, deals_left: int) -> int:
        depth = deals_left // (_JOBS_A_WORKER * self._prepared.executor.workers)
        if self._seconds == math.inf:
            return depth
        # Waves grow while the pace is unknown, and shrink to one deal as time runs out, to end level.
        share_of_played = min(1, self._seconds_left() / (monotonic() - self._began + 1e-9) / 3)
        matches_a_deal = tables * self._prepared.manifest.conditions.players
        return min(depth, int(self.played * share_of_played / matches_a_deal))

    def _save(self) -> None:
        unsaved, self._unsaved = self._unsaved, []
        # Notes first: after a kill between the two, the match is played again and they are replaced.
        if log_entries := [log_entry for played in unsaved for log_entry in played.log_entries]:
            self._prepared.logs.add(log_entries)
        if unsaved:
            self._prepared.store.add(
                [played.record for played in unsaved], self._prepared.manifest.conditions
            )
