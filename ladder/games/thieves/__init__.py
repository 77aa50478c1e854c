"""The types that a Thieves bot sees. Each field is described in docs/thieves.md."""

from ladder.games.thieves._types import Ban, Combination, Event, Move, View

__all__ = ["Ban", "Combination", "Event", "Move", "View"]
