"""A match on the readable engine, as both environments need it."""

from operator import index
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ladder.core.records import share_outranked
from ladder.games.contract import AnyGame
from ladder.learn._observer import Observer, Vector


class LearningMatch:
    def __init__(self, game: AnyGame) -> None:
        self.game = game
        self._observers = [Observer(game) for _ in range(game.players)]
        self._numbers = {move: number for number, move in enumerate(game.actions)}
        self.state = game.start()

    def observation_space(self) -> spaces.Space[Any]:
        largest = np.finfo(np.float32).max
        return spaces.Box(-largest, largest, (self._observers[0].size,), np.float32)

    def begin(self, seed: int) -> None:
        self.state = self.game.start(seed)
        for observer in self._observers:
            observer.reset()
        self._play_forced_moves()

    def observe(self, seat: int) -> Vector:
        return self._observers[seat](self.state.view(seat))

    def mask(self, seat: int) -> NDArray[np.bool_]:
        mask = np.zeros(len(self._numbers), np.bool_)
        if seat == self.state.seat:
            mask[[self._numbers[move] for move in self.state.legal]] = True
        return mask

    def legal_move(self, action: SupportsIndex) -> Any:
        """None if it is not one."""
        number, actions = index(action), self.game.actions
        return actions[number] if 0 <= number < len(actions) and actions[number] in self.state.legal else None

    def play(self, move: Any, is_observed: bool = True) -> None:
        if is_observed:
            self.observe(self.state.seat)  # or its events would be lost, if nobody has asked
        self.state.play(move)
        self._play_forced_moves()

    def _play_forced_moves(self) -> None:
        while len(self.state.legal) == 1:
            self.state.play(self.state.legal[0])

    def reward(self, seat: int) -> float:
        return 2 * share_outranked(self.state.ranks, seat) - 1 if self.state.ranks else 0.0

    def as_text(self, seat: int) -> str:
        rows = self.game.describe(self.state.view(seat), None)
        return "\n".join(f"{label:12}{'  '.join(cell.text for cell in cells)}" for label, cells in rows)
