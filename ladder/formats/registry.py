"""Who meets whom: one module for each format."""

from collections.abc import Iterable
from pkgutil import resolve_name

from ladder.config.model import Settings
from ladder.formats.base import TournamentFormat

_FORMATS = {
    "round-robin": "round_robin:RoundRobin",
    "gauntlet": "gauntlet:Gauntlet",
    "swiss": "swiss:Swiss",
    "adaptive": "adaptive:Adaptive",
    "self-play": "self_play:SelfPlay",
}


def make_format(settings: Settings, names: Iterable[str]) -> TournamentFormat:
    """A format is imported only when used, since some need SciPy."""
    kind: type[TournamentFormat] = resolve_name(f"ladder.formats.{_FORMATS[settings.format.kind]}")
    return kind(settings, sorted(names))
