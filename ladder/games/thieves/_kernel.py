"""The kernel of Thieves. It follows _state.py and _observation.py."""

from typing import Any

import numpy as np

from ladder.games.kernel_tools import below, bits, compiled, new_rules, pack_common_fields, put, shuffle
from ladder.games.thieves import Game, State

FACES = "BWHD"
PHASES = ("build", "rearrange", "put-back", "over")
BANS = (None, "carry", "swap", "flip")
BUILD, REARRANGE, PUT_BACK, OVER = range(4)
NO_BAN, CARRY, SWAP, FLIP = range(4)
# Places in `game.actions`. A card has four placings: left, left flip, right, right flip.
CARRY_LEFT, CARRY_RIGHT, FIRST_FLIP, PASS, FIRST_PLACE, FIRST_SWAP = 0, 1, 2, 8, 9, 33

RULES = np.dtype(
    [("fingerprint", "u8"), ("players", "i4"), ("target", "i4"), ("max_turns", "i4")], align=True
)
# A set of cards has a bit for each.
STATE = np.dtype(
    [
        ("fingerprint", "u8"),
        ("random", "u8"),
        ("seat", "i4"),
        ("legal_count", "i4"),
        ("scores", "i4", 2),
        ("ranks", "i4", 2),
        ("turn", "i4"),
        ("phase", "i4"),
        ("length", "i4"),
        ("scattered", "i4"),
        ("held", "i4", 2),
        ("pass_left", "i4"),
        ("ban", "i4"),
        ("banned", "i4"),
        ("known", "i4", 2),  # by seat: the cards of which it has seen both faces
        ("legal", "i2", 25),
        ("upper", "i1", 6),
        ("lower", "i1", 6),
        ("row", "i1", 6),
    ],
    align=True,
)

_DECK = np.array([(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)], np.int8)
_MOVER = 2
# By three faces, read as a number in base 4: the points, and the seat that gets them.
_POINTS, _OWNERS = np.zeros(64, np.int8), np.zeros(64, np.int8)
for _three, _prize in {
    "HWH": (1, 0),
    "HBH": (1, 1),
    "BDB": (2, 0),
    "WDW": (2, 1),
    "DDD": (3, _MOVER),
}.items():
    _number = int("".join(str(FACES.index(face)) for face in _three), 4)
    _POINTS[_number], _OWNERS[_number] = _prize


@compiled
def start(rules: Any, state: Any) -> None:
    for card in range(6):
        state.row[card] = card
    shuffle(state, state.row, 6)
    for card in range(6):
        side = below(state, 2)
        state.upper[card], state.lower[card] = _DECK[state.row[card], side], _DECK[state.row[card], 1 - side]
    for seat in range(2):
        state.scores[seat] = state.ranks[seat] = state.held[seat] = state.known[seat] = 0
    state.fingerprint = rules.fingerprint
    state.seat = state.length = state.ban = state.banned = 0
    state.turn, state.scattered, state.pass_left = 1, 0b111111, 1
    _offer_main_moves(state)


@compiled
def copy(rules: Any, source: Any, target: Any) -> None:
    target.fingerprint, target.random, target.seat = source.fingerprint, source.random, source.seat
    target.legal_count, target.turn, target.phase = source.legal_count, source.turn, source.phase
    target.length, target.scattered, target.pass_left = source.length, source.scattered, source.pass_left
    target.ban, target.banned = source.ban, source.banned
    for seat in range(2):
        target.scores[seat], target.ranks[seat] = source.scores[seat], source.ranks[seat]
        target.held[seat], target.known[seat] = source.held[seat], source.known[seat]
    for at in range(6):
        target.upper[at], target.lower[at], target.row[at] = (
            source.upper[at],
            source.lower[at],
            source.row[at],
        )
    for at in range(25):
        target.legal[at] = source.legal[at]


@compiled
def apply(rules: Any, state: Any, action: int) -> None:
    """`action` must be legal."""
    old_row, old_faces, old_length = _row_as_number(state), _faces_as_number(state), state.length
    _move(state, action)
    if state.phase != PUT_BACK and _score(rules, state, old_row, old_faces, old_length):
        _finish(rules, state)
    elif state.held[state.seat]:
        state.phase = PUT_BACK
        _offer_placings(state, state.held[state.seat], 0)
    elif state.turn == rules.max_turns:
        _finish(rules, state)
    else:
        state.turn += 1
        state.seat = 1 - state.seat
        _offer_main_moves(state)


