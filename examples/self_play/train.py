"""Train a network by self-play, with PPO in plain NumPy, and write it as a bot."""

import shutil
import sys
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

import ladder.learn

Array = NDArray[Any]

HIDDEN = (128, 64)
MATCHES, STEPS, MINIBATCH = 1024, 32, 1024  # at once; of each between two updates; and for one gradient
RATE, DISCOUNT, TRACE, CLIP, ENTROPY = 3e-3, 0.995, 0.9, 0.2, 0.005


class Network:
    """Its outputs are a logit for each action, and then a value for each seat, from the mover's on."""

    def __init__(self, inputs: int, outputs: int, rng: np.random.Generator) -> None:
        shapes = list(pairwise((inputs, *HIDDEN, outputs)))
        self.weights = [
            rng.normal(0, (2 / rows) ** 0.5, (rows, width)).astype("f4") for rows, width in shapes
        ]
        self.weights[-1] *= 0.01
        self.biases = [np.zeros(width, "f4") for _, width in shapes]
        self._moments = [np.zeros((2, *part.shape), "f4") for part in (*self.weights, *self.biases)]
        self._updates = 0

    def layers(self, observations: Array) -> list[Array]:
        """The input first, and the output last."""
        layers = [observations]
        for weights, biases in zip(self.weights, self.biases):
            layer = layers[-1] @ weights + biases
            layers.append(layer if weights is self.weights[-1] else np.maximum(layer, 0, out=layer))
        return layers

    def descend(self, layers: list[Array], slope: Array, rate: float) -> None:
        """One step of Adam, given the loss's slope at the output."""
        of_weights: list[Array] = []
        of_biases: list[Array] = []
        for at in reversed(range(len(self.weights))):
            of_weights.insert(0, layers[at].T @ slope)
            of_biases.insert(0, slope.sum(axis=0))
            if at:
                slope = slope @ self.weights[at].T * (layers[at] > 0)
        self._updates += 1
        rate *= (1 - 0.999**self._updates) ** 0.5 / (1 - 0.9**self._updates)
        for part, gradient, (mean, square) in zip(
            self.weights + self.biases, of_weights + of_biases, self._moments
        ):
            mean += 0.1 * (gradient + 1e-15 - mean)  # never so near 0 that the processor slows down
            square += 0.001 * (gradient * gradient + 1e-16 - square)
            part -= rate * mean / (np.sqrt(square) + 1e-7)


def chances_of(logits: Array, mask: Array) -> Array:
    best = np.where(mask, logits, -np.inf).max(axis=1, keepdims=True)
    odds: Array = np.exp(np.clip(logits - best, -30, 0)) * mask  # tinier numbers slow the processor down
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def gather(batch: Any, network: Network, rng: np.random.Generator) -> list[Array]:
    """By decision: the observation, mask, action, its chance, its advantage, and the values' targets."""
    players, rows = batch.game.players, np.arange(MATCHES)
    history = []
    for step in range(STEPS + 1):
        observation, mask, scores = batch.observation, batch.mask, batch.scores
        seats = rows[:, None], (batch.seat[:, None] + np.arange(players)) % players  # from the mover's on
        output, values = network.layers(observation)[-1], np.empty((MATCHES, players), "f4")
        values[seats] = output[:, -players:]
        if step == STEPS:
            break
        chances = chances_of(output[:, :-players], mask)
        running = chances.cumsum(axis=1)
        actions = (running >= rng.uniform(1e-6, 1 - 1e-6, (MATCHES, 1)) * running[:, -1:]).argmax(axis=1)
        rewards, done = batch.step(actions)
        # Points are rewarded too, or a win would come too seldom and too late to learn from.
        points = (batch.scores - scores) * ~done[:, None] / batch.game.rules.target
        rewards += 2 * (points - points.mean(axis=1, keepdims=True))
        history.append((observation, mask, actions, chances[rows, actions], seats, values, rewards, done))
    samples, later, advantages = [], values, np.zeros_like(values)
    for *decisions, seats, values, rewards, done in reversed(history):
        advantages = rewards - values + DISCOUNT * ~done[:, None] * (later + TRACE * advantages)
        samples.append((*decisions, advantages[seats][:, 0], (values + advantages)[seats]))
        later = values
    return [np.concatenate(column) for column in zip(*samples)]


def minibatches(samples: list[Array], rng: np.random.Generator) -> Iterator[list[Array]]:
    for rows in rng.permutation(MATCHES * STEPS).reshape(-1, MINIBATCH):
        yield [column[rows] for column in samples]


def learn(network: Network, samples: list[Array], rate: float) -> None:
    observations, mask, actions, old_chances, advantages, targets = samples
    layers, rows, players = network.layers(observations), np.arange(len(actions)), targets.shape[1]
    chances = chances_of(layers[-1][:, :-players], mask)
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-6)
    ratios = chances[rows, actions] / old_chances
    pulls = (advantages * ratios * ((ratios - 1) * np.sign(advantages) < CLIP)).astype("f4")
    logs = np.log(chances + 1e-12)
    of_logits = chances * (pulls[:, None] + ENTROPY * (logs - (chances * logs).sum(axis=1, keepdims=True)))
    of_logits[rows, actions] -= pulls
    slope = np.hstack([of_logits, layers[-1][:, -players:] - targets], dtype="f4")
    network.descend(layers, slope / len(rows), rate)


@click.command()
@click.argument("game")
@click.option(
    "--out", type=click.Path(path_type=Path), required=True, help="The bot's folder, which must be new."
)
@click.option("--players", default=2, show_default=True)
@click.option("--minutes", default=10.0, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(game: str, out: Path, players: int, minutes: float, seed: int) -> None:
    """Train a bot for GAME, under its default rules."""
    began, rng = time.monotonic(), np.random.default_rng(abs(seed))
    if out.exists():
        raise click.UsageError(f"{out} is already there; name a new folder.")
    try:
        batch = ladder.learn.batch(game, players, size=MATCHES, seed=seed)
    except (ValueError, ImportError) as error:
        raise click.UsageError(str(error)) from None
    network = Network(batch.observation.shape[1], len(batch.game.actions) + players, rng)
    decisions, shown = 0, 0.0
    while (left := 1 - (time.monotonic() - began) / (60 * minutes or 1e-9)) > 0:
        for samples in minibatches(gather(batch, network, rng), rng):
            learn(network, samples, RATE * left)
        decisions += MATCHES * STEPS
        if time.monotonic() - shown > 10:
            shown = time.monotonic()
            print(f"{decisions:,} decisions, {left * minutes:.1f} minutes left", file=sys.stderr)
    if not decisions:
        raise click.UsageError("The time was up before any training; give more --minutes.")
    out.mkdir(parents=True)
    np.savez(out / "network.npz", *(part for pair in zip(network.weights, network.biases) for part in pair))
    shutil.copyfile(Path(__file__).with_name("trained_bot.py"), out / "bot.py")
    (out / "ladder-bot.yaml").write_text(f"games: [{batch.game.name}]\n")
    print(f"Wrote {out}, after {decisions:,} decisions.")


if __name__ == "__main__":
    main()
