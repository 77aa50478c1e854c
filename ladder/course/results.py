"""What a course's store says of each student. Marks and feedback are both made of this."""

import shlex
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property

from ladder.analysis.head_to_head import baseline_scores
from ladder.analysis.standings import counted_outcomes, read_standings
from ladder.config.model import Config
from ladder.core.errors import RunError, UsageError, listed
from ladder.core.formatting import played_so_far
from ladder.core.logs import LogEntry, MoveTimes
from ladder.course.class_list import Columns
from ladder.course.enrolment import Enrolment, enrolment
from ladder.entrants.admission import DISQUALIFIED
from ladder.entrants.find import Entry, is_excluded
from ladder.entrants.snapshot import read_snapshot
from ladder.formats.registry import format_class
from ladder.rating.intervals import Score
from ladder.runtime import machine
from ladder.runtime.bot_files import UnusableFiles
from ladder.store.folder import OutputFolder
from ladder.store.logs import Logs, open_logs
from ladder.store.store import Store, open_store
from ladder.submissions.people import Person


class CourseResults:
    def __init__(self, enrolment: Enrolment, store: Store, logs: Logs | None) -> None:
        self.enrolment, self.config, self.store, self._logs = enrolment, enrolment.config, store, logs
        self.has_logs = logs is not None
        self.manifest = store.manifest()
        self.standings = read_standings(store)
        self.roster = enrolment.roster
        self.entries = {entry.name: entry for entry in enrolment.folder.found}
        settings = self.manifest.settings
        self.baselines = format_class(settings).baselines(settings)
        self._excluded = {one.bot: one for one in self.manifest.excluded}
        self._versions = self.manifest.versions()
        others = {*self.baselines, *format_class(settings).fillers(settings)}
        self.entrants = sorted({*self.manifest.lineup, *self._excluded} - others)
        entered = (one.name for one in enrolment.register.entrants.values() if one.game == settings.game)
        self.students = (
            self.roster.students
            if self.roster
            else [Person(id=bot) for bot in sorted({*self.entrants, *entered})]
        )
        self.unplayed_entries = self._unplayed_entries()  # now, while no import can change them

    @cached_property
    def scores(self) -> dict[str, dict[str, Score]]:
        """By entrant and baseline, as far as they have played."""
        if not self.baselines:  # so no match need be read
            return {bot: {} for bot in self.entrants}
        found = baseline_scores(counted_outcomes(self.store, self.manifest), self.manifest.settings)
        return {bot: found.get(bot, {}) for bot in self.entrants}

    def log(self, bot: str) -> list[LogEntry]:
        """Of its present version, in the counted matches and its trials."""
        entries = self._logs.entries(self._versions[bot]) if self._logs and bot in self._versions else []
        return [entry for entry in entries if not entry.is_from_a_match or self.store.is_planned(entry.match)]

    @cached_property
    def move_times(self) -> dict[str, MoveTimes]:
        by_version = self._logs.move_times() if self._logs else {}
        return {bot: by_version[version] for bot, version in self._versions.items() if version in by_version}

    def why_absent(self, student: Person) -> str | None:
        """None if the student's bot plays."""
        bot = student.bot
        if bot in self.baselines:
            return f"the alias {bot} is a baseline's name"
        if bot in self.manifest.lineup:
            return None
        if exclusion := self._excluded.get(bot):
            summaries = [entry.summary for entry in self.log(bot) if entry.kind]
            return f"excluded ({exclusion.kind}): {summaries[-1] if summaries else exclusion.reason}"
        if bot in self.entries:
            return (
                "the entry is newer than the last run"
                if bot in self.unplayed_entries
                else "the entry is for another game"
            )
        rule, entrant = self.enrolment.folder.rule, self.enrolment.register.entrant(bot)
        if ended := rule.current(entrant).ended:
            return (
                "the entry was withdrawn" if ended == "withdrawn" else "the entry was removed from the folder"
            )
        own = [one for one in entrant.submissions if not one.is_void]
        if any(rule.is_too_late(bot, one) for one in own):
            return "it was handed in too late to count"
        if own and own[-1].reason:
            return f"no submission passed its check: {own[-1].reason}"
        return "nothing was entered"

    def unplayed_change(self) -> str | None:
        """A key of the config that is not as the last run had it."""
        asked, played = self.config.settings, self.manifest.settings
        for key in ("game", "players", "rules", "format", "deals", "matches", "seed", "limits", "stop"):
            if getattr(asked, key) != getattr(played, key):
                return key
        if self.config.marks_digest != self.manifest.marks_digest:
            return "marks"
        if self.manifest.conditions.code not in ("", self.config.game.code):
            return "game"
        if (
            played.rating.is_by_payoff != asked.rating.is_by_payoff
            or played.rating.payoff_range != asked.rating.payoff_range
        ):
            return "rating"
        barred = {bot for bot, one in self._excluded.items() if one.kind == DISQUALIFIED}
        to_bar = {bot for bot in self.entrants if is_excluded(bot, self.config)}
        return "exclude" if barred != to_bar else None

    def unconfined_matches(self) -> int:
        """How many counted matches had less isolation than the config asks for."""
        asked = self.config.settings.isolation
        if asked in ("auto", "sandbox") or (asked == "best" and machine.has_sandbox()):
            return len(self.store.unconfined())
        return self.standings.matches if asked != "none" and self.standings.isolation == "none" else 0

    def _unplayed_entries(self) -> list[str]:
        """The bots that have changed, come or gone since the last run."""
        gone = set(self.entrants) - self.entries.keys()
        return sorted({*gone, *(name for name, entry in self.entries.items() if not self._has_played(entry))})

    def _has_played(self, entry: Entry) -> bool:
        """Or was turned away, as it is now."""
        exclusion = self._excluded.get(entry.name)
        if exclusion and exclusion.kind == DISQUALIFIED:
            return True
        with suppress(UnusableFiles):
            version = read_snapshot(entry, self.config)[0].version
            return version == self._versions.get(entry.name) or version in self.manifest.passed_over
        return bool(exclusion)

    def why_no_marks(self) -> list[str]:
        """Reasons, each with its cure. While there are any, `feedback` shows no points either."""
        standings, again = self.standings, f"`ladder run {shlex.quote(self.config.source)}`"
        if unsettled := list(self.enrolment.unsettled()):
            return unsettled
        if key := self.unplayed_change():
            cure = f"play it with {again} and any --set that you gave here, or give the --set that it had"
            if key == "seed" and (seed := self.manifest.settings.seed) != "secret":
                cure = f"add `seed: {seed}` to keep its public deals, or play new ones with {again}"
            return [f"the last run had another `{key}` than the config has; {cure}"]
        if changed := self.unplayed_entries:
            return [f"these have changed, come or gone since the last run: {listed(changed)}; type {again}"]
        if unconfined := self.unconfined_matches():
            why = f"{unconfined:,} matches had less isolation than the config asks for"
            return [f"{why}; play them again with {again}, on a machine that has a sandbox"]
        if not standings.complete:
            return [f"the run is unfinished, with {played_so_far(standings)}; finish it with {again}"]
        return []

    def check_marks_can_be_given(self) -> None:
        if reasons := self.why_no_marks():
            raise RunError(*(f"there are no marks yet, since {reason}" for reason in reasons))

    def warnings(self) -> Iterator[str]:
        if self.roster:
            yield from self.roster.warnings(self.entrants)
            yield from self.enrolment.team_warnings()
            owned = {student.bot for student in self.students}
            if strangers := [
                bot
                for bot in self.entrants
                if bot not in owned and bot.casefold() not in self.enrolment.register.entrants
            ]:
                yield f"These bots are nobody's on the roster, so they earn no marks: {listed(strangers)}."


@contextmanager
def course_results(config: Config, columns: Columns) -> Iterator[CourseResults]:
    output = OutputFolder(config.output)
    if not output.store.exists():
        cure = f"play it first, with `ladder run {config.source}`, or go to the folder that it was run from"
        raise UsageError(f"there is no {output.store}; {cure}")
    output.check_config(config.file)
    with ExitStack() as stack:
        logs = stack.enter_context(open_logs(output.logs)) if output.logs.exists() else None
        store = stack.enter_context(open_store(output.store))
        with enrolment(config, "read", columns) as found:
            found.check_adjustments()
            results = CourseResults(found, store, logs)
        if output.was_for_another_path(config.file) and results.unplayed_entries:
            why = f"{config.output} was played from a config at another path, and with other entries"
            raise UsageError(
                f"{why}; if this is that config, run it first, and if not, give it another `name`"
            )
        yield results
