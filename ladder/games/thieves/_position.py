"""Set up a position of Thieves by hand, for a bot's unit tests."""

from collections.abc import Sequence
from itertools import permutations

from msgspec.structs import replace

from ladder.games.contract import ImpossiblePositionError
from ladder.games.thieves._moves import CARDS
from ladder.games.thieves._state import State
from ladder.games.thieves._types import Rules

_MOST_HELD = 2  # one move makes no more combinations than this


def position(
    rules: Rules,
    deck: list[str],
    row: Sequence[str],
    held: Sequence[str],
    mover: int,
    scores: tuple[int, int],
    turn: int,
    pass_left: bool,
) -> State:
    if mover not in (0, 1):
        raise ImpossiblePositionError(f"mover is {mover!r}; give 0 or 1")
    if len(scores) != 2 or not all(0 <= score < rules.target for score in scores):
        raise ImpossiblePositionError(f"scores is {scores!r}; give two numbers from 0 to {rules.target - 1}")
    if not 1 <= turn <= rules.max_turns:
        raise ImpossiblePositionError(f"turn is {turn!r}; give 1 to {rules.max_turns}")
    if len(held) > _MOST_HELD:
        raise ImpossiblePositionError(f"held has {len(held)} cards; a seat holds {_MOST_HELD} at most")
    cards = "".join(_fit_to_deck([*row, *held], deck))
    upper, lower = cards[::2], cards[1::2]
    in_hand = tuple(CARDS[len(row) : len(row) + len(held)])
    view = replace(
        State(rules, upper, lower).view(mover),
        mover=mover,
        scores=tuple(scores),
        turn=turn,
        row=tuple(CARDS[: len(row)]),
        row_faces=upper[: len(row)],
        held=((), in_hand) if mover else (in_hand, ()),
        scattered=tuple(CARDS[len(row) + len(held) :]),
        pass_left=pass_left,
    )
    return State(rules, upper, lower, view)


def _fit_to_deck(wanted: list[str], deck: list[str]) -> list[str]:
    """All six cards, each as its upper and lower face. The first ones begin as `wanted` does."""
    if len(wanted) > len(deck):
        raise ImpossiblePositionError(f"{len(wanted)} cards are given, but the deck has {len(deck)}")
    for faces in wanted:
        if not faces or not any(_lying_as(card, faces) for card in deck):
            cure = "give one of B, W, H and D, or two different ones for the upper and lower face"
            raise ImpossiblePositionError(f"there is no card {faces!r}; {cure}")
    for order in permutations(deck):
        fitted = [_lying_as(card, faces) for card, faces in zip(order, wanted)]
        if all(fitted):
            return [*fitted, *order[len(wanted) :]]
    why = "it has one card for each pair of pictures, so each picture is on three cards"
    raise ImpossiblePositionError(f"the deck cannot show {' '.join(wanted)}; {why}")


def _lying_as(card: str, faces: str) -> str:
    """The card, turned so that it begins with `faces`. It is empty if the card has other faces."""
    return next((side for side in (card, card[::-1]) if side.startswith(faces)), "")
