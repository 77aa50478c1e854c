"""Turn the `bots` key, or a BOT argument, into entries: expand globs and grids, and settle names."""

import glob
import math
import os
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ladder.config.model import Entry, Name
from ladder.config.nodes import Node, Problems, parse
from ladder.config.reader import Reader
from ladder.core.errors import UsageError, nearest
from ladder.core.limits import MAX_BOTS

_KEYS = ["path", "name", "params", "grid", "command", "files", "trusted"]


Globs = dict[str, list[str]]  # each with the names that it found to be no bots


def read_bots(node: Node, reader: Reader) -> tuple[tuple[Entry, ...], Globs]:
    """The entries, sorted by name, and the globs among the paths."""
    entries: list[Entry] = []
    globs: Globs = {}
    items = node.value if isinstance(node.value, list) else [node]
    for item in items:
        for entry in _read_item(item, reader, globs):
            entries.append(entry)
            if max(len(entries), len(items)) > MAX_BOTS:
                raise _too_many(node.where)
    return tuple(_settle_names(entries, reader.problems)), globs


def read_argument(text: str) -> Entry:
    """A bot as the command line names it: `search.py:c=0.7,depth=3`."""
    problems = Problems()
    match = None if os.path.exists(text) else re.fullmatch(r"(.+?):(\w+=.*)", text)
    item = {"path": Node(match[1] if match else text, text)}
    if match:
        pairs = (pair.partition("=") for pair in re.split(r",\s*(?=\w+=)", match[2]))
        item["params"] = Node({key: parse(value, text, problems, False) for key, _, value in pairs}, text)
    entries = list(_read_item(Node(item, text), Reader(Path(), problems), {}))
    problems.check()
    if len(entries) != 1:
        raise UsageError(f"{text}: matches {len(entries)} bots; name one")
    return replace(entries[0], globbed=False, refusal=None)


def find_bot(text: str, entered: Sequence[Entry]) -> Entry:
    """A BOT argument as a config enters it, if it does: by its name, or where a glob finds its path."""
    if not os.path.lexists(text) and (named := [entry for entry in entered if entry.name == text]):
        return named[0]
    globbed = (entry for entry in entered if entry.globbed and entry.path)
    same_file = (entry for entry in globbed if os.path.abspath(entry.path or "") == os.path.abspath(text))
    return next(same_file, None) or read_argument(text)


def _too_many(where: str) -> UsageError:
    return UsageError(f"{where}: bots: over the limit of {MAX_BOTS:,} bots; enter fewer")


def _read_item(item: Node, reader: Reader, globs: Globs) -> Iterator[Entry]:
    if item.value is None:
        return
    given = {"path": item} if isinstance(item.value, str) else reader.mapping(item, _KEYS, "bots")
    name = reader.read(given.get("name"), Name, "bots.name")
    params = reader.read(given.get("params"), dict[str, Any], "bots.params") or {}
    base = Entry(name or "", item.where, params=params)
    found: list[Entry] = []
    if ("path" in given) == ("command" in given):
        reader.problems.add(item.where, "bots", "give each bot either a path or a command")
    elif "command" in given:
        found = list(_command(base, given, reader))
    elif path := reader.path(given["path"], "bots.path"):
        for key in given.keys() & {"files", "trusted"}:
            reader.problems.add(given[key].where, f"bots.{key}", "is only for a command bot; remove it")
        found = list(_python(base, path, reader, globs))
    grid = _grid(given.get("grid"), reader)
    for entry in found:
        for values in product(*grid.values()):
            chosen = dict(zip(grid, values))
            label = ",".join(f"{key}={value}" for key, value in chosen.items())
            yield replace(entry, name=entry.name + (label and f":{label}"), params=params | chosen)


def _grid(node: Node | None, reader: Reader) -> dict[str, list[Any]]:
    given = reader.read(node, dict[str, Any], "bots.grid") or {}
    grid = {key: values if isinstance(values, list) else [values] for key, values in given.items()}
    combinations = math.prod(map(len, grid.values()))
    if node and combinations > MAX_BOTS:
        raise _too_many(node.where)
    if node and not combinations:
        reader.problems.add(node.where, "bots.grid", "has an empty list; give each parameter a value")
    return grid