@compiled
def _move(state: Any, action: int) -> None:
    row, last = state.row, state.length - 1
    if action >= FIRST_SWAP:
        at = action - FIRST_SWAP + 1
        row[at], row[at + 1] = row[at + 1], row[at]
        state.ban, state.banned = SWAP, 1 << row[at] | 1 << row[at + 1]
    elif action >= FIRST_PLACE:
        placing = action - FIRST_PLACE
        _place(state, placing >> 2, placing & 2, placing & 1)
    elif action == PASS:
        state.pass_left = 0
    elif action >= FIRST_FLIP:
        _turn_over(state, row[action - FIRST_FLIP])
        state.ban, state.banned = FLIP, 1 << row[action - FIRST_FLIP]
    elif action == CARRY_LEFT:
        card = row[0]
        for at in range(5):
            row[at] = row[at + 1]
        row[last] = card
        state.ban, state.banned = CARRY, 1 << card
    else:
        card = row[last]
        _put_on_the_left(row, card)
        state.ban, state.banned = CARRY, 1 << card


@compiled
def _put_on_the_left(row: Any, card: int) -> None:
    for at in range(5, 0, -1):
        row[at] = row[at - 1]
    row[0] = card


@compiled
def _place(state: Any, card: int, on_the_right: int, is_flipped: int) -> None:
    if is_flipped:
        _turn_over(state, card)
    if on_the_right:
        state.row[state.length] = card
    else:
        _put_on_the_left(state.row, card)
    state.length += 1
    state.scattered &= ~(1 << card)
    state.held[state.seat] &= ~(1 << card)


@compiled
def _turn_over(state: Any, card: int) -> None:
    state.upper[card], state.lower[card] = state.lower[card], state.upper[card]
    state.known[0] |= 1 << card
    if state.turn > 1:  # a bot in seat 1 is not shown the deal
        state.known[1] |= 1 << card


@compiled
def _row_as_number(state: Any) -> Any:
    """Three bits a position, from the left. What lies past the row's length means nothing."""
    number = 0
    for at in range(6):
        number |= state.row[at] << 3 * at
    return number


@compiled
def _faces_as_number(state: Any) -> Any:
    """Two bits a position, from the left. Every combination reads the same backwards."""
    number = 0
    for at in range(6):
        number |= state.upper[np.uint8(state.row[at])] << 2 * at
    return number


@compiled
def _three_at(row: int, faces: int, at: int) -> int:
    """The same for the same three cards with the same faces, in any order."""
    three = 0
    for position in range(at, at + 3):
        three |= 1 << 4 * (row >> 3 * position & 7) + (faces >> 2 * position & 3)
    return three


@compiled
def _score(rules: Any, state: Any, old_row: int, old_faces: int, old_length: int) -> bool:
    """Whether that ends the match."""
    faces, middles = _faces_as_number(state), 0
    for at in range(state.length - 2):
        three_faces = faces >> 2 * at & 63
        if _POINTS[three_faces]:
            three, stood = _three_at(_row_as_number(state), faces, at), False
            for old in range(old_length - 2):
                stood |= (
                    _POINTS[old_faces >> 2 * old & 63] > 0 and _three_at(old_row, old_faces, old) == three
                )
            if not stood:
                owner = state.seat if _OWNERS[three_faces] == _MOVER else _OWNERS[three_faces]
                state.scores[owner] += _POINTS[three_faces]
                middles |= 1 << state.row[at + 1]
    if not middles:
        return False
    if max(state.scores[0], state.scores[1]) >= rules.target:
        return True
    length = 0
    for at in range(state.length):
        state.row[length] = state.row[at]
        length += 1 - (middles >> state.row[at] & 1)
    state.length, state.held[1 - state.seat] = length, middles
    return False


@compiled
def _finish(rules: Any, state: Any) -> None:
    state.phase, state.legal_count = OVER, 0
    mover, other = state.seat, 1 - state.seat
    has_won = state.scores[mover] >= rules.target
    has_lost = not has_won and state.scores[other] >= rules.target
    state.ranks[mover], state.ranks[other] = 1 + has_lost, 1 + has_won


