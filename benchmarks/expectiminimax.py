"""A Thieves bot to measure others by: expectiminimax with perfect memory, in compiled code.

It deepens by a turn until its nodes are spent, prunes by alpha-beta between chance nodes, and judges by
the lead. A position is all the decks that fit what has been seen, and a move that shows a face splits them.
"""

from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np
from numba import njit

import ladder.fast
from ladder import Bot
from ladder.fast import Kernel
from ladder.games.thieves import Game, Move, View

play, copy = Kernel.play, Kernel.copy
compiled: Callable[[Callable[..., Any]], Callable[..., Any]] = njit(_nrt=False)

WIN, FAR = 1000, 10**9
MOST_TURNS, MOST_DECKS = 20, 16
PUT_BACK = 2


@compiled
def upper_faces(state: Any) -> Any:
    number = 0
    for card in range(6):
        number = 4 * number + state.upper[card]
    return number


@compiled
def search(
    rules: Any, stack: Any, left: Any, ply: int, decks: int, action: int, turns: int, alpha: int, beta: int
) -> Any:
    """What `action` is worth to the mover, summed over the first `decks` states of `stack[ply]`."""
    left[0] -= 1
    if left[0] < 0:
        return np.int64(0)
    mover, total, played, group = stack[ply, 0].seat, np.int64(0), stack[ply + 1], stack[ply + 2]
    for deck in range(decks):
        copy(rules, stack[ply, deck], played[deck])
        play(rules, played[deck], action)
    done = 0
    for first in range(decks):
        if done >> first & 1:
            continue
        size = np.int64(0)
        for deck in range(first, decks):
            if upper_faces(played[deck]) == upper_faces(played[first]):
                copy(rules, played[deck], group[size])
                size, done = size + 1, done | 1 << deck
        state = group[0]
        if not state.legal_count:
            total += size * (WIN + turns) * (state.ranks[1 - mover] - state.ranks[mover])
        elif turns == 1:  # a put-back cannot score
            total += size * (state.scores[mover] - state.scores[1 - mover])
        else:
            sign = 1 if state.seat == mover else -1
            low, high = (-FAR, FAR) if size < decks else (alpha, beta) if sign > 0 else (-beta, -alpha)
            best = -FAR
            for at in range(state.legal_count):
                reply, later = np.int64(state.legal[at]), turns - (sign < 0)
                best = max(
                    best, search(rules, stack, left, ply + 2, size, reply, later, max(low, best), high)
                )
                if best >= high:
                    break
            total += sign * best
    return total


class Expectiminimax(Bot[Game]):
    games = ("thieves",)

    def __init__(self, nodes: int = 100_000) -> None:
        self.nodes, self.kernel = nodes, ladder.fast.kernel(self.game)
        self.stack = np.zeros((6 * MOST_TURNS + 3, MOST_DECKS), self.kernel.dtype)
        self.seen: list[set[str]] = [set() for _ in range(6)]

    def all_decks(self, view: View) -> list[Any]:
        """By drawing so often that none is missed."""
        known = {card: faces - {view.faces[card]} for card, faces in enumerate(self.seen) if len(faces) == 2}
        rng = Random(0)
        states = (self.game.sample(view, rng, faces=known) for _ in range(1 if len(known) > 4 else 200))
        return list({state.hidden()["lower"]: state for state in states}.values())

    def act(self, view: View) -> Move:
        for event in view.events:
            if event.face:
                self.seen[event.cards[0]].add(event.face)
        for card, face in enumerate(view.faces):
            self.seen[card].add(face)
        decks = self.all_decks(view)
        for at, state in enumerate(decks):
            self.stack[0, at] = self.kernel.pack(state)
        moves, left = self.rng.sample(view.legal, len(view.legal)), np.array([self.nodes])
        for turns in range(1, MOST_TURNS + 1):
            best, choice = -FAR, moves[0]
            for move in moves:
                action = self.game.actions.index(move)
                value = search(self.kernel.rules, self.stack, left, 0, len(decks), action, turns, best, FAR)
                if value > best:
                    best, choice = value, move
            if left[0] < 0:
                break
            moves.insert(0, moves.pop(moves.index(choice)))
        return moves[0]


# Compile now, under the limit for loading.
_kernel = ladder.fast.kernel(ladder.game("thieves"))
search(_kernel.rules, np.zeros((1, 1), _kernel.dtype), np.array([0]), 0, 0, 0, 0, 0, 0)
