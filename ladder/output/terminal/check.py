"""What `check` found."""

from rich.table import Table

from ladder.authoring.check import CheckReport, FaultDetail
from ladder.core.limits import MB
from ladder.core.records import FaultKind
from ladder.output import formatting
from ladder.output.terminal.board import board
from ladder.output.terminal.layout import show, table, text, verbatim
from ladder.output.terminal.logs import log_heading, quoted

_REPEATS = {
    True: "yes",
    False: "NO: use self.rng, keep state on self, and read no clock",
    None: "not tried",
}


def print_check(found: CheckReport) -> None:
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
        faults = f"{formatting.count(len(found.faults), 'fault')}; the first: {found.faults[0].summary}"
        show(text(f"{found.bot} failed with {faults}", "bold red"))


def _print_mishap(fault: FaultDetail) -> None:
    place = log_heading(fault.match, fault.seat, fault.step)
    show(verbatim(f"{place}: {fault.kind}: {fault.summary}", "bold red"), *quoted(fault.detail))
    if fault.printed:
        show("  It had printed:", *quoted(fault.printed))
    show(*[board(fault.position, fault.legal)] * bool(fault.position), "")


def _measures(found: CheckReport, score: float) -> Table:
    timed_out = any(fault.kind == FaultKind.TIMEOUT for fault in found.faults)
    slowest = "timed out" if timed_out else formatting.duration(found.slowest_move)
    memory = f"{found.peak_memory / MB:,.0f} MB" if found.peak_memory else "not measured"
    played = f"{formatting.matches(found.matches)} of {found.game} for {found.players}"
    measures = table("", "", left=[""])
    for name, value in (
        ("Played", f"{played}, isolation: {found.isolation}"),
        ("Score against coin", f"{formatting.percent(score)} ({formatting.count(found.wins, 'win')})"),
        ("Slowest move", f"{slowest} (limit {formatting.duration(found.move_limit)})"),
        ("Peak memory", f"{memory} (limit {found.memory_limit / MB:,.0f} MB)"),
        ("Plays the same twice", _REPEATS[found.repeatable]),
    ):
        measures.add_row(text(name, "bold"), text(value))
    return measures
