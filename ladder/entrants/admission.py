"""Decide which bots may play. Every command that runs other people's bots admits them here."""

import math
from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import chain
from pathlib import Path
from time import monotonic

from ladder.config.model import Config
from ladder.core.errors import Problems, UsageError, listed, nearest
from ladder.core.hashing import digest, hashed_form
from ladder.core.logs import LogEntry
from ladder.core.progress import ProgressListener
from ladder.core.records import FaultKind
from ladder.core.standings import Exclusion
from ladder.entrants.find import Entry, is_excluded, read_entry
from ladder.entrants.house_bots import is_house_bot
from ladder.entrants.snapshot import read_snapshot
from ladder.games.registry import game_names
from ladder.play.jobs import AdmissionJob, AdmissionResult, Executor
from ladder.runtime.bot_files import UnusableFiles, write_files
from ladder.runtime.build.build_folder import WorkFolders
from ladder.runtime.connection import BotInfo
from ladder.runtime.isolation import CURES, why_no_sandbox
from ladder.runtime.settings import BotSnapshot, RuntimeSettings

DISQUALIFIED = "disqualified"  # an exclusion's kind, beside those of faults


class Cause(Enum):
    DISQUALIFIED = auto()  # by the config's `exclude`
    FILES = auto()  # they cannot be taken, so none of its code ran
    OTHER_GAME = auto()
    PARAMS = auto()
    FAULT = auto()  # on loading, or in every trial


@dataclass(frozen=True)
class Refusal:
    entry: Entry
    cause: Cause
    reason: str  # it names the bot's files, but quotes none
    kind: str = FaultKind.LOAD.value
    snapshot: BotSnapshot | None = None
    games: tuple[str, ...] = ()  # with OTHER_GAME: those that it does play


@dataclass
class Entrants:
    game: str
    admitted: dict[str, BotSnapshot] = field(default_factory=dict)
    refused: list[Refusal] = field(default_factory=list)
    info: dict[str, BotInfo] = field(default_factory=dict)  # of those admitted, unless they are untried
    log_entries: list[LogEntry] = field(default_factory=list)
    passed_trials: set[str] = field(default_factory=set)
    loaded: set[str] = field(default_factory=set)  # the versions that this admission loaded, or failed to
    tried_anew: set[str] = field(default_factory=set)  # those of them whose earlier trials no longer hold
    untried: list[str] = field(default_factory=list)  # admitted for now, since time ran out
    seconds_on_newcomers: float = 0.0

    def excluded(self) -> list[Exclusion]:
        """With the whole reasons, which are for the organiser."""
        return [Exclusion(one.entry.name, one.kind, one.reason) for one in self.shown_refusals()]

    def shown_refusals(self) -> list[Refusal]:
        """Those that the standings show: all but those of bots that are meant for another game."""
        shown = []
        for refusal in sorted(self.refused, key=lambda refusal: refusal.entry.name):
            reason = refusal.reason
            if refusal.cause is Cause.OTHER_GAME:
                if not _is_misspelt(refusal.games, self.game):
                    continue
                reason = f"its `games` names an unknown game; did you mean {self.game}?"
            if refusal.snapshot and refusal.cause is not Cause.FAULT:  # a fault names its own file
                reason = f"{refusal.snapshot.main}: {reason}"
            shown.append(replace(refusal, reason=reason))
        return shown

    def versions_for_other_games(self) -> tuple[str, ...]:
        others = (one.snapshot for one in self.refused if one.cause is Cause.OTHER_GAME)
        return tuple(sorted(snapshot.version for snapshot in others if snapshot))

    def snapshots(self) -> list[BotSnapshot]:
        return [*self.admitted.values(), *(refusal.snapshot for refusal in self.refused if refusal.snapshot)]

    def reasons(self) -> list[str]:
        return [f"{one.bot} is excluded ({one.kind}): {one.reason}" for one in self.excluded()]

    def require_all(self) -> None:
        """For a command that cannot do without any of its bots."""
        if self.refused:
            reasons = self.reasons() or [f"{one.entry.name} {one.reason}" for one in self.refused]
            raise UsageError(*reasons, "`ladder check` shows more")


def admit(
    entries: Sequence[Entry],
    config: Config,
    runtime: RuntimeSettings,
    executor: Executor,
    work: WorkFolders,
    progress: ProgressListener,
    *,
    passed_trials: Container[str] = (),
    checked: Container[str] = (),
    obeys_exclude: bool = False,
    raise_for_named: bool = True,
    refused_before: Container[str] = (),
    seconds_for_newcomers: float = math.inf,
) -> Entrants:
    """Copy each bot, build and load it, and give it trials until it has passed them once.

    Every bot is loaded every time, since packages come and go. An entrant's mistake only refuses that
    entrant. With `raise_for_named`, a bot that was named outright and does not fit is a UsageError.
    The versions that have been `checked` have played their trials already.

    Newcomers are the versions that have neither passed nor been `refused_before`. When their time is up the
    rest are left untried, and the executor is good only for closing. Timing the others could starve play.
    """
    entrants = Entrants(runtime.game)
    if obeys_exclude:
        why = "the config's `exclude` names it"
        barred = [entry for entry in entries if is_excluded(entry.name, config)]
        entrants.refused += [Refusal(entry, Cause.DISQUALIFIED, why, DISQUALIFIED) for entry in barred]
        entries = [entry for entry in entries if not is_excluded(entry.name, config)]
    check_trust(entries, config, runtime, progress)
    candidates = _take_snapshots(entries, config, work, entrants, progress)
    if raise_for_named:
        _check_named(entrants.refused)  # already now, since loading the others may take minutes

    trials = config.settings.trials
    conditions = digest(hashed_form(runtime), trials)
    trial_keys = {snapshot.version: digest(snapshot.version, conditions) for _, snapshot in candidates}
    known: list[AdmissionJob] = []
    newcomers: list[AdmissionJob] = []
    for _, snapshot in candidates:
        has_passed = trial_keys[snapshot.version] in passed_trials or snapshot.version in checked
        jobs = known if has_passed or snapshot.version in refused_before else newcomers
        jobs.append(AdmissionJob((snapshot,), trials=0 if has_passed else trials))
    results = _run(known, executor, progress, "bots loaded", math.inf)
    began = monotonic()
    results |= _run(newcomers, executor, progress, "bots tried", began + seconds_for_newcomers)
    entrants.seconds_on_newcomers = monotonic() - began
    for entry, snapshot in candidates:
        if not (result := results.get(snapshot.version)):
            entrants.admitted[entry.name] = snapshot
            entrants.untried.append(entry.name)
            continue
        entrants.log_entries += result.log_entries
        entrants.loaded.add(snapshot.version)
        if trial_keys[snapshot.version] not in passed_trials or snapshot.version in refused_before:
            entrants.tried_anew.add(snapshot.version)
        if refusal := _refusal(entry, snapshot, result, runtime.game):
            entrants.refused.append(refusal)
        else:
            entrants.admitted[entry.name] = snapshot
            entrants.passed_trials.add(trial_keys[snapshot.version])
            entrants.info[entry.name] = result.info
    if raise_for_named:
        _check_named(entrants.refused)
    return entrants


