"""The rules of Thieves. Bots search with them, so they are written for speed."""

from collections.abc import Hashable, Iterable
from functools import cache
from typing import Any

from ladder import games
from ladder.games.thieves._moves import CARDS, REPLIES, placings, rearrangings
from ladder.games.thieves._types import Ban, Combination, Event, Move, Phase, Rules, View

# Faces: the seat that scores (None for the mover), and its points.
_PRIZES = {"HWH": (0, 1), "HBH": (1, 1), "BDB": (0, 2), "WDW": (1, 2), "DDD": (None, 3)}


@cache
def _combinations_at(row_faces: str) -> tuple[int, ...]:
    return tuple(at for at in range(len(row_faces) - 2) if row_faces[at : at + 3] in _PRIZES)


class State(games.State[Move, View]):
    """A whole position of Thieves, lower faces included."""

    scores: tuple[int, ...]
    copy = games.State.shallow_copy  # every field is immutable

    def __init__(self, rules: Rules, upper: str, lower: str, view: View | None = None) -> None:
        super().__init__(2, view)
        self._rules = rules
        self._dealt = upper, lower
        self._upper, self._lower = upper, lower
        self._turn = view.turn if view else 1
        self._phase: Phase = view.phase if view else "build"
        self._row = view.row if view else ()
        self._row_faces = view.row_faces if view else ""
        self._scattered = view.scattered if view else tuple(CARDS)
        self._held = view.held if view else ((), ())
        self._pass_left = view.pass_left if view else True
        self._ban = view.ban if view else None
        self.seat = view.mover if view else 0
        if self._phase == "over":
            self._finish()
        elif self._phase == "put-back":
            self.legal = placings(self._held[self.seat], False, False)
        else:
            self._offer_main_moves()

    def view(self, seat: int) -> View:
        return View(
            seat,
            self.legal if seat == self.seat else (),
            self.scores,
            tuple(self._log[self._asked_at[seat] :]),  # as events(), without the call
            self.seat,
            self._turn,
            self._phase,
            self._upper,
            self._row,
            self._row_faces,
            self._scattered,
            self._held,
            self._pass_left,
            self._ban,
        )

    def key(self) -> Hashable:
        cards = self._upper, self._lower, self._row, self._scattered, self._held
        return *cards, self.seat, self.scores, self._turn, self._phase, self._pass_left, self._ban

    def apply(self, move: Any) -> Event:
        mover, row, faces = self.seat, self._row, self._row_faces
        main_move = self._phase != "put-back"
        verb, face, face_down = move.verb, None, None
        cards: tuple[int, ...]
        if verb == "flip":
            at = move.position
            cards = (row[at],)
            face, face_down = self._turn_over(row[at]), faces[at]
            self._row_faces = f"{faces[:at]}{face}{faces[at + 1 :]}"
            self._ban = Ban(verb, cards)
        elif verb == "swap":
            at = move.position
            left, right = row[at], row[at + 1]
            cards = (left, right) if left < right else (right, left)
            swapped = list(row)
            swapped[at], swapped[at + 1] = right, left
            self._row = tuple(swapped)
            self._row_faces = f"{faces[:at]}{faces[at + 1]}{faces[at]}{faces[at + 2 :]}"
            self._ban = Ban(verb, cards)
        elif verb == "carry":
            cut = 1 if move.end == "left" else -1
            cards = (row[0 if cut == 1 else -1],)
            self._row, self._row_faces = row[cut:] + row[:cut], faces[cut:] + faces[:cut]
            self._ban = Ban(verb, cards)
        elif verb == "place":
            cards = (move.card,)
            if move.flip:
                face_down, face = self._upper[move.card], self._turn_over(move.card)
            self._place(move.card, move.end)
        else:
            cards = ()
            self._pass_left = False

        made: tuple[Combination, ...] = ()
        if main_move and _combinations_at(self._row_faces):
            made = self._score(row, faces)
        is_quiet = self._phase == "rearrange" and not made and not self._held[mover]
        if is_quiet and self._turn != self._rules.max_turns:
            # The usual case of _go_on, in which the move alone says what is banned.
            self._turn += 1
            self.seat, self.legal = 1 - mover, REPLIES[len(row)][move]
        elif self.ranks is None:
            self._go_on()
        return Event(mover, move, cards, face, made, face_down)

    def _turn_over(self, card: int) -> str:
        upper, lower = self._upper, self._lower
        face, after = lower[card], card + 1
        self._upper = f"{upper[:card]}{face}{upper[after:]}"
        self._lower = f"{lower[:card]}{upper[card]}{lower[after:]}"
        return face

    def _place(self, card: int, end: str) -> None:
        if end == "left":
            self._row, self._row_faces = (card, *self._row), self._upper[card] + self._row_faces
        else:
            self._row, self._row_faces = (*self._row, card), self._row_faces + self._upper[card]
        if self._phase == "build":
            self._scattered = tuple([other for other in self._scattered if other != card])
        else:
            self._hold(self.seat, [other for other in self._held[self.seat] if other != card])

    def _hold(self, seat: int, cards: list[int]) -> None:
        hand = tuple(sorted(cards))
        self._held = (self._held[0], hand) if seat else (hand, self._held[1])

    def _score(self, old_row: tuple[int, ...], old_faces: str) -> tuple[Combination, ...]:
        """Score what the main move made, then end the match or send the middle cards away."""
        row, faces = self._row, self._row_faces
        stood = [{*zip(old_row[at : at + 3], old_faces[at : at + 3])} for at in _combinations_at(old_faces)]
        made, scores = [], list(self.scores)
        for at in _combinations_at(faces):
            three, three_faces = row[at : at + 3], faces[at : at + 3]
            if not stood or {*zip(three, three_faces)} not in stood:
                owner, points = _PRIZES[three_faces]
                seat = self.seat if owner is None else owner
                scores[seat] += points
                made.append(Combination(at, three, three_faces, seat, points))
        if not made:
            return ()
        self.scores = tuple(scores)
        if max(scores) >= self._rules.target:
            self._finish()
        else:
            middles = [combination.cards[1] for combination in made]
            self._row = tuple([card for card in row if card not in middles])
            self._row_faces = "".join([self._upper[card] for card in self._row])
            self._hold(1 - self.seat, middles)
        return tuple(made)

    def _go_on(self) -> None:
        if held := self._held[self.seat]:
            self._phase = "put-back"
            self.legal = placings(held, False, False)
        elif self._turn == self._rules.max_turns:
            self._finish()
        else:
            self._turn += 1
            self.seat = 1 - self.seat
            self._offer_main_moves()

    def _offer_main_moves(self) -> None:
        row, ban = self._row, self._ban
        if self._scattered:
            self._phase = "build"
            self.legal = placings(self._scattered, not row, self._pass_left)
            return
        self._phase = "rearrange"
        if ban is None or ban.cards[0] not in row or ban.cards[-1] not in row:
            self.legal = rearrangings(len(row))
            return
        at = row.index(ban.cards[0])
        if ban.verb == "swap":
            other = row.index(ban.cards[1])
            at = min(at, other) if abs(at - other) == 1 else -1
        self.legal = rearrangings(len(row), ban.verb, at)

    def _finish(self) -> None:
        self._phase, self.legal = "over", ()
        reached = [score >= self._rules.target for score in self.scores]
        self.ranks = games.rank([(won, won and seat == self.seat) for seat, won in enumerate(reached)])

    def chance(self) -> dict[str, Any]:
        return {"cards": [upper + lower for upper, lower in zip(*self._dealt)]}

    def hidden(self) -> dict[str, Any]:
        return {"lower": self._lower}

    def pieces(self) -> Iterable[str]:
        cards = (*self._row, *self._scattered, *self._held[0], *self._held[1])
        return ["".join(sorted(self._upper[card] + self._lower[card])) for card in cards]
