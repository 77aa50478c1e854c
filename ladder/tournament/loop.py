"""The one loop: plan, subtract what is stored, execute, store, repeat."""

import math
from contextlib import closing
from itertools import takewhile
from time import monotonic

from msgspec.structs import replace

from ladder.archive.standings import save_standings
from ladder.config.model import Config
from ladder.records import Played
from ladder.results import Standings
from ladder.store.folder import Output
from ladder.tournament.interrupts import deferred_interrupts
from ladder.tournament.observer import Observer
from ladder.tournament.plan import Sitting
from ladder.tournament.prepare import Options, Prepared, prepare

_SAVE_SECONDS = 0.25
_JOBS_A_WORKER = 8  # of what is left, so that jobs shrink and the workers finish together


class Interrupted(KeyboardInterrupt):
    """Play was stopped, and what had finished is stored."""

    def __init__(self, played: int | None) -> None:
        self.played = played  # None where the user would not wait for standings


def run_tournament(config: Config, options: Options, observer: Observer) -> Standings:
    with prepare(config, options, Output(config.output), observer) as prepared:
        play = _Play(prepared, options.stop_after, observer)
        try:
            with closing(prepared.executor):
                play.run()
            standings = replace(save_standings(prepared.store), played=play.played)
        except KeyboardInterrupt as interrupt:
            raise interrupt if isinstance(interrupt, Interrupted) else Interrupted(None) from None
        finally:
            observer.finish()
    if options.shard.of > 1:
        shard = f"{options.shard.number} of {options.shard.of}"
        observer.tell(f"This is shard {shard}; join them with `ladder merge`.")
    elif not standings.complete:
        observer.tell("Time is up. Run the same command again to go on.")
    return standings


class _Play:
    def __init__(self, prepared: Prepared, stop_after: float | None, observer: Observer) -> None:
        self._prepared, self._observer = prepared, observer
        self._seconds = math.inf if stop_after is None else stop_after
        self._began = 0.0
        self._unsaved: list[Played] = []
        self.played = 0

    def run(self) -> None:
        store, manifest = self._prepared.store, self._prepared.manifest
        settings, reused = manifest.settings, 0
        self._observer.tell(
            f"Running {settings.name}: {len(manifest.roster):,} bots, {manifest.planned:,} matches, "
            f"isolation: {manifest.isolation}"
        )
        is_over = manifest == self._prepared.previous and (reused := store.count()) == manifest.planned
        for sittings in () if is_over else self._prepared.plan.batches(manifest):
            self._began = self._began or monotonic()
            reused = store.count() - self.played
            if not store.is_plan_played() and not self._play(sittings, reused):
                break
        self._observer.finish()
        if reused:
            self._observer.tell(f"Reused {reused:,} stored matches, and played {self.played:,}.")

    def _play(self, sittings: list[Sitting], reused: int) -> bool:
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
                    self._unsaved += [result for result in results if isinstance(result, Played)]
                    self.played += len(results)
                    self._observer.show(reused + self.played, max(total, reused + self.played))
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
        matches_a_deal = tables * self._prepared.manifest.terms.players
        return min(depth, int(self.played * share_of_played / matches_a_deal))

    def _save(self) -> None:
        unsaved, self._unsaved = self._unsaved, []
        # Notes first: after a kill between the two, the match is played again and they are replaced.
        if notes := [note for played in unsaved for note in played.notes]:
            self._prepared.logs.add(notes)
        if unsaved:
            self._prepared.store.add([played.record for played in unsaved], self._prepared.manifest.terms)