@compiled
def _offer_placings(state: Any, cards: int, count: int) -> None:
    """After the `count` that are there already."""
    ways = 2 if state.phase == BUILD and not state.length else 4
    for card in range(6):
        if cards >> card & 1:
            for way in range(ways):
                state.legal[count + way] = FIRST_PLACE + 4 * card + way
            count += ways
    state.legal_count = count


@compiled
def _offer_main_moves(state: Any) -> None:
    """Each is written, and then counted unless it is banned, which spares the processor a guess."""
    legal, row, length = state.legal, state.row, state.length
    if state.scattered:
        state.phase, legal[0] = BUILD, PASS
        _offer_placings(state, state.scattered, state.pass_left)
        return
    state.phase = REARRANGE
    ban = state.ban << 6 | state.banned
    legal[0] = CARRY_LEFT
    count = np.uint64(ban != CARRY << 6 | 1 << row[0])
    legal[count] = CARRY_RIGHT
    count += np.uint64(ban != CARRY << 6 | 1 << row[length - 1])
    for at in range(length):
        legal[count] = FIRST_FLIP + at
        count += np.uint64(ban != FLIP << 6 | 1 << row[at])
    for at in range(1, length - 2):
        legal[count] = FIRST_SWAP + at - 1
        count += np.uint64(ban != SWAP << 6 | 1 << row[at] | 1 << row[at + 1])
    state.legal_count = count


@compiled
def observe(rules: Any, state: Any, seat: int, vector: Any) -> None:
    """`vector` is all zero."""
    cards, ban, phase, scores, turn = 54, 120, 123, 127, 129
    for card in range(6):
        at = cards + 11 * card
        _observe_faces(state, seat, card, vector, at)
        vector[at + 8] = state.scattered >> card & 1
        vector[at + 9], vector[at + 10] = state.held[seat] >> card & 1, state.held[1 - seat] >> card & 1
    for position in range(state.length):
        _observe_faces(state, seat, state.row[position], vector, 9 * position)
        vector[9 * position + 8] = state.banned >> state.row[position] & 1
    if state.ban:
        vector[ban + state.ban - 1] = 1
    vector[phase + state.phase] = 1
    vector[scores], vector[scores + 1] = (
        state.scores[seat] / rules.target,
        state.scores[1 - seat] / rules.target,
    )
    vector[turn], vector[turn + 1] = state.turn / rules.max_turns, state.seat == seat
    vector[turn + 2], vector[turn + 3] = seat, state.pass_left


@compiled
def _observe_faces(state: Any, seat: int, card: int, vector: Any, at: int) -> None:
    upper, lower = state.upper[card], state.lower[card]
    vector[at + (upper ^ seat & (upper < 2))] = 1  # seat 1 has the two thieves the other way round
    vector[at + 4 + (lower ^ seat & (lower < 2))] = state.known[seat] >> card & 1


def rules_of(state: object) -> Any:
    """Return the options that the state is played under, or None if it is another game's."""
    return state._rules if isinstance(state, State) else None


class Packer:
    def __init__(self, game: Game) -> None:
        self._actions = {str(move): number for number, move in enumerate(game.actions)}
        self.rules = new_rules(game, RULES)
        self.rules["max_turns"] = game.rules.max_turns

    def pack(self, state: State, packed: Any) -> None:
        view = state.view(0)
        pack_common_fields(state, self._actions, self.rules, packed)
        packed["turn"], packed["phase"] = view.turn, PHASES.index(view.phase)
        packed["upper"] = [FACES.index(face) for face in view.faces]
        packed["lower"] = [FACES.index(face) for face in state.hidden()["lower"]]
        packed["length"] = put(packed["row"], view.row)
        packed["scattered"], packed["pass_left"] = bits(view.scattered), view.pass_left
        packed["held"] = [bits(cards) for cards in view.held]
        if view.ban:
            packed["ban"], packed["banned"] = BANS.index(view.ban.verb), bits(view.ban.cards)
        packed["known"] = [bits(one.cards[0] for one in state._log[seat:] if one.face) for seat in range(2)]
