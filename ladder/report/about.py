"""What `games` and `doctor` print."""

import json
import platform
from collections.abc import Sequence

import msgspec

import ladder
from ladder.games.contract import AnyGame, plain
from ladder.report.terminal import show, table, text
from ladder.seats.machine import Finding


def print_game(kind: type[AnyGame]) -> None:
    seats = kind.seats
    span = str(seats[0]) if len(seats) == 1 else f"{seats[0]} to {seats[-1]}"
    show(text(kind.name, "bold cyan") + text(f", {span} players. {kind.summary}"))
    options = table("Option", "Default", *kind.presets, "", left=["Option", "Default", *kind.presets, ""])
    options.expand = True
    info = msgspec.inspect.type_info(kind.rules_type)
    assert isinstance(info, msgspec.inspect.StructType)
    for field in info.fields:
        about = getattr(field.type, "extra_json_schema", None) or {}
        values = [
            field.default,
            *(
                preset.get(field.name, name if field.name == "preset" else "")
                for name, preset in kind.presets.items()
            ),
        ]
        options.add_row(
            field.name, *(text(_value(value)) for value in values), text(about.get("description", ""))
        )
    show(*[options] * bool(info.fields), "")


def _value(value: object) -> str:
    if isinstance(value, msgspec.Struct):
        return "built in"
    return value if isinstance(value, str) else json.dumps(plain(value), default=str, separators=(",", ":"))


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
