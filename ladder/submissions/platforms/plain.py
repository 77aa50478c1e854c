"""Whatever no platform laid out: a file, zip or folder that is named after its owner."""

import re

from ladder.submissions.handed_in import HandedIn, Items, Sender, inside, stem
from ladder.submissions.people import People, Person, words

ORDER = 100

_SHORTEST_ID = 4  # or the 1 of hw_1 would be somebody
_YEAR = re.compile(r"(19|20)\d\d")


def is_its_name(name: str, people: People) -> bool:
    return bool(people.named_outright(stem(name)))


def take(items: Items, people: People) -> list[HandedIn]:
    return [HandedIn(name, [Sender("plain", name)], inside(name, items.pop(name))) for name in sorted(items)]


def owners(sender: Sender, people: People) -> set[Person]:
    name = stem(sender.name)
    if found := people.named_outright(name):
        return found
    found = {person for word in _possible_ids(name) for person in people.by_id[word]}
    parts = words(name)
    runs = (" ".join(parts[at : at + size]) for size in (2, 3) for at in range(len(parts) - size + 1))
    return found.union(*map(people.called, runs)) if found else found  # one's id, but another's name


def _possible_ids(name: str) -> list[str]:
    """A number among other words may be a date or some platform's own, so it must stand out as an id."""
    parts = [word for word in re.split(r"[\W_]+", name) if word]
    long_enough = [word for word in parts if len(word) >= _SHORTEST_ID]
    numbers = [word for word in long_enough if word.isdigit()]
    stands_out = len(numbers) == 1 and numbers[0] in (parts[0], parts[-1]) and not _YEAR.fullmatch(numbers[0])
    return [word for word in long_enough if stands_out or not word.isdigit()]
