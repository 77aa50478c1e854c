"""The public names of students' bots: check those in the roster, and make up the rest."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import count, product
from random import SystemRandom

from pathvalidate import is_valid_filename

from ladder.core.errors import Problems, UsageError
from ladder.course.roster import Roster, Student, squeezed, words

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


def complete_aliases(roster: Roster, reserved: Collection[str], in_use: Collection[str]) -> list[Student]:
    """Give every student an alias, and list those who had none. Nothing is saved.

    Both sets of bots' names are in lower case. An alias may be one that is `in_use`, as its own entry's is.
    """
    teams = defaultdict[object, list[Student]](list)
    for student in roster.students:
        teams[student.team.casefold() or student].append(student)
    _check(roster, list(teams.values()), reserved, in_use)
    lacking = [student for student in roster.students if not student.alias]
    if len(lacking) == len(roster.students) and (orphans := sorted(filter(_looks_made_up, in_use))):
        why = f"has no aliases, but there are entries under made-up ones, such as {orphans[0]}"
        cure = "put its column `alias` back; or remove the entries, and import all the downloads again"
        raise UsageError(f"{roster.sheet.path}: {why}; {cure}")
    taken = {*reserved, *in_use, *(student.alias.lower() for student in roster.students)}
    fresh = (name for name in _made_up(roster) if name not in taken)
    for team in teams.values():
        alias = next((student.alias for student in team if student.alias), None) or next(fresh)
        for student in team:
            student.alias = alias
    return lacking


def save_aliases(roster: Roster, students: list[Student]) -> None:
    roster.save_column("alias", {student.line: student.alias for student in students})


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
    roster: Roster, teams: list[list[Student]], reserved: Collection[str], in_use: Collection[str]
) -> None:
    problems = Problems()
    private = {squeezed(text) for one in roster.students for text in (one.id, one.name, *one.emails)} - {""}
    owners: dict[str, Student] = {}
    for team in teams:
        named = [student for student in team if student.alias]
        for student in named:
            alias, owner = student.alias, owners.setdefault(student.alias.lower(), student)
            if not (is_fit_for_a_file(alias) or alias.lower() in in_use):
                why = f"will not do as a file's name; use up to {_LONGEST} letters, digits, - and _"
            elif squeezed(alias) in private:
                why = "is a student's id or name, and would be published; empty the cell to get one made up"
            elif alias.lower() in reserved:
                why = "is the name of one of the config's own bots; choose another"
            elif alias != named[0].alias:
                why = f"is not that of the same team on line {named[0].line}; give a team one alias"
            elif owner not in team:
                why = f"is also on line {owner.line}; choose another, or give both the same `team`"
            else:
                continue
            problems.add(f"{roster.sheet.path}, line {student.line}", "", f"the alias {alias[:70]!r} {why}")
    problems.check()