def _is_bot(path: Path) -> bool:
    return os.path.lexists(path / "bot.py") if os.path.isdir(path) else path.suffix.lower() == ".py"


def _stem(path: Path) -> str:
    stem = os.path.basename(os.path.abspath(path)) if os.path.isdir(path) else path.stem
    return stem.encode(errors="replace").decode()


def _python(base: Entry, written: Path, reader: Reader, globs: Globs) -> Iterator[Entry]:
    path, complain = reader.folder / written, reader.problems.add
    if os.path.exists(path):
        if _is_bot(path):
            yield replace(base, name=base.name or _stem(path), path=path)
        elif path.is_dir():
            complain(base.where, "bots", f"{written} has no bot.py; for the bots in it write {written}/*")
        else:
            complain(base.where, "bots", f"{written} is not a .py file; other languages need `command`")
    elif not re.search(r"[*?\[]", str(written)):
        beside = [name for name in glob.glob("*", root_dir=path.parent) if _is_bot(path.parent / name)]
        meant = nearest(f"{path.stem}.py", beside)
        cure = f"did you mean {meant}?" if meant else f"a bot is a path, from {reader.folder.resolve()}"
        complain(base.where, "bots", f"there is no {path}; {cure}")
    elif base.name:
        complain(base.where, "bots.name", "a glob's bots are named after their files; remove it")
    else:
        matches = glob.iglob(str(written), root_dir=reader.folder, recursive=True)
        visible = [reader.folder / one for one in matches if not Path(one).name.startswith("__")]
        found = list(filter(_is_bot, visible))
        globs[str(written)] = sorted(one.name for one in {*visible} - {*found} if one.suffix != ".md")
        if not found:
            complain(base.where, "bots", f"{written} matches no bot; it is relative to {reader.folder}/")
        for one in found:
            refusal = "it is a symbolic link; submit the file itself" if one.is_symlink() else None
            yield replace(base, name=_stem(one), path=one, globbed=True, refusal=refusal)


def _command(base: Entry, given: dict[str, Node], reader: Reader) -> Iterator[Entry]:
    node, complain = given["command"], reader.problems.add
    command = reader.read(node, tuple[str, ...], "bots.command") or []
    if isinstance(node.value, str):
        try:
            command = shlex.split(node.value.replace("\\", "/"))
        except ValueError:
            command = []
    if not command or any("\0" in word for word in command):
        complain(node.where, "bots.command", "must list the program and its arguments: [node, bot.js]")
        return
    if "name" not in given:
        complain(base.where, "bots.name", "is missing; a command bot needs one")
    nearby = [reader.folder / word for word in command if not os.path.isabs(word)]
    files = list(filter(os.path.isfile, nearby))
    if "files" in given:
        listed = given["files"].value
        items = listed if isinstance(listed, list) else [given["files"]]
        files = [reader.folder / path for item in items if (path := reader.path(item, "bots.files"))]
        for file in files:
            if not os.path.exists(file):
                complain(given["files"].where, "bots.files", f"there is no {file}; correct or remove it")
    trusted = bool(reader.read(given.get("trusted"), bool, "bots.trusted"))
    yield replace(base, command=tuple(command), files=tuple(files), trusted=trusted)


def _settle_names(entries: list[Entry], problems: Problems) -> Iterator[Entry]:
    by_name = defaultdict(list)
    for entry in entries:
        by_name[entry.name].append(entry)
    for name, claims in sorted(by_name.items()):
        named = [entry for entry in claims if not entry.globbed]
        for twin in named[1:]:
            problems.add(twin.where, "bots", f"two bots are named {name!r}; give one another `name`")
        yield from named[:1]
        # A glob may find a file again that is already entered; that is no clash.
        rivals = {os.path.abspath(entry.path or ""): entry for entry in claims if entry.globbed}
        for entry in named:
            rivals.pop(os.path.abspath(entry.path or ""), None)
        for _, entry in sorted(rivals.items()):
            if entry.path and (named or len(rivals) > 1):
                entry = replace(
                    entry, refusal=f"{entry.path.name} shares its name with another bot; rename it"
                )
            yield entry
