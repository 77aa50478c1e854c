"""The types that a Sticky Fingers bot sees. Each field is described in docs/authors/sticky-fingers.md."""

from ladder.games.sticky_fingers._game import Game
from ladder.games.sticky_fingers._state import State
from ladder.games.sticky_fingers._types import Area, Event, Move, View

__all__ = ["Area", "Event", "Game", "Move", "State", "View"]
