"""Search for a bot's best parameters, and then test them against its defaults on other deals."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path
from statistics import fmean
from time import monotonic
from typing import Any, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace
from pathvalidate import sanitize_filename

from ladder.analysis.standings import save_standings
from ladder.authoring.compare import (
    OLD,
    Pairing,
    Seating,
    admitted_rivals,
    rival_entries,
    seating_for,
    shown_seed,
)
from ladder.authoring.effects import Effect
from ladder.authoring.evidence import Comparison, score_of, worst_payoff
from ladder.authoring.kept_comparison import check_holds_no_other_work, manifest_of, output_folder
from ladder.authoring.parameters import Span, Values, check_count, in_words
from ladder.authoring.search import Budget, Search, least_matches
from ladder.config.bots import name_with
from ladder.config.model import Config, Settings
from ladder.core.errors import UsageError
from ladder.core.formatting import matches as count_matches
from ladder.core.hashing import digest
from ladder.core.limits import MAX_MATCHES
from ladder.core.progress import ProgressListener
from ladder.core.records import Match, Record
from ladder.entrants.admission import Cause, Entrants
from ladder.entrants.find import Entry, is_called
from ladder.entrants.set_up import LoadedBots, load_bots_in_workers
from ladder.play.jobs import Executor, MatchJob, MatchResult
from ladder.play.rehearsal import rehearse
from ladder.rating.sprt import SequentialTest
from ladder.runtime.connection import BotInfo
from ladder.runtime.settings import BotSnapshot
from ladder.store.logs import Logs, open_logs
from ladder.store.schema import MatchConditions
from ladder.store.store import Store, open_store

_SAVE_SECONDS = 0.25
_MATCHES_PER_JOB = 200
_TEST_DEALS_PER_WORKER = 8  # that are played ahead of the final test
# The test keeps to its error rate only roughly, and false gains must stay within 5%.
_FINAL_TEST = SequentialTest(error_rate=0.025)


class Tuning(Struct, frozen=True):
    """What tuning found, with the same fields as `ladder tune --json` prints.

    `best` has the parameters. They are a gain only if `comparison.verdict` is `"stronger"`.
    """

    bot: str
    best: dict[str, Any]
    effects: dict[str, list[Effect]]
    comparison: Comparison
    candidates: int
    matches: int  # of the search
    played: int  # by this command, with those of the final test
    forfeits: dict[str, int]  # by candidate

    @property
    def pools_values(self) -> bool:
        """Whether any of the effects is that of several nearby values."""
        return any(one.stretch for effects in self.effects.values() for one in effects)


class TuningPlan(NamedTuple):
    parameters: dict[str, Values]
    against: Sequence[Entry]
    matches: int  # for the search
    max_deals: int  # for the final test
    dask: str | None


class _Effort(Struct):
    candidates: set[str] = set()  # by name
    matches: int = 0
    forfeits: Counter[str] = field(default_factory=Counter)


class _Player:
    """Plays the matches that the store lacks, so that whatever asks for the same ones again is resumed."""

    def __init__(
        self, loaded: LoadedBots[Executor], store: Store, logs: Logs, conditions: MatchConditions
    ) -> None:
        self.executor, self._store, self._logs, self._conditions = loaded.executor, store, logs, conditions
        self._is_sandboxed = loaded.runtime.isolation == "sandbox"
        self.played = self.reused = 0
        self.has_caught_up = False  # with what an earlier command had stored

    def play(self, bots: Sequence[BotSnapshot], matches: Sequence[Match]) -> Iterator[dict[str, Record]]:
        """Yields the records so far by their ids, several times a second, and last of all every one."""
        by_version, wanted = {bot.version: bot for bot in bots}, {match.id: match for match in matches}
        records = self._stored(wanted)
        missing = [match for match in wanted.values() if match.id not in records]
        self.has_caught_up |= bool(missing)
        self.reused += len(records)
        size = max(1, min(_MATCHES_PER_JOB, math.ceil(len(missing) / (4 * self.executor.workers))))
        parts = (missing[first : first + size] for first in range(0, len(missing), size))
        jobs = (
            MatchJob(
                tuple(by_version[one] for one in {one for match in part for one in match.versions}), part
            )
            for part in parts
        )
        unsaved, saved_at = list[MatchResult](), monotonic()
        try:
            for results in self.executor.run(jobs):
                finished = [one for one in results if isinstance(one, MatchResult)]
                records |= {one.record.id: one.record for one in finished}
                unsaved += finished
                if monotonic() - saved_at > _SAVE_SECONDS:
                    self._save(unsaved)
                    saved_at = monotonic()
                yield records
        finally:
            self._save(unsaved)
        yield records

    def _stored(self, wanted: Mapping[str, Match]) -> dict[str, Record]:
        """An id covers neither names nor isolation, so a match that differs in those is played again."""
        stored = {one.id: one for one in self._store.among(list(wanted))}
        if stale := {
            one.id
            for one in stored.values()
            if one.bots != wanted[one.id].bots or (self._is_sandboxed and one.isolation != "sandbox")
        }:
            self._store.withdraw(stale)
        return {one.id: one for one in stored.values() if one.id not in stale}

    def _save(self, results: list[MatchResult]) -> None:
        """Of the logs only the faults are kept, since thousands of candidates would print too much."""
        self._logs.add(entry for one in results if one.record.faults for entry in one.log_entries)
        self._store.add((one.record for one in results), self._conditions)
        self.played += len(results)
        results.clear()


def tune_bot(
    bot: Entry, plan: TuningPlan, config: Config, folder: Path, progress: ProgressListener
) -> Tuning:
    check_count(plan.parameters)
    if plan.matches > MAX_MATCHES:
        raise UsageError(f"{plan.matches:,} matches are over the limit of {MAX_MATCHES:,}; give fewer")
    for name, values in plan.parameters.items():
        progress.notify(f"For {name}, the search tries {in_words(values)}.")
    settings, output = config.settings, output_folder(folder, config, [bot, *plan.against])
    # A bot with some of the values shows at once whether it takes these parameters.
    some = {
        name: one.value_at(0.5) if isinstance(one, Span) else one[0] for name, one in plan.parameters.items()
    }
    probe = replace(
        bot, name=_candidate_name(bot.name, some), params=bot.params | some, has_added_params=True
    )
    # Any candidate could get the name of a rival that is this bot with other params.
    own = [one.name for one in plan.against if is_called(one.name, bot.name.partition(":")[0])]
    rivals = rival_entries(plan.against, (bot.name, probe.name, *own), settings)
    entries = [replace(bot, version_name=OLD), probe, *rivals]
    with ExitStack() as stack:
        stack.enter_context(output.locked())
        check_holds_no_other_work(output, is_tuning=True)
        loaded = stack.enter_context(load_bots_in_workers(entries, config, progress, dask=plan.dask))
        rehearse(loaded.runtime)
        _check_has_defaults(bot, probe, loaded.entrants)
        _excuse_forfeits(probe, loaded.entrants, progress)
        against, runtime = admitted_rivals(rivals, loaded.entrants), loaded.runtime
        defaults = loaded.entrants.admitted[bot.name]
        seating = seating_for(against or [replace(defaults, name=f"{bot.name} (rival)")], settings, runtime)
        budget = _budget(plan.matches, len(seating.tables) * settings.players)
        logs = stack.enter_context(open_logs(output.logs, writing=True))
        store = stack.enter_context(open_store(output.store, writing=True))

        def plan_test(pairing: Pairing, deals: int, is_skipped: bool = False) -> MatchConditions:
            """Only the final test's matches count in the store, so that it shows as a comparison."""
            ids = [match.id for deal in range(deals) for match in pairing.matches(deal)]
            manifest = manifest_of(pairing.settings, runtime, seating.factory.fingerprint, pairing.snapshots)
            manifest = replace(manifest, planned=len(ids), is_tuning=True, skips_final_test=is_skipped)
            store.write_plan(ids, manifest)
            return manifest.conditions

        draft = Pairing(_with_params(defaults, some, "best"), defaults, against, settings, runtime)
        _say_if_changed(bot.name, draft, store, progress)
        player = _Player(loaded, store, logs, plan_test(draft, 0))
        search = Search(plan.parameters, budget, shown_seed(settings))
        effort = _search(search, budget, defaults, seating, player, settings, progress)
        best = search.best()
        pairing = Pairing(_with_params(defaults, best, "best"), defaults, against, settings, runtime)
        if is_same := _has_already(defaults, loaded.entrants.info[bot.name], best):
            comparison = pairing.judge_as_same_bot(_FINAL_TEST)
        else:
            deals = _test_deals(pairing, plan.max_deals, player)
            comparison = pairing.judge(deals, _FINAL_TEST, plan.max_deals, progress)
        plan_test(pairing, comparison.deals, is_skipped=is_same)
        save_standings(store, adds_to_history=not is_same)
    if player.reused:
        progress.notify(f"Reused {player.reused:,} stored matches, and played {player.played:,}.")
    counts = len(effort.candidates), effort.matches, player.played, dict(effort.forfeits)
    return Tuning(bot.name, best, search.effects(), comparison, *counts)


