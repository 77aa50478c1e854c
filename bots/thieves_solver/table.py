"""The solution, as scripts/solve_thieves.py writes it.

A value is for the mover: of the decks that fit the board, those that it wins with best play, less those
that it loses.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from boards import Board, rearrangings, unmirrored

TARGET = 7  # nearer targets are in the table too, as matches under way


class Entry(NamedTuple):
    value: int
    turns: int = 0  # for a mover that is behind: how long it can put off the next score or new face


def is_listed(board: Board) -> bool:
    """The others are many, and at most two turns from these."""
    return not board.is_putting_back and len(board.scattered) != 1


def key(board: Board) -> int:
    """The ban is left out. Boards after the build come first."""
    return int(f"{len(board.scattered)}{len(board.held)}{board.pass_left:d}{board.cards}", 16)


class Table:
    """Only one move is ever banned, so a board needs its best move, and the next best in case it is that."""

    def __init__(self, file: Path) -> None:
        with np.load(file) as saved:
            self._keys = np.cumsum(saved["key_steps"], dtype=np.int64)
            # By board, and by what the mover and its rival still need, less one.
            self._values, self._turns, self._moves = saved["values"], saved["turns"], saved["moves"]
            self._value_drops, self._next_turns = saved["value_drops"], saved["next_turns"]

    def look_up(self, board: Board, need: int, rival_need: int) -> Entry:
        board = unmirrored(board)
        at = int(self._keys.searchsorted(key(board))), need - 1, rival_need - 1
        assert self._keys[at[0]] == key(board), "no match reaches this board"
        value = self._values.item(at)
        if board.scattered:
            return Entry(value)
        move = self._moves.item(at)  # from 1; 0 where two are as good
        if move and board.ban == rearrangings(len(board.row))[move - 1]:
            return Entry(value - self._value_drops.item(at), self._next_turns.item(at))
        return Entry(value, self._turns.item(at))
