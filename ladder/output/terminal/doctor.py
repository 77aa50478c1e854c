"""What `doctor` found."""

import platform
from collections.abc import Sequence

from rich.table import Table

import ladder
from ladder.output.terminal.layout import show, table, text
from ladder.runtime.machine import Finding


def print_machine(findings: Sequence[Finding], cpus: int, toolchains: Sequence[Finding]) -> None:
    show(
        f"ladder {ladder.__version__}, Python {platform.python_version()}, usable CPUs: {cpus}",
        "",
    )
    show(_table(findings, "bold red"), "", text("Toolchains", "bold"), _table(toolchains, "yellow"), "")
    if all(finding.holds for finding in findings):
        show(
            text("isolation: auto gives sandbox.", "bold"),
            "Bots and their builds cannot reach your files, the network or each other.",
        )
    else:
        show(
            text("isolation: auto gives process.", "bold"),
            "That stops accidents, but not a hostile bot. Run only bots that you trust.",
        )


def _table(findings: Sequence[Finding], style_if_lacking: str) -> Table:
    rows = table("", "", "", left=[""])
    for subject, holds, detail in findings:
        rows.add_row(
            text(subject), text("yes", "green") if holds else text("NO", style_if_lacking), text(detail)
        )
    return rows
