"""What a seat has seen of the cards, and with it a view as a board."""

from boards import Action, Board
from knowledge import card, deductions

from ladder.games.thieves import Move, View


class Memory:
    def __init__(self) -> None:
        self._seen: list[set[str]] = [set() for _ in range(6)]

    def read(self, view: View) -> tuple[Board, dict[Move, Action]]:
        """The board, and each legal move as an action on it. It must be given each of its seat's views."""
        cards = self._cards(view)

        def hand(numbers: tuple[int, ...]) -> str:
            return "".join(sorted(cards[number] for number in numbers))

        board = Board(
            row="".join(cards[number] for number in view.row),
            held=hand(view.held[view.seat]),
            given=hand(view.held[1 - view.seat]),
            scattered=hand(view.scattered),
            pass_left=view.pass_left and bool(view.scattered),
            is_putting_back=view.phase == "put-back",
            ban=_ban(view),
        )
        return board, {move: _action(move, cards, len(view.row)) for move in view.legal}

    def _cards(self, view: View) -> str:
        for event in view.events:
            if event.face:
                self._seen[event.cards[0]].add(event.face)
        number = ("WBHD" if view.seat else "BWHD").index
        cards = ""
        for upper, seen in zip(view.faces, self._seen):
            seen.add(upper)
            cards += card(number(upper), next(map(number, seen - {upper}), None))
        return cards.translate(deductions(cards))


def _action(move: Move, cards: str, length: int) -> Action:
    if move.card is not None:
        return Action("place", 0, cards[move.card], move.end == "left", move.flip)
    return Action(move.verb, length - 1 if move.end == "right" else move.position or 0)


def _ban(view: View) -> Action | None:
    if not view.ban or not set(view.ban.cards) <= set(view.row):
        return None
    at = min(map(view.row.index, view.ban.cards))
    return None if view.ban.verb == "carry" and 0 < at < len(view.row) - 1 else Action(view.ban.verb, at)
