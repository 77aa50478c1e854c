"""Exact values, from the table or by a short search into it."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from boards import Action, Board, Outcome, actions, outcomes
from knowledge import deck_count
from table import Entry, Table, is_listed

TABLE = Table(Path(__file__).with_name("table.npz"))


class Position(NamedTuple):
    board: Board
    need: int  # the points that the mover still needs
    rival_need: int

    def after(self, outcome: Outcome) -> "Position | int":
        """Or, where that ends the match, 1 if the seat that moved has won and else -1."""
        need, rival_need = self.need - outcome.points, self.rival_need - outcome.rival_points
        if min(need, rival_need) <= 0:
            return 1 if need <= 0 else -1
        return Position(outcome.board, *((need, rival_need) if outcome.moves_again else (rival_need, need)))


@lru_cache(maxsize=20_000)
def judge(position: Position) -> Entry:
    if is_listed(position.board):
        return TABLE.look_up(*position)
    return Entry(max(value(position, action) for action in actions(position.board)))


def value(position: Position, action: Action) -> int:
    """The decks that the mover then wins, less those that it loses."""
    return sum(worth(position, outcome) for outcome in outcomes(position.board, action))


def worth(position: Position, outcome: Outcome) -> int:
    later = position.after(outcome)
    if isinstance(later, int):
        return later * deck_count(outcome.board.cards)
    return judge(later).value * (1 if outcome.moves_again else -1)
