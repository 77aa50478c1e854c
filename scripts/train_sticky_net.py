"""Train bots/sticky_net by self-play, and write its network.

The network judges the position that a move leaves, as its mover knows it. It learns by Q(lambda): each such
position is drawn towards the best that the seat can reach at its next decision, and at last to its score.
"""

import sys
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from scipy.special import expit

import ladder.learn

BOT = Path(__file__).resolve().parent.parent / "bots/sticky_net"
sys.path.insert(0, str(BOT))

import positions  # noqa: E402
from cards import Array, Cards  # noqa: E402
from features import features  # noqa: E402
from network import BITS  # noqa: E402

# Players, preset, and how many matches are played at once.
TABLES = [(2, "standard", 1024), (3, "standard", 256), (4, "standard", 768), (5, "standard", 256)]
TABLES += [(2, "boxed", 256), (4, "boxed", 256)]
HIDDEN = (192, 64)
STEPS, MINIBATCH = 48, 1024  # of each match between two updates; and for one gradient
RATE, TRACE = 1.5e-3, 0.75
NOISE, SLIPS = 0.08, 0.03  # added to the log-odds; and the share of moves made at random. Both fade.


class Trainee:
    """The network in floating point. It takes features as they are, with a column a position."""

    def __init__(self, sample: Array, rng: np.random.Generator) -> None:
        self._mean, self._scale = sample.mean(axis=1, dtype="f4"), 1 / (0.5 + sample.std(axis=1, dtype="f4"))
        self._lowest, self._highest = sample.min(axis=1), sample.max(axis=1)
        shapes = list(pairwise((len(sample), *HIDDEN, 1)))
        self._weights = [rng.normal(0, ins**-0.5, (outs, ins)).astype("f4") for ins, outs in shapes]
        self._weights[-1] *= 0.1
        self._biases = [np.zeros(outs, "f4") for _, outs in shapes]
        self._moments = [np.zeros((2, *part.shape), "f4") for part in self._weights + self._biases]
        self._updates = 0

    def _plain_layers(self) -> list[tuple[Array, Array]]:
        """With the features' mean and scale folded into the first."""
        first = self._weights[0] * self._scale
        return [(first, self._biases[0] - first @ self._mean), *zip(self._weights[1:], self._biases[1:])]

    def outputs(self, seen: Array) -> list[Array]:
        """The features first, and the log-odds last."""
        outputs = [seen.astype("f4")]
        for weights, biases in self._plain_layers():
            sums = weights @ outputs[-1]
            sums += biases[:, None]
            outputs.append(np.maximum(sums, 0, out=sums) if len(sums) > 1 else sums[0])
        return outputs

    def learn(self, seen: Array, targets: Array, rate: float) -> None:
        """One step of Adam on the cross-entropy."""
        outputs = self.outputs(seen)
        slope = ((expit(outputs[-1]) - targets) / len(targets))[None]
        of_weights: list[Array] = []
        of_biases: list[Array] = []
        for at in reversed(range(len(self._weights))):
            of_weights.insert(0, slope @ outputs[at].T)
            of_biases.insert(0, slope.sum(axis=1))
            if at:
                slope = self._weights[at].T @ slope * (outputs[at] > 0)
        of_weights[0] = (of_weights[0] - np.outer(of_biases[0], self._mean)) * self._scale
        self._updates += 1
        rate *= (1 - 0.999**self._updates) ** 0.5 / (1 - 0.9**self._updates)
        parts = self._weights + self._biases
        for part, gradient, (mean, square) in zip(parts, of_weights + of_biases, self._moments):
            mean += 0.1 * (gradient + 1e-15 - mean)  # never so near 0 that the processor slows down
            square += 0.001 * (gradient * gradient + 1e-18 - square)
            part -= rate * mean / (np.sqrt(square) + 1e-8)
        np.minimum(self._lowest, seen.min(axis=1), out=self._lowest)
        np.maximum(self._highest, seen.max(axis=1), out=self._highest)

    def save(self, file: Path) -> None:
        whole = [np.rint(part * 2**BITS).astype(np.int32) for layer in self._plain_layers() for part in layer]
        np.savez_compressed(file, self._lowest, self._highest, *whole)


