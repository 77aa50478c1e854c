"""The expected scores along one match, for its replay."""

from collections.abc import Sequence
from typing import NamedTuple

from ladder.core.records import Record, share_outranked
from ladder.core.review import BLUNDER, JudgedMove


class ScoreLines(NamedTuple):
    judge: str
    lines: list[list[tuple[int, float]]]  # by seat: steps, each with its expected score there
    blunders: list[JudgedMove]


def score_lines(judge: str, record: Record, moves: Sequence[JudgedMove]) -> ScoreLines:
    """A seat's line has a point before each of its moves, one after it, and its real score at the end."""
    lines: list[dict[int, float]] = [{} for _ in record.bots]
    for move in moves:
        lines[move.seat] |= {move.step: move.value, move.step + 1: move.value - move.loss}
    for seat, line in enumerate(lines):
        line[record.length] = share_outranked(record.ranks, seat)
    points = [[(step, round(score, 3)) for step, score in line.items()] for line in lines]
    return ScoreLines(judge, points, [move for move in moves if move.loss >= BLUNDER])
