"""What a judge, a bot that gives move values, made of a match's moves."""

from msgspec import Struct

BLUNDER = 0.05  # the least loss that a replay marks, or a hint remarks on


class JudgedMove(Struct, frozen=True, array_like=True, gc=False):
    step: int  # the number of moves made before it
    seat: int
    played: str
    best: str  # the one played, if none is better
    value: float  # the seat's expected score after the best move
    loss: float  # how much less it is after the one played


def judged(step: int, seat: int, legal: tuple[str, ...], values: list[float], played: str) -> JudgedMove:
    value = max(values)
    loss = round(value - values[legal.index(played)], 9)
    best = legal[values.index(value)] if loss else played
    return JudgedMove(step, seat, str(played), str(best), value, loss)