def usual_folder(bot: Entry) -> Path:
    return Path("results", sanitize_filename(f"tune-{bot.name.partition(':')[0]}"))


def _check_has_defaults(bot: Entry, probe: Entry, entrants: Entrants) -> None:
    if probe.name in entrants.admitted and bot.name not in entrants.admitted:
        why = f"the final test needs {bot.name} as it is, but it plays only with values from --param"
        cure = f"give it defaults in its code, or after its name, as in {probe.name}"
        raise UsageError(*entrants.reasons(), f"{why}; {cure}")


def _excuse_forfeits(probe: Entry, entrants: Entrants, progress: ProgressListener) -> None:
    """Its values may be too slow or crash, and finding better ones is the search's job."""
    refusal = next((one for one in entrants.refused if one.entry is probe), None)
    if refusal and refusal.cause is Cause.FAULT:
        entrants.refused.remove(refusal)
        if not entrants.refused:  # otherwise there will be no search
            progress.notify(
                f"The search will try to avoid values like those of {probe.name} ({refusal.reason})."
            )


def _say_if_changed(bot: str, pairing: Pairing, store: Store, progress: ProgressListener) -> None:
    earlier, versions = store.last_manifest(), {one.name: one.version for one in pairing.snapshots}
    if not earlier or earlier.settings.format != pairing.settings.format:
        return  # with other rivals, the same files may play as another version
    if earlier.lineup.get(bot) not in (None, versions.get(bot)):
        why = "Every file in a bot's folder is part of it, even a log"
        progress.notify(f"{bot} has changed since the last tuning, so this is another search. {why}.")


