"""What `doctor` found."""

import platform
from collections.abc import Sequence

import ladder
from ladder.output.terminal.layout import show, table, text
from ladder.runtime.machine import Finding


def print_machine(findings: Sequence[Finding], cpus: int) -> None:
    show(
        f"ladder {ladder.__version__}, Python {platform.python_version()}, usable CPUs: {cpus}",
        "",
    )
    needs = table("", "", "", left=[""])
    for subject, holds, detail in findings:
        needs.add_row(text(subject), text("yes", "green") if holds else text("NO", "bold red"), text(detail))
    show(needs, "")
    if all(finding.holds for finding in findings):
        show(
            text("isolation: auto gives sandbox.", "bold"),
            "Python bots cannot reach your files, the network or each other.",
        )
    else:
        show(
            text("isolation: auto gives process.", "bold"),
            "That stops accidents, but not a hostile bot. Run only bots that you trust.",
        )
