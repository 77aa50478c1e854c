"""What the commands that look after a store have found: a dry run, `prune` and `verify`."""

from ladder.analysis.audit import Audit
from ladder.core import formatting
from ladder.core.limits import MB
from ladder.terminal.layout import show, verbatim
from ladder.tournament.forecast import Forecast
from ladder.tournament.prune import Prunable, Pruned

_MAX_LISTED = 20


def print_forecast(forecast: Forecast, stop_after: float | None, is_until_sure: bool) -> None:
    at_most = "at most " if is_until_sure and forecast.to_play else ""
    stored = f"{forecast.stored:,} of the {forecast.planned:,} planned are stored"
    show(verbatim(f"{forecast.name}: would play {at_most}{formatting.matches(forecast.to_play)}; {stored}."))
    show(*(verbatim(f"{count:>9,}  {reason}") for reason, count in forecast.reasons.items()))
    show(*(verbatim(f"{bot} drops out of the standings.") for bot in forecast.removed))
    show(*(verbatim(f"{one.bot} would be excluded ({one.kind}): {one.reason}") for one in forecast.excluded))
    if forecast.to_play:
        workers = formatting.count(forecast.workers, "worker")
        what = "All of those" if at_most else "That"
        show(f"{what} would take about {formatting.duration(max(1, forecast.seconds))} on {workers}.")
        if stop_after is not None and stop_after < forecast.seconds:
            show(f"--stop-after would end it after {formatting.duration(stop_after)} of play.")


def print_prunable(prunable: Prunable) -> None:
    name, _, counted, waiting, reasons = prunable
    if reasons:
        dropped = formatting.matches(reasons.total())
        show(verbatim(f"{name}: would drop {dropped}, and keep the {counted:,} that count."))
        show(*(verbatim(f"{count:>9,}  {reason}") for reason, count in reasons.most_common()))
    else:
        every = "" if waiting else "; the last run counted every stored match"
        show(verbatim(f"{name}: nothing to drop{every}."))
    if waiting:
        show(f"It keeps {formatting.matches(waiting)} of excluded bots, for when those are back.")


def print_pruned(pruned: Pruned) -> None:
    freed = f"{pruned.freed / MB:,.1f} MB" if pruned.freed >= MB else f"{pruned.freed // 1024} kB"
    show(f"Dropped {formatting.matches(pruned.matches)}, which freed {freed}.")


def print_audit(audit: Audit) -> None:
    for problem in audit.problems[:_MAX_LISTED]:
        show(verbatim(problem, "red"))
    if audit.skipped:
        show(f"Not replayed, being from another version of the rules: {formatting.matches(audit.skipped)}.")
    if audit.problems:
        problems = formatting.count(len(audit.problems), "problem")
        show(f"Found {problems} in {formatting.matches(audit.matches)}.")
    else:
        show(f"Verified {formatting.matches(audit.matches - audit.skipped)}: moves, scores and ranks agree.")
