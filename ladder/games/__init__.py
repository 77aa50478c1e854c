"""The contract that a game implements. For plug-ins it is provisional: see docs/maintainers/plugins.md."""

from ladder.games.contract import Cell, Event, Game, Move, Row, Rules, State, View, rank, shuffled

__all__ = ["Cell", "Event", "Game", "Move", "Row", "Rules", "State", "View", "rank", "shuffled"]
