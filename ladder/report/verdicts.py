"""What `check`, `compare`, `verify` and a dry run found, in the terminal."""

from ladder.archive.verify import Audit
from ladder.config.model import MB
from ladder.report import words
from ladder.report.board import board
from ladder.report.notes import place_of, quoted
from ladder.report.terminal import show, table, text, verbatim
from ladder.results import Forecast
from ladder.workshop.check import Checkup
from ladder.workshop.compare import Comparison

_MOST_LISTED = 20
_REPEATS = {
    True: "yes",
    False: "NO: use self.rng, keep state on self, and read no clock",
    None: "not tried",
}


def print_checkup(found: Checkup) -> None:
    for fault in found.faults:
        show(
            verbatim(
                f"{place_of(fault.match, fault.seat, fault.step)}: {fault.kind}: {fault.summary}", "bold red"
            )
        )
        show(*quoted(fault.detail))
        if fault.printed:
            show("  It had printed:", *quoted(fault.printed))
        show(*[board(fault.position, fault.legal)] * bool(fault.position), "")
    if found.score is not None:
        measures = table("", "", left=[""])
        memory = f"{found.peak_memory / MB:,.0f} MB" if found.peak_memory else "not measured"
        for name, value in (
            ("Played", f"{words.matches(found.matches)} of {found.game}, isolation: {found.isolation}"),
            ("Score against coin", f"{words.percent(found.score)} ({words.count(found.wins, 'win')})"),
            (
                "Slowest move",
                f"{words.duration(found.slowest_move)} (limit {words.duration(found.move_limit)})",
            ),
            ("Peak memory", f"{memory} (limit {found.memory_limit / MB:,.0f} MB)"),
            ("Plays the same twice", _REPEATS[found.repeatable]),
        ):
            measures.add_row(text(name, "bold"), text(value))
        show(measures, *(verbatim(f"Warning: {warning}", "yellow") for warning in found.warnings), "")
    faults = words.count(len(found.faults), "fault")
    show(
        text(f"{found.bot} passed.", "bold green")
        if found.ok
        else text(f"{found.bot} failed: {faults}.", "bold red")
    )


def print_comparison(result: Comparison) -> None:
    new, old = result.new, result.old
    if new == old:
        new, old = f"The new {new}", f"the old {old}"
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
