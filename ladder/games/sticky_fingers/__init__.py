"""The types that a Sticky Fingers bot sees. Each field is described in docs/sticky-fingers.md."""

from ladder.games.sticky_fingers._types import Area, Event, Move, View

__all__ = ["Area", "Event", "Move", "View"]
