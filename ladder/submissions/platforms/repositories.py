"""Repositories named `assignment-login`, as GitHub Classroom and tools like it clone them.

Someone who accepts an assignment twice also has `assignment-login-1`.
"""

import re
from collections import Counter
from collections.abc import Iterator

from ladder.submissions.handed_in import HandedIn, Items, Sender, inside, stem
from ladder.submissions.people import People, Person, words

ORDER = 60

_AGAIN = re.compile(r"-[1-9]$")
_SHORTEST_NUMBER = 4  # or the 1 of hw-1 would be somebody


def is_its_name(name: str, people: People) -> bool:
    return any(people.by_handle[rest] for _, rest in _cuts(name, people))


def take(items: Items, people: People) -> list[HandedIn]:
    cuts = {
        name: list(_cuts(name, people)) for name in sorted(items) if not people.named_outright(stem(name))
    }
    # A login may have hyphens too, so each name is cut where most of them can be.
    votes = Counter(assignment for own in cuts.values() for assignment, _ in own)
    (first, most), (_, next_most) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
    found = []
    for name, own in cuts.items():
        if most > max(1, next_most):
            logins = [login for assignment, login in own if assignment == first]
        else:  # hw1 and hw-1 look like assignments, but hw1-bob may be the start of a stranger's login
            logins = [login for assignment, login in own if "-" not in assignment or assignment[-1].isdigit()]
        if len(logins) == 1:
            found.append(HandedIn(name, [Sender("repositories", logins[0])], inside(name, items.pop(name))))
    return found


def _cuts(name: str, people: People) -> Iterator[tuple[str, str]]:
    """Each way to read the name as an assignment and someone's login."""
    name = stem(name)
    for hyphen in re.finditer("-", name):
        rest = name[hyphen.end() :]
        for login in dict.fromkeys([rest, _AGAIN.sub("", rest)]):
            if people.by(_logins)[login] and not (login.isdigit() and len(login) < _SHORTEST_NUMBER):
                yield name[: hyphen.start()], login
                break


def owners(sender: Sender, people: People) -> set[Person]:
    return people.by(_logins)[sender.name]


def _logins(person: Person) -> tuple[str, ...]:
    return *person.logins, person.id, "-".join(words(person.team))
