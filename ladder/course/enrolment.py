"""Open a config's entries together with its roster, so that each bot has its owners. A club has no roster."""

import json
import shlex
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from ladder.config.model import Config
from ladder.core.errors import Problems, UsageError, listed, suggest
from ladder.course.aliases import check_none_is_lost, give_alias, settle_aliases
from ladder.course.class_list import NO_COLUMNS, ClassList, Columns
from ladder.course.roster import read_roster
from ladder.entrants.entries_folder import EntriesFolder, has_register, open_entries
from ladder.entrants.readiness import why_not_ready
from ladder.submissions.people import People, Person
from ladder.submissions.register import Unmatched

# To "read" also brings the folder up to date. To "look" or "try" writes nothing.
Purpose = Literal["hand in", "regroup", "try", "change", "read", "look"]


class Enrolment:
    def __init__(self, folder: EntriesFolder, columns: Columns, purpose: Purpose) -> None:
        makes_up_aliases = purpose in ("hand in", "regroup", "try")
        self.folder, self.register = folder, folder.register
        self.columns = json.loads(self.register.settings.get("columns", "{}")) | dict(columns)
        self.roster = read_roster(folder.config, self.columns)
        self.noun = "student" if self.roster else "entrant"
        self.unnamed: list[Person] = []  # who got their alias just now
        self.in_other_teams: list[Person] = []  # on the roster, than when their work was handed in
        if self.roster:
            if makes_up_aliases:
                check_none_is_lost(self.roster, folder)
            with self.register.step():
                had_alias = {one.id for one in self.roster.students if one.alias} | {
                    one.id for one in self.register.people.values()
                }
                self.in_other_teams = settle_aliases(
                    self.roster, folder, makes_up_aliases, purpose == "regroup"
                )
                self.unnamed = [one for one in self.roster.students if one.alias and one.id not in had_alias]
                self._remember_columns()
            self._find_entries_under_ids()
        self.config = replace(folder.config, exclude=tuple(map(self.bot_of, folder.config.exclude)))

    def _remember_columns(self) -> None:
        """Then the next command needs no --columns."""
        assert self.roster
        used = {kind: heading for kind, heading in self.columns.items() if kind in self.roster.table.named}
        if json.dumps(used) != self.register.settings.get("columns", "{}"):
            self.register.settings["columns"] = json.dumps(used)

    def _find_entries_under_ids(self) -> None:
        """An organiser may put a student's bot in the folder by hand, named after their id."""
        for student in self.students:
            if (
                student.id.casefold() in self.register.entrants
                and student.alias.casefold() not in self.register.entrants
            ):
                student.alias = ""

    def check_columns(self, columns: Columns, *other_tables: ClassList) -> None:
        """Raise UsageError if one of these headings is in no file that this command reads."""
        tables = [*([self.roster.table] if self.roster else []), *other_tables]
        if columns and not tables:
            raise UsageError(f"--columns is for a roster, and {self.config.source} has none; leave it out")
        for table in tables[:1]:
            table.check_has(
                {
                    kind: one
                    for kind, one in columns.items()
                    if not any(kind in other.named for other in tables)
                }
            )

    @property
    def students(self) -> list[Person]:
        """Without a roster, each entrant stands for one."""
        if self.roster:
            return self.roster.students
        return [Person(id=one.name, alias=one.name) for _, one in sorted(self.register.entrants.items())]

    @cached_property
    def people(self) -> People:
        """The students, with the numbers that the platforms have had for them."""
        students = self.students
        by_id = {one.id.casefold(): one for one in students}
        for account in self.register.accounts.values():
            student = by_id.get(account.owner.casefold())
            if student and account.sender.number and not account.is_for_a_team:
                student.numbers.add((account.sender.platform, account.sender.number))
        return People(students)

    @cached_property
    def _by_id(self) -> dict[str, Person]:
        return {one.id.casefold(): one for one in self.students}

    def student(self, identity: str) -> Person | None:
        return self._by_id.get(identity.casefold())

    def ids_by_bot(self) -> dict[str, list[str]]:
        """The keys are casefolded."""
        ids = defaultdict(list)
        for student in self.students:
            ids[student.bot.casefold()].append(student.id)
        return ids

    def bot_of(self, who: str) -> str:
        """`who` is an id or a bot's name. One that is neither comes back as it is."""
        student = self.student(who) if self.roster else None
        return student.bot if student else self.register.bot_of(who)

    def find(self, who: str) -> str:
        """As `bot_of`, but it must be an entrant's."""
        bot, known = self.bot_of(who).casefold(), {one.bot.casefold(): one.bot for one in self.students}
        known |= {key: entrant.name for key, entrant in self.register.entrants.items()}
        if bot in known:
            return known[bot]
        if bot in self.folder.reserved:
            raise UsageError(
                f"{who} is one of the config's own bots; to take it out, name it under `exclude`"
            )
        names = [*(one.id for one in self.students), *known.values()]
        cure = suggest(who, dict.fromkeys(names)) if names else "nobody has entered yet"
        raise UsageError(f"no {self.noun} or bot is called {who[:60]!r}; {cure}")

    def alias_for(self, student: Person) -> str:
        """The name under which to enter what they hand in. Call it within a step."""
        if self.roster and not student.alias:
            if record := self.register.people.get(student.id.casefold()):
                self.register.rename(student.id, record.bot)
                student.alias = record.bot
            else:
                give_alias(student, self.roster, self.folder)
        return student.alias

    def unmatched(self) -> list[Unmatched]:
        """Where configs share a folder, one that has had imports of its own leaves the others' to them."""
        key, everything = self.folder.config_key, list(self.register.unmatched.values())
        has_own = any(one.startswith(f"{key}\n") for one in self.register.downloads)
        return [
            one
            for one in everything
            if not one.is_settled
            and (
                one.submission.config == key
                or not (has_own and self.folder.has_config(one.submission.config))
            )
        ]

    def strays(self) -> list[str]:
        """The entries that are nobody's on the roster, and that nobody has withdrawn or excluded."""
        if not self.roster:
            return []
        owned, excluded = self.ids_by_bot(), {name.casefold() for name in self.config.exclude}
        return [
            entrant.name
            for key, entrant in sorted(self.register.entrants.items())
            if key not in owned and key not in excluded
            if self.folder.rule.current(entrant).submission and not self.folder.other_game(key)
        ]

    def unsettled(self) -> Iterator[str]:
        """What the organiser must decide before there can be marks, each with the command for it."""
        config = shlex.quote(self.config.source)
        if why := why_not_ready(self.folder):
            yield why
        if sources := list(dict.fromkeys(one.submission.source for one in self.unmatched())):
            cure = f"settle each with `ladder entries assign {config} SOURCE WHO`, or `... SOURCE --nobody`"
            yield f"these submissions are unmatched: {listed(sources)}; {cure}"
        if strays := self.strays():
            owners = {one.bot.casefold(): one.id for one in self.register.people.values()}
            names = [
                f"{bot} ({owners[bot.casefold()]})" if bot.casefold() in owners else bot for bot in strays
            ]
            cure = f"give each to a student with `ladder entries assign {config} BOT ID`"
            cure += f", or take it out with `ladder entries withdraw {config} BOT`"
            yield f"these entries are nobody's on the roster: {listed(names)}; {cure}"
        if unclear := [
            one.name for one in self.register.entrants.values() if self.folder.rule.current(one).is_unclear
        ]:
            cure = f"choose with `ladder entries restore {config} WHO N`"
            yield f"these have several submissions that cannot be put in order: {listed(unclear)}; {cure}"

    def team_warnings(self) -> Iterator[str]:
        if ids := [one.id for one in self.in_other_teams]:
            why = f"The roster's teams have changed for {listed(ids)}, but here they stay as they were"
            yield f"{why}. To apply it, type `ladder entries regroup {shlex.quote(self.config.source)}`."

    def warnings(self) -> list[str]:
        found = (
            list(
                self.roster.warnings(
                    one.name
                    for one in self.register.entrants.values()
                    if self.folder.rule.current(one).submission
                )
            )
            if self.roster
            else []
        )
        found += self.team_warnings()
        return found + [f"{sentence[0].upper()}{sentence[1:]}." for sentence in self.unsettled()]

    def check_adjustments(self) -> None:
        """An id that is mistyped there would quietly cost someone their extension or their points."""
        problems, known = Problems(), {*self.ids_by_bot(), *self.register.entrants}
        known |= {entry.name.casefold() for entry in self.folder.found}
        for one in self.folder.adjustments:
            if (
                self.bot_of(one.who).casefold() not in known
                and one.who.casefold() not in self.register.people
            ):
                cure = suggest(one.who, [student.id for student in self.students])
                problems.add(one.where, "", f"no {self.noun} has the id {one.who[:60]!r}; {cure}")
        problems.check()


@contextmanager
def enrolment(config: Config, purpose: Purpose, columns: Columns = NO_COLUMNS) -> Iterator[Enrolment]:
    """It holds the register's lock, so no bot may be run meanwhile. At its end the folder is up to date."""
    is_writing = purpose in ("hand in", "regroup", "change") or (
        purpose == "read" and bool(config.roster or has_register(config))
    )
    with open_entries(config, is_writing, _notes_of_earlier_imports(config.roster)) as folder:
        found = Enrolment(folder, columns, purpose)
        if purpose == "read":
            folder.bring_up_to_date()
        yield found
        if purpose != "read":
            folder.bring_up_to_date()


def _notes_of_earlier_imports(roster: Path | None) -> dict[str, str]:
    """Before there was a register, `import` kept these beside the roster, by bot."""
    with suppress(FileNotFoundError, msgspec.DecodeError):
        if roster:
            notes = roster.with_name(f".{roster.stem}-notes.json")
            return msgspec.json.decode(notes.read_bytes(), type=dict[str, str])
    return {}
