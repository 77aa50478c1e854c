"""What a course's store says of each student. Marks and feedback are both made of this."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from statistics import fmean

from ladder.analysis.standings import read_standings
from ladder.config.model import Config
from ladder.core.errors import UsageError, listed
from ladder.core.logs import LogEntry, MoveTimes
from ladder.core.records import share_outranked
from ladder.course.import_notes import read_notes
from ladder.course.roster import Student, read_roster
from ladder.entrants.admission import DISQUALIFIED
from ladder.entrants.find import Entry, find_entries, is_excluded
from ladder.entrants.snapshot import read_snapshot
from ladder.formats.registry import format_class
from ladder.rating.intervals import Score, score_with_interval
from ladder.runtime import machine
from ladder.runtime.bot_files import UnusableFiles
from ladder.store.folder import OutputFolder
from ladder.store.logs import Logs, open_logs
from ladder.store.store import Store, open_store


class CourseResults:
    def __init__(self, config: Config, store: Store, logs: Logs | None) -> None:
        self.config, self.store, self._logs = config, store, logs
        self.has_logs = logs is not None
        self.manifest = store.manifest()
        self.standings = read_standings(store)
        self.roster = read_roster(config)
        self.notes = read_notes(config.roster) if config.roster else {}
        found = find_entries(config)
        self.entries = {entry.name: entry for entry in (*found.misfits, *found.entries)}
        settings = self.manifest.settings
        self.baselines = format_class(settings).baselines(settings)
        self._excluded = {one.bot: one for one in self.manifest.excluded}
        self._versions = self.manifest.versions()
        others = {*self.baselines, *format_class(settings).fillers(settings)}
        self.entrants = sorted({*self.manifest.lineup, *self._excluded} - others)
        self.students = self.roster.students if self.roster else [Student(id=bot) for bot in self.entrants]

    @cached_property
    def scores(self) -> dict[str, dict[str, Score]]:
        """By entrant and baseline, as far as they have played."""
        by_deal = defaultdict[tuple[str, str], list[float]](list)
        entrants = set(self.entrants)
        for (table, _), outcomes in self.store.outcomes_by_table().items() if self.baselines else ():
            (bot,), (baseline,) = entrants.intersection(table), set(table).intersection(self.baselines)
            by_deal[bot, baseline].append(
                fmean(share_outranked(one.ranks, one.bots.index(bot)) for one in outcomes)
            )
        return {
            bot: {one: score_with_interval(by_deal[bot, one]) for one in self.baselines if by_deal[bot, one]}
            for bot in self.entrants
        }

    def log(self, bot: str) -> list[LogEntry]:
        """Of its present version, in the counted matches and its trials."""
        entries = self._logs.entries(self._versions[bot]) if self._logs and bot in self._versions else []
        return [entry for entry in entries if not entry.is_from_a_match or self.store.is_planned(entry.match)]

    @cached_property
    def move_times(self) -> dict[str, MoveTimes]:
        by_version = self._logs.move_times() if self._logs else {}
        return {bot: by_version[version] for bot, version in self._versions.items() if version in by_version}

    def why_absent(self, student: Student) -> str | None:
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
        return "nothing was entered"

    def unplayed_change(self) -> str | None:
        """A key of the config that is not as the last run had it."""
        asked, played = self.config.settings, self.manifest.settings
        for key in ("game", "players", "rules", "format", "deals", "matches", "seed", "limits"):
            if getattr(asked, key) != getattr(played, key):
                return key
        barred = {bot for bot, one in self._excluded.items() if one.kind == DISQUALIFIED}
        to_bar = {bot for bot in self.entrants if is_excluded(bot, self.config)}
        return "exclude" if barred != to_bar else None

    def unconfined_matches(self) -> int:
        """How many counted matches had less isolation than the config asks for."""
        asked = self.config.settings.isolation
        if asked in ("auto", "sandbox") or (asked == "best" and machine.has_sandbox()):
            return len(self.store.unconfined())
        return self.standings.matches if asked != "none" and self.standings.isolation == "none" else 0

    @cached_property
    def unplayed_entries(self) -> list[str]:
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

    def warnings(self) -> Iterator[str]:
        if self.unplayed_entries:
            changed = f"These have changed, come or gone since the last run: {listed(self.unplayed_entries)}"
            yield f"{changed}. There are no points until you run it again."
        if self.roster:
            yield from self.roster.name_warnings(self.entrants)
            if strangers := sorted(set(self.entrants) - {student.bot for student in self.students}):
                yield f"These bots are nobody's on the roster: {listed(strangers)}."


@contextmanager
def course_results(config: Config) -> Iterator[CourseResults]:
    output = OutputFolder(config.output)
    if not output.store.exists():
        cure = f"play it first, with `ladder run {config.source}`, or go to the folder that it was run from"
        raise UsageError(f"there is no {output.store}; {cure}")
    output.check_config(config.file)
    with ExitStack() as stack:
        logs = stack.enter_context(open_logs(output.logs)) if output.logs.exists() else None
        results = CourseResults(config, stack.enter_context(open_store(output.store)), logs)
        if output.was_for_another_path(config.file) and results.unplayed_entries:
            why = f"{config.output} was played from a config at another path, and with other entries"
            raise UsageError(
                f"{why}; if this is that config, run it first, and if not, give it another `name`"
            )
        yield results
