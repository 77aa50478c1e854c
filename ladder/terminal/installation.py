"""What can be played here: the games that `games` lists, and what `doctor` found."""

import json
import platform
from collections.abc import Sequence

import msgspec
from rich.table import Table

import ladder
from ladder.authoring.game_check import GameReport
from ladder.core import formatting
from ladder.games.contract import AnyGame, plain
from ladder.games.registry import seat_range
from ladder.runtime.machine import Finding
from ladder.terminal.layout import show, table, text, verbatim

_WAYS = (
    "To get a sandbox, run ladder on Linux 5.13 or later:",
    "  On Windows: in WSL 2, in a folder of Linux's own and not under /mnt/c.",
    "  On a Mac: in a Linux virtual machine, such as Lima's or Multipass's.",
    "  From any system: on GitHub (`ladder init --github`), or on a Linux server.",
    "Of these, ladder has been run only on a Linux server.",
    "In the manual, docs/organisers/other-systems.md has the steps.",
)


def print_game(kind: type[AnyGame]) -> None:
    show(
        text(kind.name, "bold cyan")
        + text(f", {seat_range(kind)} player{'s' * (max(kind.seats) > 1)}. {kind.summary}")
    )
    headers = ["Option", "Default", *kind.presets, ""]
    options = table(*headers, left=headers)
    options.expand = True
    info = msgspec.inspect.type_info(kind.rules_type)
    assert isinstance(info, msgspec.inspect.StructType)
    for field in info.fields:
        values = [field.default]
        for name, preset in kind.presets.items():
            values.append(name if field.name == "preset" else preset.get(field.name, ""))
        about = getattr(field.type, "extra_json_schema", None) or {}
        options.add_row(
            field.name, *(text(_value(value)) for value in values), text(about.get("description", ""))
        )
    if info.fields:
        show(options)
    show("")


def print_other_games() -> None:
    show(
        "A game may also be a file of your own, or one of OpenSpiel's or PettingZoo's:",
        verbatim("  ladder new NAME --kind game"),
        verbatim("  ladder games --check openspiel:leduc_poker"),
        verbatim("  ladder games --check pettingzoo:pettingzoo.classic.connect_four_v3"),
    )


def print_game_check(report: GameReport) -> None:
    played = f"{formatting.matches(report.matches)} of random moves, with {report.steps:,} steps"
    show(f"It is about {report.result}. It played {played}.")
    if report.cut_short:
        show(text(f"{formatting.matches(report.cut_short)} never ended, so max_steps cut in.", "yellow"))
    for part, use in report.lacking.items():
        show(f"It has no {part}, so {use}.")
    show("No test can tell what a seat should not see, so check that yourself.")
    show(text(f"The game {report.name} passed.", "bold green"))


def _value(value: object) -> str:
    if isinstance(value, msgspec.Struct):
        return "built in"
    return value if isinstance(value, str) else json.dumps(plain(value), default=str, separators=(",", ":"))


def print_machine(findings: Sequence[Finding], cpus: int, languages: Sequence[Finding]) -> None:
    """The first of the languages is Python."""
    show(f"ladder {ladder.__version__}, Python {platform.python_version()}, usable CPUs: {cpus}", "")
    heading = text("Languages whose starter bot has just played a match", "bold")
    show(_table(findings, "bold red"), "", heading, _table(languages, "yellow"), "")
    has_sandbox = all(finding.holds for finding in findings)
    if not languages[0].holds:
        show(text("Python bots cannot play here, for the reason above.", "bold red"))
    elif has_sandbox:
        show(
            text("isolation: auto gives sandbox.", "bold"),
            "Bots and their builds cannot reach your files, the network or each other.",
        )
    if not has_sandbox:
        show(
            text("isolation: auto gives process, and only to your own bots and the house bots.", "bold"),
            "That stops accidents, but not a hostile bot, so other people's bots are refused.",
            "To run them all the same, with all your rights, set `isolation: process`.",
            "",
            *_WAYS,
        )


def _table(findings: Sequence[Finding], style_if_lacking: str) -> Table:
    rows = table("", "", "", left=[""])
    for subject, holds, detail in findings:
        rows.add_row(
            text(subject), text("yes", "green") if holds else text("NO", style_if_lacking), text(detail)
        )
    return rows
