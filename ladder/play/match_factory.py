"""Turn a table and deal numbers into matches. Changing how would orphan every stored match."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b

from ladder.core.hashing import digest, short_hash
from ladder.core.ids import conditions_digest, match_id
from ladder.core.limits import Limits
from ladder.core.records import Match
from ladder.games.contract import AnyGame
from ladder.games.registry import origin_of
from ladder.runtime.settings import BotSnapshot


def public_seed(number: int) -> str:
    return f"public {number}"


def secret_seed(secret: str) -> str:
    return f"secret {secret}"


def seed_fingerprint(master_seed: str) -> str:
    """It tells one seed from another, and may be published."""
    return short_hash(b"fingerprint " + _key_of(master_seed))


def _key_of(master_seed: str) -> bytes:
    return blake2b(master_seed.encode(errors="surrogateescape")).digest()


class MatchFactory:
    """Derives the matches of any table and deal number from the master seed."""

    def __init__(self, master_seed: str, game: AnyGame, limits: Limits | None) -> None:
        self._key = _key_of(master_seed)
        self._game = digest(game.name, game.options())
        self._conditions = conditions_digest(game.version, limits, origin_of(game).code)
        self.fingerprint = seed_fingerprint(master_seed)

    def matches(
        self, table: Sequence[BotSnapshot], deals: Iterable[int], rotate: bool = True, stage: str = ""
    ) -> Iterator[Match]:
        """Each deal once from each seat. The order of `table` does not matter.

        A `stage` has deals of its own, so that a final does not repeat its league's published matches.
        """
        ordered = sorted(table, key=lambda bot: bot.version)
        label = " ".join([self._game, *(bot.version for bot in ordered), *filter(None, [stage])])
        # Tables start at different orders, or those that play one deal would all have the same neighbours.
        first_order = int(short_hash(label.encode()), 16)
        for deal in deals:
            yield from self._rotations(label, deal, _circular_order(ordered, first_order + deal), rotate)

    def shared_matches(
        self, name: str, circle: Sequence[BotSnapshot], deals: Iterable[int]
    ) -> Iterator[Match]:
        """As `matches`, on the deals of that name, which other tables may play too."""
        label = f"{self._game} shared {digest(name, len(circle))}"
        for deal in deals:
            yield from self._rotations(label, deal, circle, rotate=True)

    def _rotations(
        self, label: str, deal: int, circle: Sequence[BotSnapshot], rotate: bool
    ) -> Iterator[Match]:
        seed = blake2b(f"{label} {deal}".encode(), key=self._key, digest_size=16).digest()
        deal_id = short_hash(b"deal " + seed)
        bots = tuple(bot.name for bot in circle)
        versions = tuple(bot.version for bot in circle)
        for turn in range(len(bots) if rotate else 1):
            seated = versions[turn:] + versions[:turn]
            yield Match(
                id=match_id(deal_id, self._conditions, seated),
                deal=deal,
                deal_id=deal_id,
                seed=seed,
                bots=bots[turn:] + bots[:turn],
                versions=seated,
            )


def _circular_order(members: list[BotSnapshot], number: int) -> list[BotSnapshot]:
    """Consecutive numbers go through every way to seat `members` around a table."""
    first, *rest = members
    order = [first]
    while rest:
        number, pick = divmod(number, len(rest))
        order.append(rest.pop(pick))
    return order
