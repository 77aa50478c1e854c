"""Parse YAML into a tree that remembers lines and leaves scalars as text.

What a scalar means is decided later, by the type that its key wants. That is what keeps a bot
named `no` or `007` from turning into a boolean or a number.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from ladder.config import scalars
from ladder.core.errors import Problems, UsageError
from ladder.core.text_files import read_text

MAX_DEPTH = 30
MAX_VALUES = 300_000
MAX_CHARACTERS = 10_000_000
NULLS = ("", "~", "null", "Null", "NULL")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_YAML_HINTS = (
    (r"([\[{][^\[\]{}]*){31}", f"the limit is {MAX_DEPTH} levels, so flatten it"),
    (r"^ *\t", "indent with spaces, not tabs"),
    (r'"[^"]*\\', "inside double quotes a backslash is an escape; use / or single quotes"),
    (r"(^|[\s\[,])\*", "put quotes around a value that starts with *"),
    (r"", "check the indentation, brackets and quotes there, and put a space after each colon"),
)


@dataclass(slots=True)
class Node:
    value: "str | list[Node] | dict[str, Node] | None"
    where: str
    quoted: bool = False
    size: int = 1  # values below, with aliases expanded
    depth: int = 0
    characters: int = 0  # in those values


def read_file(path: Path, problems: Problems) -> Node:
    text = read_text(path, "name bots by a glob, not one by one")
    if path.suffix.lower() == ".json":
        text = text.replace("\t", " ")  # JSON may be indented with tabs; otherwise it is YAML
    return parse(text, str(path), problems)


def parse(text: str, source: str, problems: Problems, with_lines: bool = True) -> Node:
    # Text pasted from a web page brings no-break spaces, which YAML would take as part of a key.
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    builder = _Builder(source, problems, with_lines)
    if odd := re.search(r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]", text):
        where = builder.place(text.count("\n", 0, odd.start()))
        raise UsageError(f"{where}: has the control character {odd[0]!r}; delete it")
    try:
        return builder.document(yaml.parse(text, Loader=_LOADER))
    except yaml.YAMLError as error:
        line, explanation = _explain(error, text.splitlines() or [""])
        raise UsageError(f"{builder.place(line)}: {explanation}") from None


def _explain(error: yaml.YAMLError, lines: list[str]) -> tuple[int, str]:
    """The line of a syntax error, counting from 0, and its cause and cure."""
    marks = [getattr(error, name, None) for name in ("problem_mark", "context_mark")]
    marked_lines = [min(mark.line, len(lines) - 1) for mark in marks if mark] or [0]
    line, opening_line = marked_lines[0], marked_lines[-1]
    problem = getattr(error, "problem", "this is not YAML")
    if opening_line != line:
        problem = f"{problem} (in what starts on line {opening_line + 1})"
    hint = next(hint for pattern, hint in _YAML_HINTS if re.search(pattern, lines[line][:500]))
    return line, f"{problem}; {hint}"


class _Builder:
    def __init__(self, source: str, problems: Problems, with_lines: bool) -> None:
        self._source, self._problems, self._with_lines = source, problems, with_lines
        self._anchors: dict[str, Node] = {}

    def place(self, line: int) -> str:
        return f"{self._source}, line {line + 1}" if self._with_lines else self._source

    def document(self, events: Iterator[Any]) -> Node:
        root = Node(None, self.place(0))
        for event in events:
            if isinstance(event, yaml.DocumentStartEvent):
                node = self._node(next(events), events, 0)
                if node.value is not None and root.value is not None:
                    raise UsageError(f"{node.where}: a second document starts here; remove the --- line")
                if node.value is not None:
                    root = node
        return root

    def _node(self, event: Any, events: Iterator[Any], depth: int) -> Node:
        where = self.place(event.start_mark.line)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise UsageError(f"{where}: *{event.anchor} names no anchor; put quotes around a glob")
            node = self._anchors[event.anchor]
            _check_size(where, depth + node.depth, node.size)
            return node
        _check_size(where, depth, 0)
        if event.tag and not event.tag.endswith((":str", ":int", ":float", ":bool", ":map", ":seq")):
            self._problems.add(where, "", f"the tag {event.tag} is not supported; remove it, or add quotes")
        if isinstance(event, yaml.ScalarEvent):
            quoted = bool(event.style) or (event.tag or "").endswith(":str")
            empty = not quoted and event.value in NULLS
            node = Node(None if empty else event.value, where, quoted, characters=len(event.value))
        else:
            node, children = Node(None, where), []
            while not isinstance(child := next(events), yaml.CollectionEndEvent):
                children.append(self._node(child, events, depth + 1))
                node.size += children[-1].size
                node.depth = max(node.depth, children[-1].depth + 1)
                node.characters += children[-1].characters
                _check_size(where, depth, node.size, node.characters)
            node.value = children if isinstance(event, yaml.SequenceStartEvent) else self._mapping(children)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _mapping(self, children: list[Node]) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        own: dict[str, Node] = {}
        for key, node in zip(children[::2], children[1::2]):
            if not isinstance(key.value, str):
                self._problems.add(key.where, "", "a key must be a plain word, followed by a colon")
            elif key.value == "<<":
                for base in node.value if isinstance(node.value, list) else [node]:
                    if isinstance(base.value, dict):
                        merged = base.value | merged
                    else:
                        self._problems.add(key.where, "<<", "needs the alias of a mapping")
            elif key.value in own:
                self._problems.add(key.where, key.value, "is given twice; keep one")
            else:
                own[key.value] = Node(node.value, key.where, node.quoted)
        return merged | own


def _check_size(where: str, depth: int, size: int, characters: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise UsageError(f"{where}: is nested past the limit of {MAX_DEPTH} levels; flatten it")
    if size > MAX_VALUES:
        raise UsageError(f"{where}: expands past the limit of {MAX_VALUES:,} values; use fewer aliases")
    if characters > MAX_CHARACTERS:
        raise UsageError(
            f"{where}: expands past the limit of {MAX_CHARACTERS:,} characters; use fewer aliases"
        )


def from_python(value: Any, where: str, depth: int = 0) -> Node:
    """The tree of a config that was given as a dict."""
    _check_size(where, depth, 0)
    if isinstance(value, Mapping):
        return Node({str(key): from_python(item, where, depth + 1) for key, item in value.items()}, where)
    if isinstance(value, list | tuple):
        return Node([from_python(item, where, depth + 1) for item in value], where)
    if value is None:
        return Node(None, where)
    if isinstance(value, bool | int | float):
        return Node(scalars.number_text(value), where)
    return Node(str(value), where, quoted=True)
