"""Which matches were played at each table of an event's rounds."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import ceil

from ladder.core.records import MatchBrief
from ladder.core.standings import Rounds

Place = tuple[int, int]  # a round, and a table in it, both from 0


def matches_by_table(rounds: Rounds, records: Iterable[MatchBrief]) -> dict[Place, list[str]]:
    """Their ids, in an order that tells nothing of the results."""
    played = defaultdict[frozenset[str], list[tuple[int, str]]](list)
    for record in records:
        played[frozenset(record.bots)].append((record.deal, record.id))
    # In Swiss a table may meet again, and then goes on with its deal numbers.
    meetings = Counter(frozenset(table.bots) for tables in rounds for table in tables)
    deals = max((ceil((max(own)[0] + 1) / max(1, meetings[bots])) for bots, own in played.items()), default=1)
    found, before = {}, Counter[frozenset[str]]()
    for number, tables in enumerate(rounds):
        for at, table in enumerate(tables):
            bots = frozenset(table.bots)
            found[number, at] = [one for deal, one in sorted(played[bots]) if deal // deals == before[bots]]
            before[bots] += 1
    return found
