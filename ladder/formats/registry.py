"""The formats by name. A new one is listed here, and in `Format` in config/model.py."""

from collections.abc import Iterable, Iterator, Sequence
from pkgutil import resolve_name

from msgspec.structs import asdict

from ladder.config.model import Format, Mark, Settings
from ladder.formats.base import Problem, TournamentFormat

_FORMATS = {
    "round-robin": "round_robin:RoundRobin",
    "gauntlet": "gauntlet:Gauntlet",
    "benchmark": "benchmark:Benchmark",
    "swiss": "swiss:Swiss",
    "adaptive": "adaptive:Adaptive",
    "knockout": "knockout:Knockout",
    "self-play": "self_play:SelfPlay",
}


def format_class(settings: Settings) -> type[TournamentFormat]:
    return _load(settings.format.kind)


def make_format(
    settings: Settings, names: Iterable[str], seeding: Sequence[str] = (), marks: Sequence[Mark] = ()
) -> TournamentFormat:
    """A seeded format gets the names in the order of `seeding`. Only `stop: sure` looks at `marks`."""
    seeds = {name: seed for seed, name in enumerate(seeding)}
    whole = format_class(settings)(
        settings, sorted(names, key=lambda name: (seeds.get(name, len(seeds)), name))
    )
    if not settings.stop.is_early:
        return whole
    # It is imported late, since it needs SciPy.
    until_sure: TournamentFormat = resolve_name("ladder.formats.until_sure:UntilSure")(whole, marks)
    return until_sure


def format_problems(settings: Settings, settles_marks: bool) -> Iterator[Problem]:
    """What the chosen format cannot do with these settings."""
    chosen = format_class(settings)
    yield from chosen.settings_problems(settings)
    if settings.players == 1 and not chosen.suits_one_player:
        yield (
            "format",
            f"in a game for one, no bots meet; use round-robin or benchmark, not {settings.format.kind}",
        )
    yield from _stop_problems(settings, settles_marks)
    defaults = asdict(Format())
    for option, value in asdict(settings.format).items():
        if value != defaults[option] and option not in ("kind", *chosen.options):
            owners = " or ".join(kind for kind in _FORMATS if option in _load(kind).options)
            why = f"belongs to {owners}, not {settings.format.kind}; remove it, or change the kind"
            yield f"format.{option}", why


def _stop_problems(settings: Settings, settles_marks: bool) -> Iterator[Problem]:
    chosen, kind = format_class(settings), settings.format.kind
    if settings.stop.is_early and (chosen.needs_results or not chosen.is_rated):
        yield (
            "stop",
            f"only a round-robin, a gauntlet or a benchmark can stop when sure, not {kind}; remove this",
        )
    elif settles_marks and not chosen.baselines(settings):
        yield "stop", f"`marks` need a benchmark, not {kind}; change the format, or remove the marks"
    is_by_trueskill = settings.rating.settled(is_whole_round_robin=False).method == "trueskill"
    if settings.stop.is_early and is_by_trueskill:
        yield "stop", "needs the batch fit, since some bots meet more often; remove `rating.method` and `tau`"
    if settings.stop.is_early and settings.rating.is_by_payoff and not settings.rating.payoff_range:
        why = "needs the range of payoffs, since a rare large one may not have come yet"
        yield "stop", f"{why}; add the worst and the best, as in `rating: {{payoff_range: [-10, 10]}}`"
    if settings.stop.tolerance is not None and not settles_marks:
        yield "stop.tolerance", "is for `marks`, with `when: sure`; add those, or remove this"


def _load(kind: str) -> type[TournamentFormat]:
    """A format is imported only when used, since some need SciPy."""
    loaded: type[TournamentFormat] = resolve_name(f"ladder.formats.{_FORMATS[kind]}")
    return loaded
