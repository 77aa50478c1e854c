"""Flat Monte Carlo with successive halving (see the bandits lecture).

All surviving candidates are rolled out on the same deal, to cut the variance,
and after every stage the worse half is dropped.
"""

from __future__ import annotations

import random
from dataclasses import dataclass, field
from statistics import fmean

from ladder import Bot
from ladder.games import thieves


@dataclass
class Arm:
    move: thieves.Move
    returns: list[float] = field(default_factory=list)

    def pull(self, deal: thieves.State, rng: random.Random, gamma: float) -> None:
        """Record the discounted return of one short random rollout."""
        world, owner = deal.copy(), deal.seat
        rewards = []
        action = self.move
        for _ in range(4):
            before = tuple(world.scores)
            world.play(action)
            delta = [now - then for now, then in zip(world.scores, before, strict=True)]
            rewards.append(2 * delta[owner] - sum(delta))
            if world.ranks:
                break
            action = rng.choice(world.legal)
        self.returns.append(sum(reward * gamma**t for t, reward in enumerate(rewards)))


class Halving(Bot[thieves.Game]):
    games = ("thieves",)

    def __init__(self, budget: int = 24, gamma: float = 0.75) -> None:
        self._budget = budget
        self._gamma = gamma

    def act(self, view: thieves.View) -> thieves.Move:
        arms = [Arm(move) for move in self.rng.sample(view.legal, len(view.legal))]
        while len(arms) > 1:
            self._stage(arms, view)
            arms.sort(key=lambda arm: fmean(arm.returns), reverse=True)
            del arms[(len(arms) + 1) // 2 :]
        return arms[0].move

    def _stage(self, arms: list[Arm], view: thieves.View) -> None:
        for _ in range(max(1, self._budget // len(arms))):
            deal = self.game.sample(view, self.rng)
            for arm in arms:
                arm.pull(deal, self.rng, self._gamma)
