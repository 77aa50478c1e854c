"""The public names of students' bots: check those in the roster, remember them, and make up the rest."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain, count, product
from random import SystemRandom

from msgspec.structs import replace
from pathvalidate import is_valid_filename

from ladder.core.errors import Problems, RunError, UsageError
from ladder.course.roster import Roster
from ladder.entrants.entries_folder import EntriesFolder
from ladder.submissions.people import People, Person, in_any_order, squeezed, words
from ladder.submissions.register import Member, Register, open_register

_ADJECTIVES = """
    agile alert amber bold brave brisk calm canny clever cosmic crafty daring deft eager fleet gentle golden
    hardy jolly keen lively loyal lucky mellow merry mighty nimble noble plucky polar quick quiet rapid rustic
    shrewd silent silver sly solar spry steady sunny swift tidy velvet vivid wary witty
"""
_ANIMALS = """
    alpaca badger beaver bison bobcat camel cheetah condor coyote cricket dingo dolphin egret falcon ferret
    gazelle gecko gibbon heron ibex iguana jackal jaguar kestrel koala lemur llama lobster lynx magpie marmot
    meerkat mongoose moose narwhal newt ocelot octopus osprey otter panda pelican penguin puffin quokka
    raccoon salmon stoat tapir toucan turtle walrus weasel wombat yak zebra
