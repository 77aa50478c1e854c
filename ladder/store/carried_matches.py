"""A few matches that a web page carries in itself, so that `ladder replay` can take that page as WHERE."""

import re
from pathlib import Path

import msgspec
from msgspec import Struct

from ladder.core.errors import UsageError, listed
from ladder.core.limits import MB
from ladder.core.records import Record
from ladder.core.text_files import read_text_file
from ladder.store.schema import MatchConditions

_IN_A_PAGE = re.compile(r'<script type="application/json" id="carried-matches">([^<]*)</script>')


class CarriedMatches(Struct, frozen=True):
    conditions: MatchConditions
    records: list[Record]

    def find(self, start_of_id: str) -> Record:
        found = [one for one in self.records if one.id.startswith(start_of_id.strip().lower())]
        if len(found) != 1:
            cure = f"it has {listed([one.id for one in self.records]) or 'no matches'}"
            raise UsageError(f"no one match on that page has the id {start_of_id[:60]!r}; {cure}")
        return found[0]


def is_page(where: Path) -> bool:
    return where.suffix.lower() in (".html", ".htm")


def read_carried_matches(page: Path) -> CarriedMatches:
    found = _IN_A_PAGE.search(read_text_file(page, 20 * MB, "name your feedback page").text)
    try:
        return msgspec.json.decode(found[1] if found else "", type=CarriedMatches)
    except msgspec.DecodeError:
        raise UsageError(f"{page} carries no matches; name a feedback page, as it was sent to you") from None
