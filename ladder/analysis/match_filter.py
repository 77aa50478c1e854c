"""Choose matches by bot, opponent and result."""

from collections.abc import Iterator
from typing import Literal

from ladder.core.errors import UsageError, suggest
from ladder.core.records import MatchBrief, Record
from ladder.formats.registry import format_class
from ladder.store.schema import Manifest
from ladder.store.store import Store

Result = Literal["won", "drawn", "lost", "forfeited"]


def seat_names(manifest: Manifest, bot: str) -> list[str]:
    """The names under which a bot sits, which some formats make those of its copies."""
    known = [*manifest.lineup, *(one.bot for one in manifest.excluded)]
    candidates = dict.fromkeys([bot, *format_class(manifest.settings).seat_names(manifest.settings, bot)])
    names = [name for name in candidates if name in known]
    if not names:
        raise UsageError(f"no bot is named {bot!r}; {suggest(bot, known)}")
    return names


def result_of(record: Record | MatchBrief, seats: list[int], rivals: list[int]) -> Result:
    """For the best of `seats`, against the best of `rivals`."""
    forfeited = {fault.seat for fault in record.faults}
    if forfeited.issuperset(seats):
        return "forfeited"
    own = min(record.ranks[seat] for seat in seats)
    best = min((record.ranks[seat] for seat in rivals), default=own)
    return "won" if own < best else "drawn" if own == best else "lost"


class MatchFilter:
    """A forfeit is also a loss. With an opponent, the result is against that one, whoever came first."""

    def __init__(
        self,
        manifest: Manifest,
        bot: str | None = None,
        against: str | None = None,
        result: Result | None = None,
    ) -> None:
        if bot is None and result in ("won", "lost"):
            raise UsageError(f"--result {result} needs --bot, to say who {result}")
        if bot is not None and bot == against:
            raise UsageError(f"--bot and --against are both {bot}; name its opponent")
        self._bot = bot if bot is not None else against
        self._own = set(seat_names(manifest, bot)) if bot is not None else None
        self._rivals = set(seat_names(manifest, against)) if against is not None else None
        self._result = result

    def among(self, store: Store) -> Iterator[MatchBrief]:
        """The counted matches that it takes, by id."""
        return filter(self.takes, store.results(self._bot))  # a copy's name holds its bot's

    def takes(self, record: Record | MatchBrief) -> bool:
        if any(names and names.isdisjoint(record.bots) for names in (self._own, self._rivals)):
            return False
        if not self._result:
            return True
        if self._result == "forfeited":
            return any(not self._own or record.bots[fault.seat] in self._own for fault in record.faults)
        if not self._own:
            return record.ranks.count(1) > 1
        result = self.result(record)
        return result == self._result or (result, self._result) == ("forfeited", "lost")

    def result(self, record: Record | MatchBrief) -> Result | None:
        """The bot's, if one was named."""
        if not self._own:
            return None
        seats = [seat for seat, bot in enumerate(record.bots) if bot in self._own]
        others = [seat for seat in range(len(record.bots)) if seat not in seats]
        return result_of(
            record, seats, [one for one in others if not self._rivals or record.bots[one] in self._rivals]
        )
