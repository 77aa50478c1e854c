"""Solve Thieves for the default target, with no turn limit, and write the table of bots/thieves_solver.

Points are never lost and faces never forgotten. So play can go round in circles only among whole rows with
the same scores and knowledge. Each such group is solved by value iteration, after all that it leads to.
"""

import sys
from array import array
from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import factorial, prod
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
from numpy.typing import NDArray

BOT = Path(__file__).resolve().parent.parent / "bots/thieves_solver"
sys.path.insert(0, str(BOT))

import knowledge  # noqa: E402
from boards import Board, actions, outcomes, rearrangings, unmirrored  # noqa: E402
from table import TARGET, is_listed, key  # noqa: E402

Array = NDArray[Any]

# A merit is a value in these units, taken towards 0 by the turns to the next score or new face.
DECK = 1024
NO_MOVE = -(2**15)


class Edges(NamedTuple):
    """An outcome of a move in each column."""

    board: Array
    move: Array  # its place among the board's
    child: Array
    child_ban: Array  # a place among the child's moves, or -1
    points: Array
    rival_points: Array
    moves_again: Array


def starts() -> dict[Board, int]:
    """The boards that a match can begin with, each with the number of deals that give it."""
    deals = {}
    for faces in combinations_with_replacement(knowledge.FACES, 6):
        cards = "".join(knowledge.card(face, None) for face in faces)
        orders = factorial(6) // prod(map(factorial, Counter(faces).values()))
        if decks := knowledge.deck_count(cards):
            scattered = "".join(sorted(cards.translate(knowledge.deductions(cards))))
            deals[Board("", scattered=scattered, pass_left=True)] = orders * decks
    return deals


def explore() -> tuple[list[Board], Edges]:
    """Every board that play can reach, the starts first. Only those amid a put-back keep their ban."""
    boards, edges = list(starts()), array("i")
    numbers = {board: number for number, board in enumerate(boards)}
    for number, board in enumerate(boards):  # which grow meanwhile
        for move, action in enumerate(actions(board)):
            for child, *rest in outcomes(board, action):
                child, ban = unmirrored(child), -1
                if child.ban and not child.is_putting_back:
                    ban = rearrangings(len(child.row)).index(child.ban)
                    child = child._replace(ban=None)
                if child not in numbers:
                    numbers[child] = len(boards)
                    boards.append(child)
                edges.extend((number, move, numbers[child], ban, *rest))
        if number % 10_000 == 0:
            click.echo(f"\rExploring: {number:,} boards", nl=False, err=True)
    click.echo(f"\rExploring: {len(boards):,} boards", err=True)
    return boards, Edges(*np.array(edges).reshape(-1, len(Edges._fields)).T)


def group_of(board: Board) -> tuple[int, ...]:
    """A move that scores nothing leads to the same group, or to an earlier one."""
    if len(board.row) == 6:
        return 0, knowledge.deck_count(board.row)
    return (
        1,
        len(board.scattered),
        board.pass_left,
        len(board.given),
        len(board.held),
        not board.is_putting_back,
    )


