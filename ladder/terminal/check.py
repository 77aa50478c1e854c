"""What `check` found."""

import math
from collections.abc import Sequence

from rich.table import Table

from ladder.authoring.check import CheckReport, FaultDetail
from ladder.core import formatting
from ladder.core.formatting import log_heading
from ladder.core.limits import MB
from ladder.core.records import FaultKind
from ladder.runtime.python.profile import FunctionTime
from ladder.terminal.board import board
from ladder.terminal.layout import show, table, text, verbatim
from ladder.terminal.logs import quoted

_REPEATS = {
    True: "yes",
    False: "NO: use self.rng, keep state on self, and read no clock",
    None: "not tried",
}


def print_check(report: CheckReport, with_profile: bool) -> None:
    if report.printed and not report.faults:
        show("In its first match it printed:", *quoted(report.printed), "")
    shown = set()
    for fault in report.faults:
        if fault.summary not in shown:
            _print_fault(fault)
            shown.add(fault.summary)
    if report.score is not None:
        show(_measures(report, report.score, with_profile), "")
        if with_profile:
            _print_profile(report.profile)
    for warning in report.warnings:
        summary, _, detail = warning.partition("\n")
        show(verbatim(f"Warning: {summary}", "yellow"), *quoted(detail), "")
    if report.ok:
        show(text(f"{report.bot} passed.", "bold green"))
    else:
        faults = f"{formatting.count(len(report.faults), 'fault')}; the first: {report.faults[0].summary}"
        show(text(f"{report.bot} failed with {faults}", "bold red"))


def _print_fault(fault: FaultDetail) -> None:
    place = log_heading(fault.match, fault.seat, fault.step)
    show(verbatim(f"{place}: {fault.kind}: {fault.summary}", "bold red"), *quoted(fault.detail))
    if fault.printed:
        show("  It had printed:", *quoted(fault.printed))
    if fault.position:
        show(board(fault.position, fault.legal))
    show("")


def _measures(report: CheckReport, score: float, with_load_time: bool) -> Table:
    timed_out = any(fault.kind == FaultKind.TIMEOUT for fault in report.faults)
    slowest = "timed out" if timed_out else formatting.duration(report.slowest_move)
    memory = "not measured" if report.peak_memory is None else f"{math.ceil(report.peak_memory / MB):,} MB"
    played = f"{formatting.matches(report.matches)} of {report.game} for {report.players}"
    measures = table("", "", left=[""])
    for name, value in (
        ("Played", f"{played}, isolation: {report.isolation}"),
        ("Mean payoff" if report.players == 1 else "Payoff with coin", formatting.payoff(score))
        if report.result == "payoffs"
        else ("Score against coin", f"{formatting.percent(score)} ({formatting.count(report.wins, 'win')})"),
        ("Slowest move", f"{slowest} (limit {formatting.duration(report.move_limit)})"),
        ("Peak memory", f"{memory} (limit {report.memory_limit / MB:,.0f} MB)"),
        ("Plays the same twice", _REPEATS[report.repeatable]),
    ):
        measures.add_row(text(name, "bold"), text(value))
    if with_load_time:
        took, limit = formatting.duration(report.load_time or 0), formatting.duration(report.load_limit)
        measures.add_row(text("Time to load", "bold"), text(f"{took} (limit {limit})"))
    return measures


def _print_profile(profile: Sequence[FunctionTime] | None) -> None:
    if profile is None:
        show("Only a Python bot's functions can be profiled.", "")
        return
    if not profile:
        show("It finished no move, so there is no profile.", "")
        return
    functions = table("Total", "Own", "Calls", "Function", "Where", left=["Function", "Where"])
    for each in profile:
        times = [formatting.duration(each.total_time), formatting.duration(each.own_time)]
        functions.add_row(
            *times, f"{each.calls:,}", text(each.function), text(f"{each.file}, line {each.line}")
        )
    legend = "Total includes what a function calls. Profiling slows a bot, so go by the proportions."
    legend += " A move that timed out is not in it."
    show(functions, "", legend, "")
