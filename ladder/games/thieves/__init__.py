"""The types that a Thieves bot sees. Each field is described in docs/authors/thieves.md."""

from ladder.games.thieves._game import Game
from ladder.games.thieves._state import State
from ladder.games.thieves._types import Ban, Combination, Event, Move, View

__all__ = ["Ban", "Combination", "Event", "Game", "Move", "State", "View"]
