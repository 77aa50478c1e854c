"""How each platform lays out a download. Every module in this folder is one `Platform`."""

import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Protocol, cast

from ladder.submissions.handed_in import HandedIn, Items, Sender
from ladder.submissions.people import People, Person


class Platform(Protocol):
    """One that takes feedback back in a zip also has a `feedback_path`."""

    ORDER: (
        int  # a lower number has the first pick of a download, which suits a layout that is hard to mistake
    )

    def is_its_name(self, name: str, people: People) -> bool:
        """Whether this file or folder is surely one submission, and not a whole download."""

    def take(self, items: Items, people: People) -> list[HandedIn]:
        """Remove the items that fit this layout, and return them as submissions."""

    def owners(self, sender: Sender, people: People) -> set[Person]:
        """Return everyone whom this sender could be."""


@cache
def platforms() -> dict[str, Platform]:
    """By name, in the order in which to try them."""
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    found = {name: cast(Platform, import_module(f"{__name__}.{name}")) for name in names}
    return dict(sorted(found.items(), key=lambda item: item[1].ORDER))


def feedback_paths() -> dict[str, Callable[[Sender, str], str | None]]:
    """By platform: where in a zip the page goes for a sender and their attachment, if it can go anywhere."""
    return {name: one.feedback_path for name, one in platforms().items() if hasattr(one, "feedback_path")}
