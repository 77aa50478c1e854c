"""Decide which of a config's bots play. One entrant's mistake never stops the others."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ladder.config.model import Config, Entry
from ladder.config.nodes import Problems
from ladder.errors import nearest
from ladder.execute.jobs import Audition, Executor, Verdict
from ladder.games.registry import game_names
from ladder.hashing import digest, hashed_form
from ladder.records import FaultKind, Note
from ladder.results import Exclusion
from ladder.seats.contract import Program, Setup
from ladder.seats.sources import Unfit, snapshot


@dataclass
class Field:
    programs: dict[str, Program] = field(default_factory=dict)
    excluded: list[Exclusion] = field(default_factory=list)
    excluded_versions: dict[str, str] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    passed_trials: set[str] = field(default_factory=set)

    def exclude(self, name: str, kind: str, reason: str, version: str = "") -> None:
        self.excluded.append(Exclusion(name, str(kind), reason))
        self.excluded.sort(key=lambda one: one.bot)
        if version:
            self.excluded_versions[name] = version

    def reasons(self) -> list[str]:
        return [f"{one.bot} is excluded ({one.kind}): {one.reason}" for one in self.excluded]


def admit(config: Config, setup: Setup, executor: Executor, work: Path, passed: Container[str] = ()) -> Field:
    """Every bot is loaded on every run, since packages come and go; it has trials until it passes them."""
    admitted, problems, trials = Field(), Problems(), config.settings.trials
    candidates = _copy_bots(config, setup, work, admitted)
    conditions = digest(hashed_form(setup), trials)
    keys = {program.version: digest(program.version, conditions) for _, program in candidates}
    jobs = (Audition((one,), 0 if keys[one.version] in passed else trials) for _, one in candidates)
    verdicts = {one.version: one for batch in executor.run(jobs) for one in batch if isinstance(one, Verdict)}
    for entry, program in candidates:
        verdict = verdicts[program.version]
        profile = verdict.profile
        admitted.notes += verdict.notes
        if not profile.plays(setup.game):
            if not entry.globbed:
                plays = ", ".join(profile.games or ["no game"])
                why = f"{entry.name} plays {plays}, not {setup.game}; remove it, or change its `games`"
                problems.add(entry.where, "bots", why)
            elif _misspells(profile.games or (), setup.game):
                why = f"{program.main}: its `games` names an unknown game; did you mean {setup.game}?"
                admitted.exclude(entry.name, FaultKind.LOAD, why, program.version)
        elif (mismatch := profile.params_problem) and not entry.globbed:
            problems.add(entry.where, "bots.params", f"{entry.name}: {mismatch}")
        elif mismatch:
            admitted.exclude(entry.name, FaultKind.LOAD, f"{program.main}: {mismatch}", program.version)
        elif verdict.failure:
            admitted.exclude(entry.name, verdict.failure, verdict.reason, program.version)
        else:
            admitted.passed_trials.add(keys[program.version])
            admitted.programs[entry.name] = program
    problems.check()
    return admitted


def _misspells(declared: tuple[str, ...], game: str) -> bool:
    return any(nearest(name, [game]) and name not in game_names() for name in declared)


def refuse_untrusted(entries: Iterable[Entry], setup: Setup) -> None:
    problems = Problems()
    for entry in entries:
        if entry.command and setup.isolation == "sandbox" and not entry.trusted:
            cure = "add `trusted: true` if you trust it with this machine"
            problems.add(
                entry.where, "bots.trusted", f"{entry.name} is a command, which no sandbox holds; {cure}"
            )
    problems.check()


def _copy_bots(config: Config, setup: Setup, work: Path, admitted: Field) -> list[tuple[Entry, Program]]:
    refuse_untrusted(config.bots, setup)
    problems, copies = Problems(), []
    for entry in config.bots:
        try:
            if entry.refusal:
                raise Unfit(entry.refusal)
            copies.append((entry, snapshot(entry, config.folder, work)))
        except Unfit as unfit:
            if entry.globbed:
                admitted.exclude(entry.name, FaultKind.LOAD, str(unfit))
            else:
                problems.add(entry.where, "bots", f"{entry.name}: {unfit}")
    problems.check()
    return copies
