"""The people who may have handed something in, and the ways to look them up."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

_LATIN_ACCENTS = ("\u0300", "\u036f")


class Timing(NamedTuple):
    """What a platform says of when something was handed in."""

    time: datetime | None = None  # it may have no time zone
    is_late: bool = False
    late_by: float | None = None  # seconds


@dataclass(eq=False)
class Person:
    id: str
    line: int = 0
    name: str = ""
    alias: str = ""
    team: str = ""
    emails: tuple[str, ...] = ()
    logins: tuple[str, ...] = ()
    school_ids: tuple[str, ...] = ()  # those of the ids that are no platform's own number
    numbers: set[tuple[str, str]] = field(default_factory=set)  # each is a platform, and its own number
    cells: dict[str, str] = field(default_factory=dict)  # what else the roster says, by the kind of column

    @property
    def bot(self) -> str:
        """Without an alias, an entry that the organiser put there by hand."""
        return self.alias or self.id


def words(name: str) -> list[str]:
    """Without case, accents or apostrophes, which platforms drop from a file's name."""
    parts = re.split(r"[\s,._-]+", unicodedata.normalize("NFKD", name).casefold())
    return [word for part in parts if (word := "".join(filter(_is_part_of_a_word, part)))]


def _is_part_of_a_word(char: str) -> bool:
    """In scripts such as Hindi and Thai, the vowels are marks."""
    first, last = _LATIN_ACCENTS
    return char.isalnum() or (unicodedata.category(char).startswith("M") and not first <= char <= last)


def squeezed(name: str) -> str:
    return "".join(words(name))


def in_any_order(name: str) -> str:
    return " ".join(sorted(words(name)))


class Index:
    def __init__(self, people: Iterable[Person], keys: Callable[[Person], Iterable[str]]) -> None:
        self._people = defaultdict[str, set[Person]](set)
        for person in people:
            for key in filter(None, keys(person)):
                self._people[key.casefold()].add(person)

    def __getitem__(self, key: str) -> set[Person]:
        return self._people.get(key.strip().casefold(), set())


class People:
    """Each lookup gives everyone who fits."""

    def __init__(self, everyone: Sequence[Person]) -> None:
        self.everyone = everyone
        self.by_id = Index(everyone, lambda one: (one.id, *one.school_ids))
        self.by_school_id = Index(everyone, lambda one: one.school_ids)
        self.by_email = Index(everyone, lambda one: (*one.emails, one.id))
        self.by_handle = Index(everyone, lambda one: (*one.logins, *one.emails, one.alias))
        self._by_name = Index(everyone, lambda one: [in_any_order(one.name)])
        self._by_team = Index(everyone, lambda one: [squeezed(one.team)])
        self._by_number = Index(everyone, lambda one: map(" ".join, one.numbers))
        self._more: dict[Callable[[Person], Iterable[str]], Index] = {}

    def called(self, name: str) -> set[Person]:
        return self._by_name[in_any_order(name)]

    def in_team(self, name: str) -> set[Person]:
        return self._by_team[squeezed(name)]

    def numbered(self, platform: str, number: str) -> set[Person]:
        return self._by_number[f"{platform} {number}"]

    def named_outright(self, name: str) -> set[Person]:
        return self.by_id[name] or self.by_handle[name] or self.called(name) | self.in_team(name)

    def by(self, keys: Callable[[Person], Iterable[str]]) -> Index:
        """For a platform that has its own way to write who someone is."""
        if keys not in self._more:
            self._more[keys] = Index(self.everyone, keys)
        return self._more[keys]
