"""PettingZoo's AEC environment, in which every seat is an agent."""

from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from ladder.games.contract import AnyGame, IllegalMoveError
from ladder.learn._match import LearningMatch


class TurnByTurn(AECEnv):  # type: ignore[misc]
    def __init__(self, game: AnyGame, render_mode: str | None) -> None:
        super().__init__()
        self.game, self.render_mode = game, render_mode
        self.metadata = {"name": game.name, "render_modes": ["ansi"], "is_parallelizable": False}
        self._match, self._deals = LearningMatch(game), Random()
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.agents: list[str] = []
        actions = len(game.actions)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._match.observation_space(), action_mask=spaces.Box(0, 1, (actions,), np.int8)
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """With a seed, the deal is that of `game.start(seed)`, and the later ones follow from it."""
        if seed is not None:
            self._deals.seed(int(seed))
        self._match.begin(self._deals.getrandbits(64) if seed is None else int(seed))
        self.agents = self.possible_agents[:]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._take_stock()

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self.possible_agents.index(agent)
        return {
            "observation": self._match.observe(seat),
            "action_mask": self._match.mask(seat).astype(np.int8),
        }

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise RuntimeError("there is no match in play; call reset()")
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or not (move := self._match.legal_move(action)):
            raise IllegalMoveError(f"action {action} is not legal now; choose one that action_mask allows")
        self._match.play(move)
        self._take_stock()

    def _take_stock(self) -> None:
        state = self._match.state
        self.agent_selection = self.possible_agents[state.seat]
        self.terminations = dict.fromkeys(self.agents, state.ranks is not None)
        self.rewards = {agent: self._match.reward(seat) for seat, agent in enumerate(self.agents)}
        self._accumulate_rewards()

    def render(self) -> str | None:
        return self._match.as_text(self._match.state.seat) if self.render_mode == "ansi" else None

    def close(self) -> None:
        return
