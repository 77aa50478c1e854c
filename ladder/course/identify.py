"""Tell whose a submission is. Where it could be two students', it is nobody's."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from ladder.core.errors import listed
from ladder.course.roster import Student, squeezed, words
from ladder.submissions.platforms import Sender, Submission

_SUFFIXES = (".py", ".zip", ".ipynb", ".7z", ".gz", ".rar", ".tar", ".tgz", ".txt", ".pdf")
_SHORTEST_ID_IN_A_NAME = 4  # or the 1 of hw_1 would be somebody


class Unclear(Exception):
    """Why a submission is nobody's, with the cure."""


def stem(name: str) -> str:
    """Only a known suffix is cut, since an id or a login may have a dot."""
    while (parts := os.path.splitext(name))[1].lower() in _SUFFIXES:
        name = parts[0]
    return name


def _in_any_order(name: str) -> str:
    return " ".join(sorted(words(name)))


def _rotations(name: str) -> Iterator[str]:
    """Canvas runs a name together, from the surname on."""
    parts = words(name)
    return ("".join(parts[at:] + parts[:at]) for at in range(len(parts)))


def _splits(name: str) -> Iterator[tuple[str, str]]:
    return ((name[: found.start()], name[found.end() :]) for found in re.finditer("-", name))


class _Index:
    def __init__(self, students: list[Student], keys: Callable[[Student], Iterable[str]]) -> None:
        self._students = defaultdict[str, set[Student]](set)
        for student in students:
            for key in filter(None, keys(student)):
                self._students[key.casefold()].add(student)

    def __getitem__(self, key: str) -> set[Student]:
        return self._students.get(key.strip().casefold(), set())


class Identifier:
    def __init__(self, students: list[Student]) -> None:
        self._ids = _Index(students, lambda one: (one.id, *one.other_ids))
        self._emails = _Index(students, lambda one: (*one.emails, one.id))
        self._handles = _Index(students, lambda one: (*one.logins, *one.emails, one.alias))
        self._names = _Index(students, lambda one: map(_in_any_order, (one.name, one.team)))
        self._run_together = _Index(students, lambda one: (*_rotations(one.name), squeezed(one.team)))
        self._repositories = _Index(students, lambda one: (*one.logins, one.id, "-".join(words(one.team))))
        self._assignment: str | None = None

    def is_student(self, name: str) -> bool:
        return bool(self._named_outright(stem(name)) or list(self._assignments(name, logins_only=True)))

    def learn_assignment(self, submissions: list[Submission]) -> None:
        """A login may have hyphens too, so a repository's name is cut where most of them can be."""
        names = (sender.name for one in submissions for sender in one.senders if sender.service == "file")
        votes = Counter(prefix for name in names for prefix in self._assignments(name))
        (first, most), (_, next_most) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
        self._assignment = first if most > max(1, next_most) else None

    def _is_assignment(self, prefix: str) -> bool:
        """With nothing to go by, hw1 and hw-1 are, and hw1-bob may be the start of a stranger's login."""
        if self._assignment:
            return prefix == self._assignment
        return "-" not in prefix or prefix[-1:].isdigit()

    def _assignments(self, name: str, logins_only: bool = False) -> Iterator[str]:
        index = self._handles if logins_only else self._repositories
        return (prefix for prefix, rest in _splits(stem(name)) if index[rest] and not _is_short_number(rest))

    def identify(self, sender: Sender) -> Student:
        """For a team, any of its members. Raises Unclear."""
        find = {
            "moodle": self._in_moodle,
            "canvas": self._in_canvas,
            "gradescope": self._in_gradescope,
            "file": self._by_file_name,
        }
        found = sorted(find[sender.service](sender), key=lambda student: student.line)
        if not found:
            who = f"{sender.name} is" if sender.service == "gradescope" else "it is named after"
            nobody = "not on the roster" if sender.service == "gradescope" else "nobody on the roster"
            raise Unclear(
                f"{who} {nobody}; add the student or their `team`, or import it renamed to their id"
            )
        if len({student.alias for student in found}) > 1:
            ids = listed([student.id for student in found], 5, " or ")
            or_else = (
                ", or use Moodle's grading worksheet as the roster" if sender.service == "moodle" else ""
            )
            raise Unclear(f"it could be from {ids}; import it renamed to the right id{or_else}")
        return found[0]

    def _in_moodle(self, sender: Sender) -> set[Student]:
        """Only the grading worksheet has the number. Before 4.1, a group's name came before a member's."""
        return (
            self._ids[f"participant {sender.number}"]
            or self._names[_in_any_order(sender.name)]
            or {
                student
                for team, name in _splits(sender.name)
                for student in self._names[_in_any_order(name)]
                if squeezed(team) == squeezed(student.team)
            }
        )

    def _in_canvas(self, sender: Sender) -> set[Student]:
        """The roster's ids need not be Canvas's, so a number counts only where the name fits too."""
        name = squeezed(sender.name)
        named = self._run_together[name] or self._ids[sender.name]
        numbered = {
            student
            for student in self._ids[sender.number]
            if not student.name or any(name.startswith(word) for word in words(student.name) if len(word) > 2)
        }
        return (named & numbered) or (named | numbered)

    def _in_gradescope(self, sender: Sender) -> set[Student]:
        if found := self._ids[sender.number] | self._emails[sender.email]:
            return found
        # A namesake with another address, or another id of the same kind, is someone else.
        return {
            one
            for one in self._names[_in_any_order(sender.name)]
            if not (one.emails and sender.email) and not (sender.number.isdigit() and one.id.isdigit())
        }

    def _by_file_name(self, sender: Sender) -> set[Student]:
        name = stem(sender.name)
        if found := self._named_outright(name):
            return found
        inside = {
            student
            for word in re.split(r"[\W_]+", name)
            if len(word) >= _SHORTEST_ID_IN_A_NAME
            for student in self._ids[word]
        }
        parts = words(name)
        runs = (
            " ".join(sorted(parts[at : at + size])) for size in (2, 3) for at in range(len(parts) - size + 1)
        )
        if inside:  # a year may be one student's id, in a file that has another's name
            inside = inside.union(*(self._names[run] for run in runs))
        return inside.union(
            *(
                self._repositories[rest]
                for prefix, rest in _splits(name)
                if self._is_assignment(prefix) and not _is_short_number(rest)
            )
        )

    def _named_outright(self, name: str) -> set[Student]:
        return self._ids[name] or self._handles[name] or self._names[_in_any_order(name)]


def _is_short_number(text: str) -> bool:
    return text.isdigit() and len(text) < _SHORTEST_ID_IN_A_NAME
