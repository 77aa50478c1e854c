"""Who meets whom: one module for each format."""

from collections.abc import Iterable
from pkgutil import resolve_name

from ladder.config.model import Settings
from ladder.schedule.contract import Scheduler

_FORMATS = {
    "round-robin": "round_robin:RoundRobin",
    "gauntlet": "gauntlet:Gauntlet",
    "swiss": "swiss:Swiss",
    "adaptive": "adaptive:Adaptive",
    "self-play": "self_play:SelfPlay",
}


def make_scheduler(settings: Settings, names: Iterable[str]) -> Scheduler:
    """A format is imported only when used, since some need SciPy."""
    kind: type[Scheduler] = resolve_name(f"{__name__}.{_FORMATS[settings.format.kind]}")
    return kind(settings, sorted(names))