def _take_snapshots(
    entries: Sequence[Entry],
    config: Config,
    work: WorkFolders,
    entrants: Entrants,
    progress: ProgressListener,
) -> list[tuple[Entry, BotSnapshot]]:
    candidates = []
    with progress.step("bots copied"):
        for done, entry in enumerate(entries):
            progress.update(done, len(entries))
            try:
                snapshot, files = read_snapshot(entry, config, work)
                write_files(Path(snapshot.root), files)
                candidates.append((entry, snapshot))
            except UnusableFiles as unusable:
                entrants.refused.append(Refusal(entry, Cause.FILES, str(unusable)))
    return candidates


def _run(
    jobs: list[AdmissionJob], executor: Executor, progress: ProgressListener, step: str, deadline: float
) -> dict[str, AdmissionResult]:
    """The results by version."""
    results = {}
    waiting = {job.snapshots[0].version: job.snapshots[0] for job in jobs}
    with progress.step(step):
        for batch in chain([[]], executor.run(jobs)):
            for result in batch:
                assert isinstance(result, AdmissionResult)
                results[result.version] = result
                waiting.pop(result.version, None)
            if not waiting or monotonic() > deadline:
                break
            oldest = next(iter(waiting.values()))
            remark = f"{'building or ' if oldest.build else ''}trying {oldest.name[:40]}"
            progress.update(len(results), len(jobs), remark)
    return results


def _refusal(entry: Entry, snapshot: BotSnapshot, result: AdmissionResult, game: str) -> Refusal | None:
    if not result.info.plays(game):
        games = result.info.games or ()
        reason = f"plays {', '.join(games) or 'no game'}, not {game}"
        return Refusal(entry, Cause.OTHER_GAME, reason, snapshot=snapshot, games=games)
    if result.info.params_problem:
        return Refusal(entry, Cause.PARAMS, result.info.params_problem, snapshot=snapshot)
    if result.failure:
        return Refusal(entry, Cause.FAULT, result.reason, kind=result.failure.value, snapshot=snapshot)
    return None


def _check_named(refused: list[Refusal]) -> None:
    problems = Problems()
    for refusal in refused:
        entry, reason = refusal.entry, refusal.reason
        if entry.globbed or refusal.cause in (Cause.DISQUALIFIED, Cause.FAULT):
            continue
        if entry.is_given_by_path:  # so `where` names it, and no key of a config is to blame
            cure = "; choose another bot or game" if refusal.cause is Cause.OTHER_GAME else ""
            problems.add(entry.where, "", reason + cure)
        elif refusal.cause is Cause.FILES:
            problems.add(entry.where, "bots", f"{entry.name}: {reason}")
        elif refusal.cause is Cause.OTHER_GAME:
            problems.add(entry.where, "bots", f"{entry.name} {reason}; remove it, or change its `games`")
        elif entry.has_added_params:
            problems.add(entry.name.partition(":")[0], "", reason)
        else:
            problems.add(entry.where, "bots.params", f"{entry.name}: {reason}")
    problems.check()


def _is_misspelt(declared: tuple[str, ...], game: str) -> bool:
    return any(nearest(name, [game]) and name not in game_names() for name in declared)


def check_trust(
    entries: Sequence[Entry], config: Config, runtime: RuntimeSettings, progress: ProgressListener
) -> None:
    """Raise UsageError if other people's code would run unconfined, and nobody has said that it may."""
    if runtime.isolation != "sandbox" and config.settings.isolation in ("auto", "best"):
        strangers = [entry.name for entry in entries if not _may_run_unconfined(entry, config)]
        if strangers:
            why = f"{why_no_sandbox()}, so nothing would keep these bots from your files"
            raise UsageError(f"{config.source}: {why}: {listed(strangers, 5)}", *CURES)
        progress.notify(f"Using isolation: process, since {why_no_sandbox()}.")


def is_unchanged_house_bot(entry: Entry) -> bool:
    with suppress(UnusableFiles):
        return is_house_bot(read_entry(entry).files)
    return False


def _may_run_unconfined(entry: Entry, config: Config) -> bool:
    is_vouched_for = config.settings.isolation == "best" or entry.is_given_by_path
    never_runs = bool(entry.refusal)
    return is_vouched_for or never_runs or is_unchanged_house_bot(entry)
