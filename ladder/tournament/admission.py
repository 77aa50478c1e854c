"""Decide which of a config's bots play. One entrant's mistake never stops the others."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from ladder.config.model import Config, Entry
from ladder.config.nodes import Problems
from ladder.execute.jobs import Audition, Executor, Verdict
from ladder.identity import digest
from ladder.records import FaultKind, Note
from ladder.results import Exclusion
from ladder.seats.contract import Program, Setup
from ladder.seats.sources import Unfit, snapshot

Trials = dict[str, tuple[str | None, str]]  # the kind of a failure, if any, and its reason


@dataclass
class Field:
    programs: dict[str, Program] = field(default_factory=dict)
    excluded: list[Exclusion] = field(default_factory=list)
    excluded_versions: dict[str, str] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    new_trials: Trials = field(default_factory=dict)

    def exclude(self, name: str, kind: str, reason: str, version: str = "") -> None:
        self.excluded.append(Exclusion(name, str(kind), reason))
        self.excluded.sort(key=lambda one: one.bot)
        if version:
            self.excluded_versions[name] = version

    def reasons(self) -> list[str]:
        return [f"{one.bot} is excluded ({one.kind}): {one.reason}" for one in self.excluded]


def admit(config: Config, setup: Setup, executor: Executor, work: Path, known: Trials) -> Field:
    """Every bot is loaded on every run, since packages come and go; only a new one has trials."""
    admitted, problems, trials = Field(), Problems(), config.settings.trials
    candidates = _copy_bots(config, setup, work, admitted)
    conditions = digest(msgspec.to_builtins(setup), trials)
    keys = {program.version: digest(program.version, conditions) for _, program in candidates}
    jobs = (
        Audition((program,), 0 if keys[program.version] in known else trials) for _, program in candidates
    )
    verdicts = {one.version: one for batch in executor.run(jobs) for one in batch if isinstance(one, Verdict)}
    for entry, program in candidates:
        verdict, key = verdicts[program.version], keys[program.version]
        failure, reason = (verdict.failure, verdict.reason) if verdict.failure else known.get(key, (None, ""))
        admitted.notes += verdict.notes
        if not verdict.profile.plays(setup.game):
            if not entry.globbed:
                plays = ", ".join(verdict.profile.games or ["no game"])
                why = f"{entry.name} plays {plays}, not {setup.game}; remove it, or change its `games`"
                problems.add(entry.where, "bots", why)
        elif (mismatch := verdict.profile.params_problem) and not entry.globbed:
            problems.add(entry.where, "bots.params", f"{entry.name}: {mismatch}")
        elif mismatch:
            admitted.exclude(entry.name, FaultKind.LOAD, f"{program.main}: {mismatch}", program.version)
        else:
            # Other failures are quick to find again, and may be cured without changing the bot.
            if failure in (None, FaultKind.TIMEOUT):
                admitted.new_trials[key] = failure, reason
            if failure:
                admitted.exclude(entry.name, failure, reason, program.version)
            else:
                admitted.programs[entry.name] = program
    problems.check()
    return admitted


def _copy_bots(config: Config, setup: Setup, work: Path, admitted: Field) -> list[tuple[Entry, Program]]:
    problems, copies = Problems(), []
    for entry in config.bots:
        if entry.command and setup.isolation == "sandbox" and not entry.trusted:
            cure = "add `trusted: true` if you trust it with this machine"
            problems.add(
                entry.where, "bots.trusted", f"{entry.name} is a command, which no sandbox holds; {cure}"
            )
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
