"""The one loop: plan, subtract what is stored, execute, store, repeat."""

import math
import sys
import threading
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from time import monotonic

from msgspec.structs import replace

from ladder.analysis.standings import save_standings
from ladder.core import formatting
from ladder.core.progress import ProgressListener
from ladder.core.signals import deferred_interrupts
from ladder.core.standings import Standings
from ladder.formats.registry import format_class
from ladder.play.jobs import MatchJob, MatchResult, times_by_version
from ladder.store.folder import OutputFolder
from ladder.tournament.load import Tournament
from ladder.tournament.order import PlayOrder, newcomers_first
from ladder.tournament.prepare import Hosted, PreparedRun, RunOptions, prepare

_SAVE_SECONDS = 0.25


class Interrupted(KeyboardInterrupt):
    """Play was stopped, and what had finished is stored."""

    def __init__(self, played: int | None) -> None:
        self.played = played  # None where the user would not wait for standings


def run_tournament(tournament: Tournament, options: RunOptions, progress: ProgressListener) -> Standings:
    with prepare(tournament, options, OutputFolder(tournament.config.output), progress) as prepared:
        loop = _MatchLoop(prepared, options.hosted, progress)
        try:
            with closing(prepared.executor):
                loop.run()
            adds_to_history = not options.hosted or options.hosted.adds_to_history
            standings = save_standings(prepared.store, progress, adds_to_history)
            standings = replace(standings, played=loop.played, excluded=prepared.excluded)
        except Interrupted:
            raise
        except KeyboardInterrupt:
            raise Interrupted(played=None) from None
    if loop.has_run_out_of_time and not (standings.complete or options.hosted):
        progress.notify(f"Time is up. Run the same command again{options.to_leave_out()} to go on.")
    if options.shard.of > 1:
        shard = f"{options.shard.number} of {options.shard.of}"
        progress.notify(f"This is shard {shard}; join them with `ladder merge`.")
    return standings


class _MatchLoop:
    def __init__(self, prepared: PreparedRun, hosted: Hosted | None, progress: ProgressListener) -> None:
        self._prepared, self._hosted = prepared, hosted
        self._progress = progress
        self._time_limit = prepared.seconds_to_play
        self._began = 0.0  # when the first batch had been planned
        self._is_stopping = False
        self._unsaved: list[MatchResult] = []
        self._reused = self._cut_short = 0
        self.played = 0
        self.has_run_out_of_time = False

    def run(self) -> None:
        store, manifest = self._prepared.store, self._prepared.manifest
        bots = format_class(manifest.settings).bots_behind(manifest.settings, manifest.lineup)
        is_until_sure = manifest.settings.stop.is_early
        up_to = "up to " if is_until_sure else ""
        self._progress.notify(
            f"Running {manifest.settings.name}: {formatting.count(len(bots), 'bot')}, "
            f"{up_to}{formatting.matches(manifest.planned)}, isolation: {manifest.isolation}"
        )
        is_unchanged = manifest == self._prepared.previous and store.count() == manifest.planned
        plan = self._prepared.plan
        # A round may need a play-off, and a stop its reason.
        if is_unchanged and not (plan.format.has_rounds or is_until_sure or plan.unconfined()):
            self._reused = manifest.planned  # nothing has changed, so nothing need be planned again
        else:
            with self._progress.step("matches", may_end_early=is_until_sure):
                self._play_batches()
        if self._cut_short:
            self._progress.notify(
                f"{formatting.matches(self._cut_short)} reached the game's max_steps, and ended with the"
                " scores as they stood. If that is not meant to happen, see that the game calls finish()."
            )
        if self._reused:
            self._progress.notify(f"Reused {self._reused:,} stored matches, and played {self.played:,}.")

    def _play_batches(self) -> None:
        store = self._prepared.store
        for tables in self._prepared.plan.batches(self._prepared.manifest):
            self._forget_withdrawn()
            self._reused = store.count() - self.played
            if not store.is_plan_played():
                missing = self._prepared.plan.missing(tables)
                if self._hosted:
                    missing = newcomers_first(missing, tables, self._prepared.logs.move_times())
                order = PlayOrder(missing)
                self._began = self._began or monotonic()
                wanted = self.played + order.deals_left * self._prepared.plan.matches_per_deal
                if self._time_limit:
                    with deferred_interrupts() as interrupted:
                        self._play_batch(order, interrupted, wanted)
                    if interrupted.is_set():
                        raise Interrupted(self.played)
                if self._is_stopping or not self._time_limit:
                    self.has_run_out_of_time = self._prepared.plan.shard.of == 1 or self.played < wanted
                    return

    def _forget_withdrawn(self) -> None:
        if withdrawn := self._prepared.plan.withdrawn:
            self._progress.notify(
                f"{len(withdrawn):,} stored matches had no sandbox, so they are played again."
            )
            if self._prepared.manifest.settings.seed == "secret":
                self._progress.notify(
                    "Unless you trust those bots not to have read the secret, add --new-secret."
                )
            self._prepared.logs.forget_matches(set(withdrawn))

    def _play_batch(self, order: PlayOrder, interrupted: threading.Event, wanted: int) -> None:
        is_shard = self._prepared.plan.shard.of > 1
        to_play = wanted if is_shard else self._prepared.plan.format.total - self._reused
        last_saved = monotonic()
        try:
            for results in self._prepared.executor.run_from(partial(self._next_job, order, interrupted)):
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

    def _next_job(
        self, order: PlayOrder, interrupted: threading.Event, kept: Sequence[str]
    ) -> MatchJob | None:
        if self._should_stop(interrupted):
            return None
        tables = order.take(kept, self._prepared.executor.workers, self._affordable_deals())
        return self._prepared.plan.job(tables) if tables else None

    def _should_stop(self, interrupted: threading.Event) -> bool:
        is_asked_to = interrupted.is_set() or (self._hosted and self._hosted.should_stop(self.played))
        if is_asked_to or monotonic() - self._began >= self._time_limit:
            self._is_stopping = True
        return self._is_stopping

    def _affordable_deals(self) -> int:
        """For one pass, which must not be cut short if all bots are to end with about as many matches."""
        if self._time_limit == math.inf:
            return sys.maxsize
        elapsed = monotonic() - self._began + 1e-9
        deals_played = self.played / self._prepared.plan.matches_per_deal
        time_left_is_for = deals_played * (self._time_limit - elapsed) / elapsed
        # The first matches to finish are the quickest, so an early pace is trusted less.
        trusted = max(10 * deals_played, time_left_is_for / 100)
        return int(min(time_left_is_for / 3, trusted))

    def _save(self) -> None:
        unsaved, self._unsaved = self._unsaved, []
        # Logs first: after a kill between the two, the match is played again and they are replaced.
        if log_entries := [entry for result in unsaved for entry in result.log_entries]:
            self._prepared.logs.add(log_entries)
        if unsaved:
            executor = self._prepared.executor
            move_times, play_times = times_by_version(unsaved, crowding=executor.workers / executor.cores)
            self._prepared.logs.add_move_times(move_times)
            self._prepared.logs.add_play_times(self._prepared.setup, play_times)
            self._cut_short += sum([result.is_cut_short for result in unsaved])
            self._prepared.store.add(
                [result.record for result in unsaved], self._prepared.manifest.conditions
            )
