"""Thieves as a game of chance with nothing private: a card's lower face is drawn as it is first turned.

A board has no scores or card numbers, and is seen from the mover's side, so that like positions are equal.
"""

from functools import cache
from typing import NamedTuple

from knowledge import RIVALS_VIEW, TURNED, UPPER_FACES, surprises

# The points for the mover, and for its rival.
_PRIZES = {"HRH": (1, 0), "HOH": (0, 1), "ODO": (2, 0), "RDR": (0, 2), "DDD": (3, 0)}


class Action(NamedTuple):
    """A move that names no card by number."""

    verb: str
    position: int = 0  # of the card carried or flipped; of the left one swapped
    card: str = ""  # to place
    is_left: bool = False
    flips: bool = False


class Board(NamedTuple):
    row: str
    held: str = ""  # by the mover; sorted, as are the next two
    given: str = ""  # to its rival
    scattered: str = ""
    pass_left: bool = False
    is_putting_back: bool = False
    ban: Action | None = None

    @property
    def cards(self) -> str:
        return self.row + self.held + self.given + self.scattered


class Outcome(NamedTuple):
    board: Board
    points: int  # for the seat that moved
    rival_points: int
    moves_again: bool


def actions(board: Board) -> list[Action]:
    if board.is_putting_back:
        return _placings(board.held, True, False)
    if board.scattered:
        return _placings(board.scattered, bool(board.row), board.pass_left)
    return [action for action in rearrangings(len(board.row)) if action != board.ban]


@cache
def _placings(cards: str, has_two_ends: bool, may_pass: bool) -> list[Action]:
    return [
        Action("place", 0, card, is_left, flips)
        for card in sorted(set(cards))
        for is_left in (True, False)[: 1 + has_two_ends]
        for flips in (False, True)
    ] + [Action("pass")] * may_pass


@cache
def rearrangings(length: int) -> list[Action]:
    places = {"carry": (0, length - 1), "swap": range(1, length - 2), "flip": range(length)}
    return [Action(verb, position) for verb, positions in places.items() for position in positions]


def outcomes(board: Board, action: Action) -> list[Outcome]:
    """One for each face that it can bring up."""
    turned = board.row[action.position] if action.verb == "flip" else action.card * action.flips
    if not turned or turned in TURNED:
        return [_play(board, action, TURNED.get(turned, action.card), {})]
    return [_play(board, action, *surprise) for surprise in surprises(board.cards, turned)]


def _play(board: Board, action: Action, card: str, deduced: dict[int, str]) -> Outcome:
    """`card` is the one placed or flipped, as it then lies."""
    row, held, given, scattered, pass_left, is_putting_back, ban = board
    verb, at = action.verb, action.position
    if verb == "place":
        row = card + row if action.is_left else row + card
        if is_putting_back:
            held, ban = held.replace(action.card, "", 1), ban and _ban_after_placing(ban, action.is_left)
        else:
            scattered = scattered.replace(action.card, "", 1)
    elif verb == "pass":
        pass_left = False
    elif verb == "flip":
        row, ban = row[:at] + card + row[at + 1 :], action
    elif verb == "swap":
        row, ban = row[:at] + row[at + 1] + row[at] + row[at + 2 :], action
    else:
        row, ban = row[-1] + row[:-1] if at else row[1:] + row[0], Action(verb, len(row) - 1 - at)
    points = rival_points = 0
    if not is_putting_back:
        faces = board.row.translate(UPPER_FACES), row.translate(UPPER_FACES)
        points, rival_points, middles = _score(*faces, verb, at, action.is_left)
        for middle in reversed(middles):
            row, given = row[:middle] + row[middle + 1 :], given + row[middle]
            ban = ban and _ban_after_leaving(ban, middle)
    if deduced:
        row, held, given, scattered = [part.translate(deduced) for part in (row, held, given, scattered)]
    moves_again = bool(held)
    if not moves_again:  # the seats change places
        row, held, given, scattered = [part.translate(RIVALS_VIEW) for part in (row, given, held, scattered)]
    pass_left = pass_left and bool(scattered)
    after = Board(row, _sorted(held), _sorted(given), _sorted(scattered), pass_left, moves_again, ban)
    return Outcome(after, points, rival_points, moves_again)


def _sorted(cards: str) -> str:
    return cards if len(cards) < 2 else "".join(sorted(cards))


def _ban_after_placing(ban: Action, is_left: bool) -> Action | None:
    if ban.verb == "carry" and is_left == (ban.position == 0):
        return None  # its card is no longer at the end
    return Action(ban.verb, ban.position + is_left)


def _ban_after_leaving(ban: Action, gone: int) -> Action | None:
    if ban.position <= gone <= ban.position + (ban.verb == "swap"):
        return None
    return Action(ban.verb, ban.position - (gone < ban.position))


@cache
def _score(before: str, after: str, verb: str, at: int, is_left: bool) -> tuple[int, int, list[int]]:
    """Each seat's points for the combinations that a main move made, and where their middle cards lie."""
    made = _combinations(after)
    if not made:
        return 0, 0, []
    came_from = list(range(len(before)))
    if verb == "place":
        came_from.insert(0 if is_left else len(before), -1)
    elif verb == "swap":
        came_from[at : at + 2] = at + 1, at
    elif verb == "carry":
        came_from.insert(len(before) - 1 - at, came_from.pop(at))
    stood = [{*enumerate(before[first : first + 3], first)} for first in _combinations(before)]
    new = [first for first in made if {*zip(came_from[first : first + 3], after[first:])} not in stood]
    prizes = [_PRIZES[after[first : first + 3]] for first in new]
    return sum(own for own, _ in prizes), sum(rival for _, rival in prizes), [first + 1 for first in new]


def _combinations(faces: str) -> list[int]:
    return [first for first in range(len(faces) - 2) if faces[first : first + 3] in _PRIZES]


def unmirrored(board: Board) -> Board:
    """Of a board and its mirror image, which are worth the same, the one that comes first."""
    row, ban = board.row[::-1], board.ban
    if row >= board.row:
        return board
    if ban:
        ban = Action(ban.verb, len(row) - 1 - ban.position - (ban.verb == "swap"))
    return board._replace(row=row, ban=ban)
