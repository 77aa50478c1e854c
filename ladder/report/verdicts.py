"""What `check`, `compare`, `verify` and a dry run found, in the terminal."""

from rich.table import Table

from ladder.archive.verify import Audit
from ladder.config.model import MB
from ladder.records import FaultKind
from ladder.report import words
from ladder.report.board import board
from ladder.report.notes import place_of, quoted
from ladder.report.terminal import show, table, text, verbatim
from ladder.results import Forecast
from ladder.workshop.check import Checkup, Mishap
from ladder.workshop.compare import Comparison

_MOST_LISTED = 20
_REPEATS = {
    True: "yes",
    False: "NO: use self.rng, keep state on self, and read no clock",
    None: "not tried",
}


def print_checkup(found: Checkup) -> None:
    if found.printed and not found.faults:
        show("In its first match it printed:", *quoted(found.printed), "")
    firsts = {fault.summary: fault for fault in reversed(found.faults)}.values()
    for fault in reversed(firsts):
        _print_mishap(fault)
    if found.score is not None:
        show(_measures(found, found.score), "")
    for warning in found.warnings:
        summary, _, detail = warning.partition("\n")
        show(verbatim(f"Warning: {summary}", "yellow"), *quoted(detail), "")
    if found.ok:
        show(text(f"{found.bot} passed.", "bold green"))
    else:
        faults = f"{words.count(len(found.faults), 'fault')}; the first: {found.faults[0].summary}"
        show(text(f"{found.bot} failed with {faults}", "bold red"))


def _print_mishap(fault: Mishap) -> None:
    place = place_of(fault.match, fault.seat, fault.step)
    show(verbatim(f"{place}: {fault.kind}: {fault.summary}", "bold red"), *quoted(fault.detail))
    if fault.printed:
        show("  It had printed:", *quoted(fault.printed))
    show(*[board(fault.position, fault.legal)] * bool(fault.position), "")


def _measures(found: Checkup, score: float) -> Table:
    timed_out = any(fault.kind == FaultKind.TIMEOUT for fault in found.faults)
    slowest = "timed out" if timed_out else words.duration(found.slowest_move)
    memory = f"{found.peak_memory / MB:,.0f} MB" if found.peak_memory else "not measured"
    played = f"{words.matches(found.matches)} of {found.game} for {found.players}"
    measures = table("", "", left=[""])
    for name, value in (
        ("Played", f"{played}, isolation: {found.isolation}"),
        ("Score against coin", f"{words.percent(score)} ({words.count(found.wins, 'win')})"),
        ("Slowest move", f"{slowest} (limit {words.duration(found.move_limit)})"),
        ("Peak memory", f"{memory} (limit {found.memory_limit / MB:,.0f} MB)"),
        ("Plays the same twice", _REPEATS[found.repeatable]),
    ):
        measures.add_row(text(name, "bold"), text(value))
    return measures


def print_comparison(result: Comparison) -> None:
    new, old = result.new, result.old
    if new == old:
        new, old = f"{new} (new)", f"{old} (old)"
    played = f"{words.count(result.deals, 'deal')}, {words.matches(result.matches)}"
    show(f"{played}; log-likelihood ratio {result.llr:+.2f}, bounds +/-{result.bound:.2f}.")
    for name, forfeits in zip((new, old), result.forfeits.values()):
        if forfeits:
            show(text(f"{name} forfeited {words.count(forfeits, 'time')}; see `ladder check`.", "yellow"))
    verdict = {
        "stronger": f"{new} is stronger than {old}",
        "not-stronger": f"{new} is not stronger than {old}",
        "undecided": f"It is undecided whether {new} is stronger than {old}",
    }[result.verdict]
    # A clean sweep has no finite Elo, so one end of its interval is open.
    low = "-inf" if result.elo_low == result.elo < 0 else f"{result.elo_low:+.0f}"
    high = "+inf" if result.elo_high == result.elo > 0 else f"{result.elo_high:+.0f}"
    show(verbatim(f"{verdict}: {result.elo:+.0f} Elo (95% interval {low} to {high}).", "bold"))


def print_audit(audit: Audit) -> None:
    show(*(verbatim(problem, "red") for problem in audit.problems[:_MOST_LISTED]))
    if audit.skipped:
        show(f"Not replayed, being from another version of the rules: {words.matches(audit.skipped)}.")
    if audit.problems:
        show(f"Found {words.count(len(audit.problems), 'problem')} in {words.matches(audit.matches)}.")
    else:
        show(f"Verified {words.matches(audit.matches - audit.skipped)}: moves, scores and ranks agree.")


def print_forecast(forecast: Forecast) -> None:
    stored = f"{forecast.stored:,} of the {forecast.planned:,} planned are stored"
    show(verbatim(f"{forecast.name}: would play {words.matches(forecast.to_play)}; {stored}."))
    show(*(verbatim(f"{count:>9,}  {reason}") for reason, count in forecast.reasons.items()))
    show(*(verbatim(f"{bot} drops out of the standings.") for bot in forecast.removed))
    show(*(verbatim(f"{one.bot} would be excluded ({one.kind}): {one.reason}") for one in forecast.excluded))