class Decisions(NamedTuple):
    """One step of a table's matches."""

    seats: Array
    seen: Array  # the features after the move made, with a row a match
    value: Array  # of that move
    best: Array  # of the best move
    scores: Array  # by seat, where it ended the match
    ended: Array


class Table:
    def __init__(self, players: int, preset: str, size: int, seed: int) -> None:
        game = ladder.game("sticky-fingers", players, {"preset": preset})
        self._batch = ladder.learn.batch(game.name, players, {"preset": preset}, size, seed)
        self._cards, self._layout = Cards(game), ladder.learn.Observer(game).layout

    def step(self, trainee: Trainee | None, exploring: float, rng: np.random.Generator) -> Decisions:
        batch, seats = self._batch, self._batch.seat
        rows, actions = np.nonzero(batch.mask)
        before = positions.read(self._cards, self._layout, batch.observation)
        seen = features(self._cards, positions.after(self._cards, before, rows, actions))
        log_odds = trainee.outputs(seen)[-1] if trainee else np.zeros(len(rows), "f4")
        noise = exploring * NOISE * np.where(rng.random(batch.size) < exploring * SLIPS, 1000, 1)
        merits = log_odds + noise[rows] * rng.gumbel(size=len(rows))
        firsts = np.searchsorted(rows, np.arange(batch.size))
        tops = np.flatnonzero(merits == np.maximum.reduceat(merits, firsts)[rows])
        chosen = tops[np.searchsorted(tops, firsts)]
        rewards, ended = batch.step(actions[chosen])
        value, best = expit(log_odds[chosen]), expit(np.maximum.reduceat(log_odds, firsts))
        return Decisions(seats, seen.T[chosen], value, best, (rewards + 1) / 2, ended)


def examples(steps: list[Decisions]) -> tuple[Array, Array]:
    """Features and targets. A seat's last decision has no target, unless its match ended."""
    later, rows = np.full_like(steps[0].scores, np.nan), np.arange(len(steps[0].seats))
    seen, targets = [], []
    for step in reversed(steps):
        later[step.ended] = step.scores[step.ended]
        target = later[rows, step.seats]
        has_one = ~np.isnan(target)
        seen.append(step.seen[has_one])
        targets.append(target[has_one])
        later[rows, step.seats] = step.best + TRACE * np.where(has_one, target - step.value, 0)
    return np.concatenate(seen), np.concatenate(targets)


@click.command()
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=BOT / "network.npz")
@click.option("--updates", type=click.IntRange(1), default=750, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def main(out: Path, updates: int, seed: int) -> None:
    """Train the network of bots/sticky_net. It needs ladder's `learn` extra."""
    rng = np.random.default_rng(seed)
    tables = [Table(*table, seed=int(rng.integers(2**62))) for table in TABLES]
    at_random = [table.step(None, 1, rng).seen[::4] for table in tables for _ in range(200)]
    trainee = Trainee(np.concatenate(at_random).T, rng)
    with click.progressbar(range(updates), label="Training", show_pos=True, file=sys.stderr) as bar:
        for update in bar:
            left = 1 - update / updates
            played = [[table.step(trainee, 0.2 + 0.8 * left, rng) for _ in range(STEPS)] for table in tables]
            seen, targets = map(np.concatenate, zip(*map(examples, played)))
            for rows in np.array_split(rng.permutation(len(seen)), len(seen) // MINIBATCH):
                trainee.learn(seen[rows].T, targets[rows].clip(-0.5, 1.5), RATE * left)
    trainee.save(out)
    click.echo(f"Wrote {out}.")


if __name__ == "__main__":
    main()
