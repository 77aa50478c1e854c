"""What a dry run found."""

from ladder.core import formatting
from ladder.terminal.layout import show, verbatim
from ladder.tournament.forecast import Forecast


def print_forecast(forecast: Forecast, stop_after: float | None) -> None:
    stored = f"{forecast.stored:,} of the {forecast.planned:,} planned are stored"
    show(verbatim(f"{forecast.name}: would play {formatting.matches(forecast.to_play)}; {stored}."))
    show(*(verbatim(f"{count:>9,}  {reason}") for reason, count in forecast.reasons.items()))
    show(*(verbatim(f"{bot} drops out of the standings.") for bot in forecast.removed))
    show(*(verbatim(f"{one.bot} would be excluded ({one.kind}): {one.reason}") for one in forecast.excluded))
    if forecast.to_play:
        workers = formatting.count(forecast.workers, "worker")
        show(f"That would take about {formatting.duration(max(1, forecast.seconds))} on {workers}.")
        if stop_after is not None and stop_after < forecast.seconds:
            show(f"--stop-after would end it after {formatting.duration(stop_after)} of play.")
