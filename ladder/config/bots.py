"""Read the `bots` key. Looking for the files that it names is left to entrants/."""

import math
import os
import re
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from ladder.config import scalars
from ladder.config.model import BotSpec, Name
from ladder.config.reader import Reader
from ladder.config.yaml_tree import Node, parse
from ladder.core.errors import UsageError
from ladder.core.limits import MAX_BOTS, Limits

_KEYS = ["path", "name", "params", "grid", "limits", "command", "files", "trusted"]


def read_bots(node: Node, reader: Reader) -> tuple[BotSpec, ...]:
    items = as_list(node)
    if len(items) > MAX_BOTS:
        raise too_many_bots(node.where)
    specs = [_read_item(item, reader) for item in items if item.value is not None]
    return tuple(spec for spec in specs if spec)


def read_bot_argument(text: str, reader: Reader) -> BotSpec | None:
    """A bot as the command line names it: a path, or `search.py:c=0.7,depth=3`."""
    with_params = None if os.path.exists(text) else re.fullmatch(r"(.+?):(\w+=.*)", text)
    if not with_params:
        return _read_item(Node(text, text), reader)
    path, assignments = with_params.groups()
    params = {}
    for assignment in re.split(r",\s*(?=\w+=)", assignments):
        name, _, value = assignment.partition("=")
        params[name] = parse(value, text, reader.problems, with_lines=False)
    return _read_item(Node({"path": Node(path, text), "params": Node(params, text)}, text), reader)


def too_many_bots(where: str) -> UsageError:
    return UsageError(f"{where}: bots: over the limit of {MAX_BOTS:,} bots; enter fewer")


def as_list(node: Node) -> list[Node]:
    return node.value if isinstance(node.value, list) else [node]


def _read_item(item: Node, reader: Reader) -> BotSpec | None:
    given = {"path": item} if isinstance(item.value, str) else reader.mapping(item, _KEYS, "bots")
    spec = BotSpec(
        where=item.where,
        name=reader.read(given.get("name"), Name, "bots.name"),
        params=reader.read(given.get("params"), dict[str, Any], "bots.params") or {},
        grid=_read_grid(given["grid"], reader) if "grid" in given else {},
        limits=reader.read(given.get("limits"), Limits, "bots.limits") or {},
    )
    if ("path" in given) == ("command" in given):
        reader.problems.add(item.where, "bots", "give each bot either a path or a command")
        return None
    if "command" in given:
        return _with_command(spec, given, reader)
    for key in ("files", "trusted"):
        if key in given:
            reader.problems.add(given[key].where, f"bots.{key}", "is only for a command bot; remove it")
    path = reader.path(given["path"], "bots.path")
    return replace(spec, path=path) if path else None


def _read_grid(node: Node, reader: Reader) -> dict[str, list[Any]]:
    given = reader.read(node, dict[str, Any], "bots.grid") or {}
    grid = {name: values if isinstance(values, list) else [values] for name, values in given.items()}
    combinations = math.prod(len(values) for values in grid.values())
    if combinations > MAX_BOTS:
        raise too_many_bots(node.where)
    if not combinations:
        reader.problems.add(node.where, "bots.grid", "has an empty list; give each parameter a value")
    return grid


def _with_command(spec: BotSpec, given: dict[str, Node], reader: Reader) -> BotSpec | None:
    words = read_words(given["command"], reader, "bots.command")
    if not words:
        why = "must list the program and its arguments: [node, bot.js]"
        reader.problems.add(given["command"].where, "bots.command", why)
        return None
    if "name" not in given:
        reader.problems.add(spec.where, "bots.name", "is missing; a command bot needs one")
    if "files" in given:
        paths = [reader.path(item, "bots.files") for item in as_list(given["files"])]
        spec = replace(spec, files=tuple(path for path in paths if path), files_where=given["files"].where)
    trusted = bool(reader.read(given.get("trusted"), bool, "bots.trusted"))
    return replace(spec, command=tuple(words), trusted=trusted)


def read_words(node: Node, reader: Reader, key: str) -> list[str]:
    """A program and its arguments, from a list or a line. Empty if they cannot be read."""
    words: list[str] = []
    if not isinstance(node.value, str):
        words = reader.read(node, tuple[str, ...], key) or []
    else:
        with suppress(ValueError):  # a quote is left open
            words = scalars.command_words(node.value, reader.folder)
    return [] if any("\0" in word for word in words) else words
