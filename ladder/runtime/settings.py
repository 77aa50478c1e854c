"""What all the bots of one run are run under."""

from typing import Any

from msgspec import Struct

from ladder.core.limits import Isolation, Limits
from ladder.games.contract import AnyGame
from ladder.games.registry import make_game


class RuntimeSettings(Struct, frozen=True):
    """All that bot processes have in common. None of it is secret."""

    always_hashed = ("game", "players", "rules", "limits", "isolation")

    game: str
    players: int
    rules: dict[str, Any]
    limits: Limits
    isolation: Isolation
    toolchains: tuple[str, ...] = ()  # folders that the organiser adds to the known ones

    def make_game(self) -> AnyGame:
        return make_game(self.game, self.players, self.rules)
