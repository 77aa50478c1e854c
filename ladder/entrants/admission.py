"""Decide which of a config's bots play. One entrant's mistake never stops the others."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ladder.config.model import Config, Entry
from ladder.config.nodes import Problems
from ladder.core.errors import nearest
from ladder.core.hashing import digest, hashed_form
from ladder.core.logs import LogEntry
from ladder.core.records import FaultKind
from ladder.core.standings import Exclusion
from ladder.entrants.snapshot import take_snapshot
from ladder.games.registry import game_names
from ladder.play.jobs import AdmissionJob, AdmissionResult, Executor
from ladder.runtime.bot_files import UnusableFiles
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.settings import RuntimeSettings


@dataclass
class Entrants:
    snapshots: dict[str, BotSnapshot] = field(default_factory=dict)
    excluded: list[Exclusion] = field(default_factory=list)
    excluded_versions: dict[str, str] = field(default_factory=dict)
    log_entries: list[LogEntry] = field(default_factory=list)
    passed_trials: set[str] = field(default_factory=set)

    def exclude(self, name: str, kind: str, reason: str, version: str = "") -> None:
        self.excluded.append(Exclusion(name, str(kind), reason))
        self.excluded.sort(key=lambda one: one.bot)
        if version:
            self.excluded_versions[name] = version

    def reasons(self) -> list[str]:
        return [f"{one.bot} is excluded ({one.kind}): {one.reason}" for one in self.excluded]


def admit(
    config: Config, runtime: RuntimeSettings, executor: Executor, work: Path, passed: Container[str] = ()
) -> Entrants:
    """Every bot is loaded on every run, since packages come and go; it has trials until it passes them."""
    admitted, problems, trials = Entrants(), Problems(), config.settings.trials
    candidates = _copy_bots(config, runtime, work, admitted)
    conditions = digest(hashed_form(runtime), trials)
    keys = {snapshot.version: digest(snapshot.version, conditions) for _, snapshot in candidates}
    jobs = (AdmissionJob((one,), 0 if keys[one.version] in passed else trials) for _, one in candidates)
    verdicts = {
        one.version: one for batch in executor.run(jobs) for one in batch if isinstance(one, AdmissionResult)
    }
    for entry, snapshot in candidates:
        verdict = verdicts[snapshot.version]
        info = verdict.info
        admitted.log_entries += verdict.log_entries
        if not info.plays(runtime.game):
            if not entry.globbed:
                plays = ", ".join(info.games or ["no game"])
                why = f"{entry.name} plays {plays}, not {runtime.game}; remove it, or change its `games`"
                problems.add(entry.where, "bots", why)
            elif _misspells(info.games or (), runtime.game):
                why = f"{snapshot.main}: its `games` names an unknown game; did you mean {runtime.game}?"
                admitted.exclude(entry.name, FaultKind.LOAD, why, snapshot.version)
        elif (mismatch := info.params_problem) and not entry.globbed:
            problems.add(entry.where, "bots.params", f"{entry.name}: {mismatch}")
        elif mismatch:
            admitted.exclude(entry.name, FaultKind.LOAD, f"{snapshot.main}: {mismatch}", snapshot.version)
        elif verdict.failure:
            admitted.exclude(entry.name, verdict.failure, verdict.reason, snapshot.version)
        else:
            admitted.passed_trials.add(keys[snapshot.version])
            admitted.snapshots[entry.name] = snapshot
    problems.check()
    return admitted


def _misspells(declared: tuple[str, ...], game: str) -> bool:
    return any(nearest(name, [game]) and name not in game_names() for name in declared)


def refuse_untrusted(entries: Iterable[Entry], runtime: RuntimeSettings) -> None:
    problems = Problems()
    for entry in entries:
        if entry.command and runtime.isolation == "sandbox" and not entry.trusted:
            cure = "add `trusted: true` if you trust it with this machine"
            problems.add(
                entry.where, "bots.trusted", f"{entry.name} is a command, which no sandbox holds; {cure}"
            )
    problems.check()


def _copy_bots(
    config: Config, runtime: RuntimeSettings, work: Path, admitted: Entrants
) -> list[tuple[Entry, BotSnapshot]]:
    refuse_untrusted(config.bots, runtime)
    problems, copies = Problems(), []
    for entry in config.bots:
        try:
            if entry.refusal:
                raise UnusableFiles(entry.refusal)
            copies.append((entry, take_snapshot(entry, config.folder, work)))
        except UnusableFiles as unfit:
            if entry.globbed:
                admitted.exclude(entry.name, FaultKind.LOAD, str(unfit))
            else:
                problems.add(entry.where, "bots", f"{entry.name}: {unfit}")
    problems.check()
    return copies