"""
_UNFIT_FOR_A_BOT = re.compile(r"#|^\.|^__|\.py$", re.IGNORECASE)  # a copy's mark, and what a glob misreads
_LONGEST = 60


def is_fit_for_a_file(name: str) -> bool:
    is_plain = name.isprintable() and len(name) <= _LONGEST and not _UNFIT_FOR_A_BOT.search(name)
    return is_plain and is_valid_filename(name, platform="universal")


def settle_aliases(roster: Roster, folder: EntriesFolder, makes_up: bool, regroups: bool) -> list[Person]:
    """Give each student the alias that the roster or the register has, and record it. Call it within a step.

    With `makes_up`, the rest get new aliases. Unless it `regroups`, a change of teams does not move work that
    was handed in already. Return the students for whom such a change is waiting.
    """
    register, roster_key = folder.register, folder.key_of(roster.table.path)
    earlier = _earlier_records(roster, register)
    teams = _teams(roster, earlier)
    if waiting := [] if regroups else _in_other_teams_now(teams, earlier, register):
        for student in waiting:
            student.team = earlier[student].team
        teams = _teams(roster, earlier)
    _check(roster, teams, folder, earlier, is_for_submissions=makes_up)
    _keep_earlier_aliases(teams, earlier, register)
    in_use = {entry.name.casefold() for entry in folder.found}
    lacking = [team for team in teams if not team[0].alias and team[0].id.casefold() not in register.entrants]
    if makes_up:
        _make_up(lacking, roster, folder, in_use)
    records = {one.id.casefold(): _record(one, roster_key) for one in roster.students if one.alias}
    replaced = {record.id.casefold() for record in earlier.values()}
    for key, record in register.people.items():
        if key in replaced and key not in records:  # they have another id now, or no alias yet
            del register.people[key]
        elif key not in records and record.roster == roster_key:
            records[key] = replace(record, has_left=True)
    register.people.update({key: one for key, one in records.items() if register.people.get(key) != one})
    return waiting


def _record(one: Person, roster_key: str) -> Member:
    return Member(
        one.id, one.alias, one.team, one.name, one.emails, one.school_ids, frozenset(one.numbers), roster_key
    )


def _in_other_teams_now(
    teams: list[list[Person]], earlier: Mapping[Person, Member], register: Register
) -> list[Person]:
    """One roster serves a whole term, so its teams may be those of a later assignment."""
    before = defaultdict[str, set[Person]](set)
    for student, record in earlier.items():
        before[record.bot.casefold()].add(student)
    found = []
    for team in teams:
        known = [one for one in team if one in earlier]
        bots = {earlier[one].bot.casefold() for one in known}
        has_changed = any(before[bot] != set(known) for bot in bots)
        if (
            has_changed
            and any(bot in register.entrants for bot in bots)
            and not any(one.alias for one in team)
        ):
            found += known
    return found


def _earlier_records(roster: Roster, register: Register) -> dict[Person, Member]:
    """Another export of the same class may go by other ids, so an address or a number finds a student too."""
    ids = {one.id.casefold() for one in roster.students}
    unclaimed = [record for key, record in register.people.items() if key not in ids]
    people, found = People(roster.students), {}
    for record in unclaimed:
        fitting = set[Person]().union(
            *(people.by_school_id[one] for one in record.school_ids),
            *(people.by_email[one] for one in (record.id, *record.emails)),
            *(people.numbered(*one) for one in record.numbers),
        )
        if len(fitting) == 1:
            found[fitting.pop()] = record
    return found | {
        one: register.people[key] for one in roster.students if (key := one.id.casefold()) in register.people
    }


def _teams(roster: Roster, earlier: Mapping[Person, Member]) -> list[list[Person]]:
    """Someone who works alone is a team of one. A list with no column for teams leaves them as they were."""
    table = roster.table
    teams = defaultdict[object, list[Person]](list)
    for student in roster.students:
        if not (table.columns["team"] or table.has_groups or student.alias) and student in earlier:
            student.team = earlier[student].team
        own_alias = student.alias if table.has_groups else ""  # Moodle's groups do not overrule those
        teams[(student.team.casefold(), own_alias) if student.team else student].append(student)
    return list(teams.values())


def _keep_earlier_aliases(
    teams: list[list[Person]], earlier: Mapping[Person, Member], register: Register
) -> None:
    """When teams change, an alias stays with the team that had it, and otherwise with its first claimant."""
    written = [next((one.alias for one in team if one.alias), "") for team in teams]
    aliases, taken = list(written), {alias.casefold() for alias in written}
    for must_be_the_same_team in (True, False):
        for at, team in enumerate(teams):
            for record in (earlier[one] for one in team if one in earlier):
                is_same_team = record.team.casefold() == team[0].team.casefold()
                if record.bot.casefold() in taken or (must_be_the_same_team and not is_same_team):
                    continue
                if not aliases[at]:
                    aliases[at] = record.bot
                    taken.add(record.bot.casefold())
                elif written[at] and is_same_team and written[at].casefold() not in register.entrants:
                    register.rename(record.bot, written[at])  # the organiser has changed the alias
    for team, alias in zip(teams, aliases):
        if alias and register.entrant(alias).name != alias:
            register.rename(alias, alias)  # only its case differs
        for student in team:
            student.alias = alias


def _make_up(teams: list[list[Person]], roster: Roster, folder: EntriesFolder, in_use: set[str]) -> None:
    """A student keeps the alias that they have in another folder of the same course."""
    register, elsewhere = folder.register, dict[str, str]()
    for place in register.place.siblings() if teams else ():
        with suppress(RunError, OSError), open_register(place, writing=False) as sibling:
            elsewhere |= {key: record.bot for key, record in sibling.people.items()}
    taken = {
        *folder.reserved,
        *in_use,
        *register.entrants,
        *(one.alias.casefold() for one in roster.students),
    }
    taken |= {record.bot.casefold() for record in register.people.values()}
    used_elsewhere = set(elsewhere.values())
    fresh = (name for name in _made_up(roster) if name not in used_elsewhere)
    for team in teams:
        known = (elsewhere[key] for one in team if (key := one.id.casefold()) in elsewhere)
        alias = next(name for name in chain(known, fresh) if name.casefold() not in taken)
        taken.add(alias.casefold())
        for student in team:
            student.alias = alias


def give_alias(student: Person, roster: Roster, folder: EntriesFolder) -> None:
    """For one whose entry was put there by hand under their id, and who has now handed in another."""
    team = [one for one in roster.students if one is student or (one.team and one.team == student.team)]
    _make_up([team], roster, folder, set())
    folder.register.rename(team[0].id, student.alias)
    for one in team:
        record = _record(one, folder.key_of(roster.table.path))
        folder.register.people[one.id.casefold()] = record


def check_none_is_lost(roster: Roster, folder: EntriesFolder) -> None:
    """Before the register, the roster alone had the aliases. New ones would part everyone from their work."""
    orphans = sorted(key for key in folder.register.placed if _looks_made_up(key))
    if orphans and not (folder.register.people or any(student.alias for student in roster.students)):
        why = f"has no aliases, but there are entries under made-up ones, such as {orphans[0]}"
        cure = "put its column `alias` back; or remove the entries, and import all the downloads again"
        raise UsageError(f"{roster.table.path}: {why}; {cure}")


def _looks_made_up(name: str) -> bool:
    adjective, _, animal = name.rstrip("0123456789").partition("_")
    return adjective in _ADJECTIVES.split() and animal in _ANIMALS.split()


def _made_up(roster: Roster) -> Iterator[str]:
    """At random, since an alias that followed from an id could be traced back to it."""
    in_names = {word for student in roster.students for word in words(student.name)}
    adjectives, animals = (set(text.split()) - in_names or {"bot"} for text in (_ADJECTIVES, _ANIMALS))
    names = [f"{adjective}_{animal}" for adjective, animal in product(adjectives, animals)]
    for lap in count(1):
        SystemRandom().shuffle(names)
        yield from (name if lap == 1 else f"{name}{lap}" for name in names)


def _check(
    roster: Roster,
    teams: list[list[Person]],
    folder: EntriesFolder,
    earlier: Mapping[Person, Member],
    is_for_submissions: bool,
) -> None:
    problems, in_use = Problems(), {entry.name.casefold() for entry in folder.found}
    private = {squeezed(text) for one in roster.students for text in (one.id, one.name, *one.emails)} - {""}
    holders = defaultdict[str, list[Person]](list)  # of each alias under which something was handed in
    for student, record in earlier.items():
        if record.bot.casefold() in folder.register.entrants:
            holders[record.bot.casefold()].append(student)
    on_the_roster = {record.id for record in earlier.values()}
    gone = {one.bot.casefold(): one for one in folder.register.people.values() if one.id not in on_the_roster}
    owners: dict[str, Person] = {}
    for team in teams:
        named = [student for student in team if student.alias]
        for student in named:
            alias, key = student.alias, student.alias.casefold()
            owner = owners.setdefault(key, student)
            if not (is_fit_for_a_file(alias) or key in in_use):
                why = f"will not do as a file's name; use up to {_LONGEST} letters, digits, - and _"
            elif squeezed(alias) in private and key not in in_use:
                why = "is a student's id or name, and would be published; empty the cell to get one made up"
            elif key in folder.reserved and is_for_submissions:
                why = "is the name of one of the config's own bots; choose another"
            elif alias != named[0].alias:
                why = f"is not that of the same team on line {named[0].line}; give a team one alias"
            elif owner not in team:
                why = f"is also on line {owner.line}; choose another, or give both the same `team`"
            elif holders[key] and set(holders[key]).isdisjoint(team):
                why = f"has the submissions of {holders[key][0].id}; give it back to them, or empty the cell"
            elif key in folder.register.entrants and not holders[key] and _is_another(student, gone.get(key)):
                why = (
                    f"has the submissions of {gone[key].id}, who has left; choose another, or empty the cell"
                )
            else:
                continue
            problems.add(f"{roster.table.path}, line {student.line}", "", f"the alias {alias[:70]!r} {why}")
    problems.check()


def _is_another(student: Person, record: Member | None) -> bool:
    """Or else only their id may have been corrected."""
    if record and student.emails and record.emails:
        return True  # the same address would have found them
    return bool(
        record and student.name and record.name and in_any_order(student.name) != in_any_order(record.name)
    )
