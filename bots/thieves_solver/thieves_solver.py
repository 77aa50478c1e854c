"""Plays Thieves perfectly, from the table that scripts/solve_thieves.py makes."""

from collections import Counter

import exact
import lookahead
import tie_breaks
from boards import Action
from exact import Position
from knowledge import deck_count
from memory import Memory
from table import TARGET

from ladder import Bot
from ladder.games.thieves import Game, Move, View

PATIENCE = 30  # moves for which it waits for a mistake, when ahead but not sure to win


class ThievesSolver(Bot[Game]):
    games = ("thieves",)

    def __init__(self) -> None:
        self.memory, self.waited = Memory(), 0
        self.tried = Counter[tuple[Position, Action]]()

    def act(self, view: View) -> Move:
        position, actions = self.read(view)
        values = self.values(view, position, actions)
        best = max(values.values())
        is_sure = best == lookahead.WIN * deck_count(position.board.cards)
        self.waited += best > 0 and not is_sure
        is_pressing = is_sure or (best > 0 and self.waited > min(PATIENCE, self.turns_left(view) // 4))

        def appeal(move: Move) -> tuple[int, ...]:
            action, tries = actions[move], self.tried[position, actions[move]]
            if not self.is_solved(view, position):
                return (-tries,)
            if is_pressing:
                return tie_breaks.progress(position, action)
            return (-tie_breaks.regret(position, action) - tie_breaks.staleness(position, tries),)

        equals = [move for move in view.legal if values[move] == best]
        choice = max(equals, key=lambda move: (appeal(move), self.rng.getrandbits(16)))
        self.tried[position, actions[choice]] += 1
        return choice

    def move_values(self, view: View) -> dict[Move, float]:
        position, actions = self.read(view)
        whole = lookahead.WIN * deck_count(position.board.cards)
        return {move: (1 + value / whole) / 2 for move, value in self.values(view, position, actions).items()}

    def read(self, view: View) -> tuple[Position, dict[Move, Action]]:
        board, actions = self.memory.read(view)
        own, rival = (self.game.rules.target - view.scores[seat] for seat in (view.seat, 1 - view.seat))
        return Position(board, own, rival), actions

    def turns_left(self, view: View) -> int:
        return self.game.rules.max_turns - view.turn + 1

    def is_solved(self, view: View, position: Position) -> bool:
        return (
            max(position.need, position.rival_need) <= TARGET and self.turns_left(view) > lookahead.LAST_TURNS
        )

    def values(self, view: View, position: Position, actions: dict[Move, Action]) -> dict[Move, int]:
        if self.is_solved(view, position):
            return {move: lookahead.WIN * exact.value(position, action) for move, action in actions.items()}
        is_limit = self.turns_left(view) <= lookahead.LAST_TURNS
        turns = self.turns_left(view) if is_limit else lookahead.TURNS
        return {
            move: lookahead.estimate(position, action, turns, is_limit) for move, action in actions.items()
        }
