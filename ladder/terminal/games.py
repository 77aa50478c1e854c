"""What `games` prints."""

import json

import msgspec

from ladder.games.contract import AnyGame, plain
from ladder.games.registry import seat_range
from ladder.terminal.layout import show, table, text


def print_game(kind: type[AnyGame]) -> None:
    show(text(kind.name, "bold cyan") + text(f", {seat_range(kind)} players. {kind.summary}"))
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


def _value(value: object) -> str:
    if isinstance(value, msgspec.Struct):
        return "built in"
    return value if isinstance(value, str) else json.dumps(plain(value), default=str, separators=(",", ":"))