class Solution:
    """The merits of each board's two best moves, by what the mover and its rival still need, less one."""

    def __init__(self, boards: list[Board], edges: Edges) -> None:
        self.decks = np.array([knowledge.deck_count(board.cards) for board in boards], np.int16)
        self.best, self.second, self.moves = np.zeros((3, TARGET, TARGET, len(boards)), np.int16)
        names = [group_of(board) for board in boards]
        numbers = {name: number for number, name in enumerate(sorted(set(names)))}
        self._group = np.array([numbers[name] for name in names])
        of_edge = self._group[edges.board]
        groups = [Edges(*(column[of_edge == number] for column in edges)) for number in numbers.values()]
        steps = list(product(range(2 * TARGET - 1), groups))
        with click.progressbar(steps, label="Solving", file=sys.stderr) as bar:
            for total, group in bar:
                self._solve(group, [(own, total - own) for own in range(TARGET) if 0 <= total - own < TARGET])

    def _solve(self, edges: Edges, needs: list[tuple[int, int]]) -> None:
        """From draws, until nothing changes. So a match that neither seat can end well stays a draw."""
        boards, columns = np.unique(edges.board, return_inverse=True)
        cells = edges.move * len(boards) + columns
        is_move = np.bincount(cells, minlength=(edges.move.max() + 1) * len(boards)) > 0
        stays = (self._group[edges.child] == self._group[edges.board]) & (
            edges.points + edges.rival_points == 0
        )
        sums = {
            need: np.bincount(cells, self._progress(edges, *need) * ~stays, len(is_move)) for need in needs
        }
        settled = {need: np.where(is_move, sums[need], NO_MOVE).astype(np.int16) for need in needs}
        cells, children, bans = cells[stays], edges.child[stays], edges.child_ban[stays]
        has_changed = True
        while has_changed:
            merits = {need: settled[need].copy() for need in needs}
            for own, rival in needs:
                later = -self._merits((rival, own, children), bans)
                merits[own, rival][cells] = later - np.sign(later)
            changes = [self._keep(need, boards, merits[need].reshape(-1, len(boards))) for need in needs]
            has_changed = any(changes) and stays.any()

    def _merits(self, at: tuple[Any, ...], bans: Array) -> Array:
        merits: Array = np.where(self.moves[at] == bans, self.second[at], self.best[at])
        return merits

    def _progress(self, edges: Edges, own: int, rival: int) -> Array:
        """The merit of each outcome, if it leaves its group."""
        owns, rivals = own - edges.points, rival - edges.rival_points
        needs = np.maximum(np.where(edges.moves_again, (owns, rivals), (rivals, owns)), 0)
        later = value_of(self._merits((*needs, edges.child), edges.child_ban)) * (2 * edges.moves_again - 1)
        decks = self.decks[edges.child]
        return np.select([owns < 0, rivals < 0], [DECK * decks, -DECK * decks], DECK * later)

    def _keep(self, need: tuple[int, int], boards: Array, merits: Array) -> bool:
        """Whether that changed anything."""
        moves, best = merits.argmax(axis=0), merits.max(axis=0)
        merits[moves, np.arange(len(boards))] = NO_MOVE
        found, kept = np.stack([best, merits.max(axis=0), moves]), (self.best, self.second, self.moves)
        has_changed = any((part[need][boards] != new).any() for part, new in zip(kept, found))
        for part, new in zip(kept, found):
            part[need][boards] = new
        return has_changed


def value_of(merits: Array) -> Array:
    values: Array = (merits + DECK // 2) // DECK
    return values


def turns_of(merits: Array) -> Array:
    turns: Array = abs(merits - DECK * value_of(merits))
    assert turns.max() < 256
    return turns.astype(np.uint8)


def write(file: Path, boards: list[Board], solution: Solution) -> None:
    keys, numbers = np.array(sorted((key(b), number) for number, b in enumerate(boards) if is_listed(b))).T
    built = numbers[[not boards[number].scattered for number in numbers]]
    best, second, moves = (
        np.moveaxis(a[..., built], 2, 0) for a in (solution.best, solution.second, solution.moves)
    )
    # The seat that is ahead chooses by the boards that it leaves, so only those need their turns.
    best, second = (
        np.where(value_of(merits) < 0, merits, DECK * value_of(merits)) for merits in (best, second)
    )
    is_alone = best != second  # elsewhere a ban changes nothing, and zeros pack best
    parts = {
        "values": value_of(np.moveaxis(solution.best[..., numbers], 2, 0)).astype(np.int8),
        "turns": turns_of(best),
        "moves": ((moves + 1) * is_alone).astype(np.int8),
        "value_drops": (value_of(best) - value_of(second)).astype(np.int8),
        "next_turns": turns_of(second) * is_alone,
    }
    in_rows: dict[str, Any] = {name: np.ascontiguousarray(part) for name, part in parts.items()}
    np.savez_compressed(file, key_steps=np.diff(keys, prepend=0), **in_rows)


@click.command()
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=BOT / "table.npz")
def main(out: Path) -> None:
    """Solve Thieves, and write the table of bots/thieves_solver."""
    boards, edges = explore()
    solution = Solution(boards, edges)
    write(out, boards, solution)
    deals, values = starts().values(), value_of(solution.best[-1, -1])
    lead = sum(Fraction(count * int(values[at]), int(solution.decks[at])) for at, count in enumerate(deals))
    click.echo(f"Wrote {out}. With best play seat 0 scores {(1 + Fraction(lead, sum(deals))) / 2}.")
    click.echo(
        f"The longest forced way to a score or a new face is {turns_of(solution.best).max() + 1} turns."
    )


if __name__ == "__main__":
    main()
