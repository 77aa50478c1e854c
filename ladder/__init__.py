"""Bot tournaments for board games. The names here are the public interface; see docs/reference/python.md."""

import importlib as _importlib
import typing as _typing

__version__ = "1.4.0"
__all__ = [
    "Bot",
    "Comparison",
    "IllegalMoveError",
    "ImpossiblePositionError",
    "RunError",
    "Standings",
    "Transcript",
    "Tuning",
    "UsageError",
    "compare",
    "game",
    "make_bot",
    "play_match",
    "run",
    "tune",
]

if _typing.TYPE_CHECKING:
    from ladder import fast as fast
    from ladder import learn as learn
    from ladder._api import compare, game, make_bot, play_match, run, tune
    from ladder.authoring.evidence import Comparison
    from ladder.authoring.tune import Tuning
    from ladder.bot import Bot
    from ladder.core.errors import RunError, UsageError
    from ladder.core.records import Transcript
    from ladder.core.standings import Standings
    from ladder.games.contract import IllegalMoveError, ImpossiblePositionError
else:
    _OUTSIDE_API = {
        "Bot": "bot",
        "Comparison": "authoring.evidence",
        "IllegalMoveError": "games.contract",
        "ImpossiblePositionError": "games.contract",
        "RunError": "core.errors",
        "Tuning": "authoring.tune",
        "UsageError": "core.errors",
    }

    # Loaded on first use, so that `ladder --help` and a bot's process start fast.
    def __getattr__(name: str) -> object:
        if name in ("fast", "learn"):
            return _importlib.import_module(f"ladder.{name}")
        if name not in __all__:
            raise AttributeError(f"module 'ladder' has no attribute {name!r}")
        return getattr(_importlib.import_module(f"ladder.{_OUTSIDE_API.get(name, '_api')}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
