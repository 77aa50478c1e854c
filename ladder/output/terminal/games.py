"""What `games` prints."""

import json

import msgspec

from ladder.games.contract import AnyGame, plain
from ladder.output.terminal.layout import show, table, text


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