def _budget(matches: int, matches_per_deal: int) -> Budget:
    if matches < (least := least_matches(matches_per_deal)):
        raise UsageError(f"a search with these rivals takes at least {count_matches(least)}; raise --matches")
    return Budget.of(matches, matches_per_deal)


def _candidate_name(name: str, params: Mapping[str, Any]) -> str:
    changed = name_with(name, params)
    return f"{name} (tuned)" if changed == name else changed


def _with_params(defaults: BotSnapshot, params: Mapping[str, Any], purpose: str) -> BotSnapshot:
    """It shares the bot's files and build."""
    return replace(
        defaults,
        name=_candidate_name(defaults.name, params),
        version=digest(purpose, defaults.version, params),
        params=json.dumps(json.loads(defaults.params) | params),
    )


def _has_already(bot: BotSnapshot, info: BotInfo, params: Mapping[str, Any]) -> bool:
    """They are compared as JSON, since a bot can tell 1 from 1.0 and from true."""
    own = info.default_params | {name: json.dumps(value) for name, value in json.loads(bot.params).items()}
    return all(own.get(name) == json.dumps(value) for name, value in params.items())


def _search(
    search: Search,
    budget: Budget,
    defaults: BotSnapshot,
    seating: Seating,
    player: _Player,
    settings: Settings,
    progress: ProgressListener,
) -> _Effort:
    each = budget.candidates * budget.deals * len(seating.tables) * settings.players
    effort = _Effort()
    with progress.step("matches"):
        for generation in range(budget.generations):
            candidates = search.next_generation()
            bots = [
                replace(_with_params(defaults, one.params, "candidate"), is_kept_warm=False)
                for one in candidates
            ]
            matches = [list(seating.matches(bot, one.deals, "tune")) for bot, one in zip(bots, candidates)]
            for records in player.play([*bots, *seating.snapshots], [*chain(*matches)]):
                if player.has_caught_up:  # or stored matches would count in the rate of play
                    remark = f"generation {generation + 1} of {budget.generations}"
                    progress.update(generation * each + len(records), budget.generations * each, remark)
            worst = worst_payoff(records.values(), settings.rating)
            scores = []
            for bot, own in zip(bots, matches):
                played, name = [records[match.id] for match in own], bot.name
                deals = groupby(played, attrgetter("deal"))
                scores.append([fmean(score_of(one, name, worst) for one in deal) for _, deal in deals])
                effort.forfeits.update(
                    name for one in played for fault in one.faults if one.bots[fault.seat] == name
                )
            search.take_scores(scores)
            effort.candidates.update(bot.name for bot in bots)
            effort.matches += len(records)
    return effort


def _test_deals(pairing: Pairing, max_deals: int, player: _Player) -> Iterator[list[Record]]:
    step = _TEST_DEALS_PER_WORKER * player.executor.workers
    for first in range(0, max_deals, step):
        matches = [
            one for deal in range(first, min(max_deals, first + step)) for one in pairing.matches(deal)
        ]
        *_, records = player.play(pairing.snapshots, matches)
        for _, deal in groupby(matches, attrgetter("deal")):
            yield [records[match.id] for match in deal]
