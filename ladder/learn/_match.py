"""A match on the readable engine, as both environments need it."""

from operator import index
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ladder.core.records import share_outranked
from ladder.games.contract import AnyGame, cut_short
from ladder.learn._observer import Observer, Vector


class LearningMatch:
    def __init__(self, game: AnyGame) -> None:
        self.game = game
        self._observers = [Observer(game) for _ in range(game.players)]
        self._numbers = {move: number for number, move in enumerate(game.actions)}
        self.state, self._steps = game.start(), 0
        self.worst_reward = game.payoff_range[0] if game.result == "payoffs" and game.payoff_range else -1.0

    def observation_space(self) -> spaces.Space[Any]:
        largest = np.finfo(np.float32).max
        return spaces.Box(-largest, largest, (self._observers[0].size,), np.float32)

    def begin(self, seed: int) -> None:
        self.state, self._steps = self.game.start(seed), 0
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
        self._step(move)
        self._play_forced_moves()

    def _step(self, move: Any) -> None:
        self.state.play(move)
        self._steps += 1
        if self._steps == self.game.max_steps:
            cut_short(self.state)

    def _play_forced_moves(self) -> None:
        while len(self.state.legal) == 1:
            self._step(self.state.legal[0])

    def reward(self, seat: int) -> float:
        if self.state.ranks and self.game.result == "payoffs":
            return float(self.state.scores[seat])
        return 2 * share_outranked(self.state.ranks, seat) - 1 if self.state.ranks else 0.0

    def as_text(self, seat: int) -> str:
        rows = self.game.describe(self.state.view(seat), None)
        return "\n".join(f"{label:12}{'  '.join(cell.text for cell in cells)}" for label, cells in rows)
