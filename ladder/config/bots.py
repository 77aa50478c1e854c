"""Read the `bots` key. Looking for the files that it names is left to entrants/."""

import json
import math
import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from ladder.config import scalars
from ladder.config.model import BotSpec, Name
from ladder.config.reader import Reader
from ladder.config.yaml_tree import NULLS, Node, parse
from ladder.core.errors import UsageError
from ladder.core.limits import MAX_BOTS, Limits

_KEYS = ["path", "name", "params", "grid", "limits"]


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
    params = {
        name: parse(value, text, reader.problems, with_lines=False)
        for name, value in _assignments(assignments).items()
    }
    return _read_item(Node({"path": Node(path, text), "params": Node(params, text)}, text), reader)


def _assignments(text: str) -> dict[str, str]:
    parts = (one.partition("=") for one in re.split(r",\s*(?=\w+=)", text))
    return {name: value for name, _, value in parts}


def as_typed(value: object) -> str:
    """A parameter's value as the command line takes it, so different values never look alike."""
    if isinstance(value, int | float):
        return scalars.number_text(value)
    if isinstance(value, str) and re.fullmatch(r"\w[\w./-]*", value):
        looks_like_text = isinstance(scalars.guess(value), str) and value not in (*NULLS, "None")
        if looks_like_text:
            return value
    # An equals sign in a text could be taken for the start of the next parameter.
    return json.dumps(value, ensure_ascii=False).replace("=", r"\u003d")


def name_with(bot: str, params: Mapping[str, Any]) -> str:
    """The bot's name as the command line takes it, with these params besides any that it has there."""
    base, _, label = bot.partition(":")
    base, given = (base, _assignments(label)) if "=" in label else (bot, {})
    texts = given | {name: as_typed(value) for name, value in params.items()}
    return f"{base}:{','.join(f'{name}={text}' for name, text in texts.items())}"


def too_many_bots(where: str) -> UsageError:
    return UsageError(f"{where}: bots: over the limit of {MAX_BOTS:,} bots; enter fewer")


def as_list(node: Node) -> list[Node]:
    return node.value if isinstance(node.value, list) else [node]


def _read_item(item: Node, reader: Reader) -> BotSpec | None:
    if isinstance(item.value, dict) and "command" in item.value:
        reader.problems.add(item.where, "bots.command", _in_place_of(item.value["command"]))
        return None
    given = {"path": item} if isinstance(item.value, str) else reader.mapping(item, _KEYS, "bots")
    if "path" not in given:
        reader.problems.add(item.where, "bots", "give each bot a path")
    path = reader.path(given.get("path"), "bots.path")
    spec = BotSpec(
        where=item.where,
        path=path or Path(),
        name=reader.read(given.get("name"), Name, "bots.name"),
        params=reader.read(given.get("params"), dict[str, Any], "bots.params") or {},
        grid=_read_grid(given["grid"], reader) if "grid" in given else {},
        limits=reader.read(given.get("limits"), Limits, "bots.limits") or {},
    )
    return spec if path else None


def _in_place_of(command: Node) -> str:
    """How to enter a program that a config gives as a command."""
    words = [str(word.value) for word in as_list(command)]
    line = shlex.join(words) if isinstance(command.value, list) else words[0]
    description = yaml.safe_dump({"run": line[:200]}, width=1000, allow_unicode=True).strip()
    cure = f"put its files in a folder, with a ladder-bot.yaml that says `{description}`"
    return f"a config cannot start a program itself; {cure}, and give that folder as the bot's `path`"


def _read_grid(node: Node, reader: Reader) -> dict[str, list[Any]]:
    given = reader.read(node, dict[str, Any], "bots.grid") or {}
    grid = {name: values if isinstance(values, list) else [values] for name, values in given.items()}
    combinations = math.prod(len(values) for values in grid.values())
    if combinations > MAX_BOTS:
        raise too_many_bots(node.where)
    if not combinations:
        reader.problems.add(node.where, "bots.grid", "has an empty list; give each parameter a value")
    return grid
