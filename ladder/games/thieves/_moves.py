"""Every Thieves move, made once, and the legal sets built from them."""

from collections.abc import Iterator
from functools import cache

from ladder.games.thieves._types import Move

CARDS = range(6)
_ENDS = ("left", "right")


def _all_moves() -> Iterator[Move]:
    yield Move("pass", verb="pass")
    for end in _ENDS:
        yield Move(f"carry {end}", verb="carry", end=end)
        for card in CARDS:
            yield Move(f"place {card} {end}", verb="place", card=card, end=end, flip=False)
            yield Move(f"place {card} {end} flip", verb="place", card=card, end=end, flip=True)
    for position in CARDS:
        yield Move(f"flip {position}", verb="flip", position=position)
    for position in (1, 2, 3):
        yield Move(f"swap {position}", verb="swap", position=position)


MOVES: dict[str, Move] = {str(move): move for move in sorted(_all_moves())}


@cache
def placings(cards: tuple[int, ...], row_is_empty: bool, may_pass: bool) -> tuple[Move, ...]:
    return tuple(
        move
        for move in MOVES.values()
        if (move.card in cards and not (row_is_empty and move.end == "right"))
        or (may_pass and move.verb == "pass")
    )


@cache
def rearrangings(length: int, banned_verb: str = "", banned_position: int = -1) -> tuple[Move, ...]:
    """The main moves on a row of `length`, less the verb whose leftmost card is at the banned position."""
    offers = [("carry left", 0), ("carry right", length - 1)]
    offers += [(f"flip {position}", position) for position in range(length)]
    offers += [(f"swap {position}", position) for position in range(1, length - 2)]
    banned = (banned_verb, banned_position)
    return tuple(MOVES[name] for name, position in offers if (MOVES[name].verb, position) != banned)


def _replies(length: int, move: Move) -> tuple[Move, ...]:
    if move.position is None:  # a carry, which leaves its card at the other end
        return rearrangings(length, move.verb, length - 1 if move.end == "left" else 0)
    return rearrangings(length, move.verb, move.position)


# By the row's length and a main move that left the row whole: the main moves that may follow it.
REPLIES = {
    length: {move: _replies(length, move) for move in rearrangings(length)}
    for length in range(1, len(CARDS) + 1)
}
