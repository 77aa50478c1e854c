"""The contract that a game implements. See docs/games/contract.md."""

from ladder.games.contract import (
    Cell,
    Event,
    Game,
    Move,
    Row,
    Rules,
    SimultaneousState,
    State,
    View,
    rank,
    shuffled,
)

__all__ = [
    "Cell", "Event", "Game", "Move", "Row", "Rules", "SimultaneousState", "State", "View", "rank", "shuffled",
]  # fmt: skip
