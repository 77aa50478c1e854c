"""One of a hosted ladder's runs. It lasts until all is played, or until an entry has changed."""

import math
import os
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from time import monotonic

from ladder.config.model import Config
from ladder.core.errors import Problems, TooFewBots
from ladder.core.limits import MB
from ladder.core.standings import Standings
from ladder.core.times import now
from ladder.entrants.entries_folder import open_entries
from ladder.formats.registry import format_class
from ladder.hosting.entries_watch import EntriesWatch
from ladder.hosting.live_register import LiveRegister
from ladder.hosting.news import NewResults, News, State, ToOrganiser
from ladder.hosting.version_ratings import ratings_by_version, record_ratings, record_versions
from ladder.store.folder import OutputFolder
from ladder.store.store import open_store
from ladder.tournament.load import Tournament, find_tournament
from ladder.tournament.loop import run_tournament
from ladder.tournament.prepare import Hosted, RunOptions
from ladder.tournament.prune import find_prunable, prune_output

# Once in this time, the history gets a run and all old matches are dropped. No run lasts longer.
UPKEEP = timedelta(hours=1)

_LEAST_PLAY = 8.0  # seconds, so that a stream of uploads cannot keep the ladder from playing
_LONGEST_WAIT_FOR_A_MATCH = 120.0
_FIRST_RESULTS = 1.5  # seconds of play, after which quick newcomers have matches to be rated by
_MOST_OLD = 0.5  # matches that no longer count, for each one that does
_LONGEST_RUN_LOG = MB


class HostedRun:
    def __init__(self, config: Config, register: LiveRegister, tell: Callable[[News], None]) -> None:
        self._config, self._register, self._tell = config, register, tell
        self._output, self._watch = OutputFolder(config.output), EntriesWatch()
        self._began = monotonic()
        self._first_results_at = self._may_stop_at = math.inf
        self._entries, self._checked, self._played = "", frozenset[str](), 0
        self._wanted_to_stop_at = math.inf

    def play(self, does_upkeep: bool) -> str:
        """Return the fingerprint of the entries that need no more play. It is empty if any do."""
        tournament = self._take_entries()
        self._trim_run_log()
        try:
            standings = self._run(tournament)
        except TooFewBots:
            self._tell(State("too few bots"))
            return self._entries
        if standings.complete:
            self._tell(NewResults())
        with open_store(self._output.store, briefly=True) as store:
            ratings = ratings_by_version(standings, store.manifest())
            most_old = _MOST_OLD * standings.planned
            has_many_old = store.count_all() - standings.matches > most_old
            prunable = find_prunable(store) if does_upkeep or has_many_old else None
        self._register.change(partial(record_ratings, ratings))
        if prunable and (does_upkeep or prunable.reasons.total() > most_old):
            prune_output(self._output, prunable)
        self._tell(State("well"))
        return self._entries if standings.complete else ""

    def _take_entries(self) -> Tournament:
        with open_entries(self._config, writing=True) as folder:
            folder.bring_up_to_date()
            with folder.register.step():
                self._checked = record_versions(folder)
            self._entries = self._watch.fingerprint(folder)
            return find_tournament(folder.config_with_aliases(), Problems(), Problems(), awaits_entrants=True)

    def _run(self, tournament: Tournament) -> Standings:
        settings = tournament.config.settings
        if len(tournament.entries) < format_class(settings).bots_needed(settings):
            raise TooFewBots
        hosted = Hosted(self._should_stop, self._checked, adds_to_history=self._is_history_due())
        # Under a time limit, a run also keeps the bots' numbers of matches level from its start.
        options = RunOptions(stop_after=UPKEEP.total_seconds(), hosted=hosted)
        return run_tournament(tournament, options, ToOrganiser(self._tell))

    def _should_stop(self, played: int) -> bool:
        time, has_a_match_ended, self._played = monotonic(), played > self._played, played
        if self._may_stop_at == math.inf:
            self._may_stop_at = time + max(_LEAST_PLAY, time - self._began)  # to be worth its slow start
            self._first_results_at = time + _FIRST_RESULTS
            self._tell(State("well"))
        if played and time > self._first_results_at:
            self._first_results_at = math.inf
            self._tell(NewResults())
        if time < self._may_stop_at or self._watch.fingerprint(self._register.read()) == self._entries:
            return False
        # Stopping drops the matches in play, so without this wait a slow one might never be finished.
        self._wanted_to_stop_at = min(self._wanted_to_stop_at, time)
        return has_a_match_ended or time - self._wanted_to_stop_at > _LONGEST_WAIT_FOR_A_MATCH

    def _is_history_due(self) -> bool:
        if not self._output.store.exists():
            return True
        with open_store(self._output.store, briefly=True) as store:
            return all(now() - datetime.fromisoformat(run.time) >= UPKEEP for run in store.history.latest(1))

    def _trim_run_log(self) -> None:
        log = self._output.run_log
        if log.exists() and log.stat().st_size > _LONGEST_RUN_LOG:
            os.replace(log, f"{log}.1")
