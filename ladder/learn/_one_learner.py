"""Gymnasium's environment, for one learner among bots. Those run in this process, as in `play_match`."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import cycle, islice
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ladder.authoring.own_bots import BotSource, seat_own_bots
from ladder.config.load import load_config
from ladder.core.errors import UsageError
from ladder.games.contract import AnyGame
from ladder.games.registry import origin_of
from ladder.learn._match import LearningMatch
from ladder.learn._observer import Vector
from ladder.runtime.python.inline_connection import restore_caller

Rival = BotSource
_MAX_DEALS = 100


class OneLearner(gymnasium.Env[Vector, Any]):
    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012 (Gymnasium's own way)

    def __init__(
        self, game: AnyGame, rivals: Rival | Sequence[Rival], seat: int | None, render_mode: str | None
    ) -> None:
        listed = list(rivals) if isinstance(rivals, Sequence) and not isinstance(rivals, str) else [rivals]
        if not 0 < len(listed) < game.players:
            raise UsageError(f"{len(listed)} rivals are named; give at least 1, and fewer than the players")
        if seat not in (None, *range(game.players)):
            raise UsageError(f"the seats are 0 to {game.players - 1}")
        self.game, self.render_mode, self._wanted_seat = game, render_mode, seat
        self._match, self._is_over, self.seat = LearningMatch(game), True, 0
        self.action_space = gymnasium.spaces.Discrete(len(game.actions))
        self.observation_space = self._match.observation_space()
        config = load_config(
            {"game": origin_of(game).source, "players": game.players, "rules": game.options()}
        )
        with ExitStack() as self._stack:
            sources = list(islice(cycle(listed), game.players - 1))
            self._rivals = self._stack.enter_context(seat_own_bots(sources, config, game))
            self._check_rivals(listed)
            self._stack = self._stack.pop_all()

    def _check_rivals(self, listed: list[Rival]) -> None:
        for rival, connection in zip(listed, self._rivals):
            if not connection.load().plays(self.game.name):
                raise UsageError(f"{rival} does not play {self.game.name}; name another rival")
        restore_caller()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        super().reset(seed=seed)
        for _ in range(_MAX_DEALS):
            self._deal()
            if self._match.state.legal:
                self._is_over = False
                return self._match.observe(self.seat), self._info()
        raise UsageError("the matches end before the learner's first move; change the rules or its seat")

    def _deal(self) -> None:
        self._is_over = True
        players, draw = self.game.players, self.np_random.integers
        self.seat = int(draw(players)) if self._wanted_seat is None else self._wanted_seat
        self._match.begin(int(draw(2**63)))
        self._seated = dict(zip((seat for seat in range(players) if seat != self.seat), self._rivals))
        for seat, rival in self._seated.items():
            rival.start(seat, int(draw(2**48)))
        self._let_rivals_play()

    def step(self, action: Any) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        """An illegal action forfeits, as in a ladder."""
        if self._is_over:
            raise RuntimeError("there is no match in play; call reset()")
        if move := self._match.legal_move(action):
            self._match.play(move, is_observed=False)  # it was, at the end of the last step
            self._let_rivals_play()
        self._is_over = not move or self._match.state.ranks is not None
        reward = self._match.reward(self.seat) if move else self._match.worst_reward
        return self._match.observe(self.seat), reward, self._is_over, False, self._info(forfeited=not move)

    def action_masks(self) -> NDArray[np.bool_]:
        return self._match.mask(self.seat)

    def _info(self, forfeited: bool = False) -> dict[str, Any]:
        return {
            "action_mask": self.action_masks().astype(np.int8),  # as `action_space.sample` wants it
            "seat": self.seat,
            "scores": self._match.state.scores,
            "forfeited": forfeited,
        }

    def _let_rivals_play(self) -> None:
        state = self._match.state
        try:
            while state.legal and state.seat != self.seat:
                choice = self._seated[state.seat].act(state.view(state.seat))
                self._match.play(state.legal[choice], is_observed=False)
            for seat, rival in self._seated.items():
                if state.ranks:
                    rival.end(state.view(seat), state.ranks)
        finally:
            restore_caller()

    def render(self) -> Any:
        return self._match.as_text(self.seat) if self.render_mode == "ansi" else None

    def close(self) -> None:
        self._stack.close()
