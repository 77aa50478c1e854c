"""Cards as both seats know them. A card is one letter, so that a row is a string.

Faces are numbered from the mover's side: its own thief, the rival's, the bounty hunter and the diamond.
"""

from functools import cache
from itertools import product

OWN, RIVAL, HUNTER, DIAMOND = FACES = range(4)
LETTERS = "0123456789abcdef"


def card(upper: int, lower: int | None) -> str:
    """No card has two equal faces, so those letters stand for a lower face that is not known."""
    return LETTERS[4 * upper + (upper if lower is None else lower)]


def _faces(letter: str) -> tuple[int, int]:
    return divmod(LETTERS.index(letter), 4)


_PAIRS = list(product(FACES, FACES))
_OTHER_SIDE = (RIVAL, OWN, HUNTER, DIAMOND)

# For str.translate.
UPPER_FACES = {ord(card(upper, lower)): "ORHD"[upper] for upper, lower in _PAIRS}
RIVALS_VIEW = {ord(card(up, low)): card(_OTHER_SIDE[up], _OTHER_SIDE[low]) for up, low in _PAIRS}
TURNED = {card(upper, lower): card(lower, upper) for upper, lower in _PAIRS if upper != lower}


def deck_count(cards: str) -> int:
    """How many decks fit all six cards. They are equally likely."""
    return len(_decks("".join(sorted(cards))))


def deductions(cards: str) -> dict[int, str]:
    """For str.translate: the lower faces that follow from the rest, since each card is in the deck once."""
    return _deductions("".join(sorted(cards)))


def surprises(cards: str, unknown: str) -> list[tuple[str, dict[int, str]]]:
    """What that card can be once it is turned over, each with what then follows for the others."""
    return _surprises("".join(sorted(cards)), unknown)


@cache
def _decks(cards: str) -> list[tuple[str, ...]]:
    options = [
        [letter] if letter in TURNED else [known for known in TURNED if _faces(known)[0] == _faces(letter)[0]]
        for letter in cards
    ]
    return [deck for deck in product(*options) if len({min(one, TURNED[one]) for one in deck}) == len(deck)]


@cache
def _deductions(cards: str) -> dict[int, str]:
    possible = [set(column) for column in zip(*_decks(cards))]
    return {ord(letter): known.pop() for letter, known in zip(cards, possible) if len(known) == 1}


@cache
def _surprises(cards: str, unknown: str) -> list[tuple[str, dict[int, str]]]:
    at = cards.index(unknown)
    possible = sorted({deck[at] for deck in _decks(cards)})
    return [(TURNED[known], deductions(cards.replace(unknown, known, 1))) for known in possible]
