"""Read a whole config, with its overrides, and check its keys against each other."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from ladder.config.entries import Globs, read_bots
from ladder.config.model import Config, Entry, Name, Rating, Settings
from ladder.config.nodes import Node, Problems, from_python, parse, read_file
from ladder.config.reader import Reader
from ladder.core.errors import UsageError, suggest
from ladder.games.contract import AnyGame, KeyPath, RulesError
from ladder.games.registry import find_game

Source = str | os.PathLike[str] | Mapping[str, Any]

_SETTINGS = {field.name: field.type for field in msgspec.structs.fields(Settings)}
_KEYS = [*_SETTINGS, "bots", "workers", "output"]
_WORKERS = Annotated[int, msgspec.Meta(ge=1, le=1024)] | Literal["auto"]
# `format: swiss` is short for `format: {kind: swiss}`.
_SHORTHANDS = {"format": "kind", "rating": "method", "rules": "preset"}
_FORMAT_OPTIONS = {"tables_per_bot": "round-robin", "challengers": "gauntlet", "rounds": "swiss"}
_MISPLACED = {key: f"write format: {{kind: {kind}, {key}: ...}}" for key, kind in _FORMAT_OPTIONS.items()}


def load_config(source: Source, overrides: Sequence[str] = (), with_bots: bool = True) -> Config:
    """Raises UsageError with every mistake found. Without `with_bots`, those in `bots` are let pass."""
    root, reader, label = _open(source, overrides)
    given = reader.mapping(root, _KEYS, "", _MISPLACED)
    values = {
        key: reader.read(given.get(key), kind, key) for key, kind in _SETTINGS.items() if key != "rules"
    }
    values["name"] = values["name"] or _default_name(source)
    game = _read_game(root, given, values, reader)
    if game:
        values |= {"game": game.name, "players": game.players, "rules": game.options()}
    settings = msgspec.convert({key: value for key, value in values.items() if value is not None}, Settings)
    _check_format(settings, given, reader.problems)

    bots: tuple[Entry, ...] = ()
    globs: Globs = {}
    if with_bots and "bots" not in given:
        reader.problems.add(root.where, "bots", "is missing; add a line such as `bots: ../bots/*`")
    elif with_bots:
        before = len(reader.problems.found)
        bots, globs = read_bots(given["bots"], reader)
        if len(reader.problems.found) == before:
            _check_field(settings, bots, given, reader.problems)
    elif "bots" in given:
        bots, globs = read_bots(given["bots"], Reader(reader.folder, Problems()))
    workers = reader.read(given.get("workers"), _WORKERS, "workers")
    output = _output(given, settings.name, reader)
    reader.problems.check()
    places = label, reader.folder, output
    passed_over = tuple(name for names in globs.values() for name in names)
    return Config(settings, *places, None if workers == "auto" else workers, bots, tuple(globs), passed_over)


def locate_output(path: Path) -> Path:
    """A config's output folder, whatever else is wrong with it."""
    root, reader, _ = _open(path, ())
    given = reader.mapping(root, _KEYS, "")
    return _output(given, reader.read(given.get("name"), Name, "name") or _default_name(path), reader)


def load_rating(overrides: Sequence[str]) -> Rating:
    """Rating options from `--set`, each with or without `rating.` before it."""
    root, reader, _ = _open({}, [f"rating.{one.removeprefix('rating.')}" for one in overrides])
    values = reader.read(reader.mapping(root, ["rating"], "").get("rating"), Rating, "rating")
    reader.problems.check()
    return msgspec.convert(values or {}, Rating)


def _default_name(source: Source) -> str:
    if isinstance(source, Mapping):
        return "ladder"
    return Path(source).stem.encode(errors="replace").decode()[:200]


def _output(given: dict[str, Node], name: str, reader: Reader) -> Path:
    if path := reader.path(given.get("output"), "output"):
        return reader.folder / path
    # The name is text, not a path: it must not lead out of results/.
    safe = "".join(char if char.isprintable() and char not in '/\\:*?"<>|' else "_" for char in name)
    return Path("results", safe.strip(". ") or "_")


def _open(source: Source, overrides: Sequence[str]) -> tuple[Node, Reader, str]:
    problems = Problems()
    if isinstance(source, Mapping):
        root, folder, label = from_python(source, "config"), Path(), "config"
    else:
        root, folder, label = read_file(Path(source), problems), Path(source).parent, str(source)
    if not isinstance(root.value, dict):
        what = "is empty" if root.value is None else "is not `key: value` lines"
        raise UsageError(
            f"{root.where}: {what}; a config needs at least `game: thieves` and `bots: ../bots/*`"
        )
    for key, field in _SHORTHANDS.items():
        _expand(root.value.get(key), field)
    for override in overrides:
        _override(root.value, override, problems)
    return root, Reader(folder, problems), label


def _expand(node: Node | None, field: str) -> None:
    if node and isinstance(node.value, str):
        node.value = {field: Node(node.value, node.where)}


def _override(top: dict[str, Node], override: str, problems: Problems) -> None:
    where = f"--set {override[:80]}"
    key, equals, text = override.partition("=")
    if not equals:
        problems.add(where, "", "write key=value, as in --set limits.move=2s")
        return
    *parents, last = key.strip().split(".")
    level = top
    for parent in parents:
        old = level.get(parent, Node(None, where))
        below = dict(old.value) if isinstance(old.value, dict) else {}
        level[parent], level = Node(below, old.where), below
    level[last] = Node(text, where) if text.startswith("*") else parse(text, where, problems, False)
    if not parents and last in _SHORTHANDS:
        _expand(level[last], _SHORTHANDS[last])
    if not parents and last in ("matches", "deals") and level[last].value is not None:
        top.pop("deals" if last == "matches" else "matches", None)


def _read_game(root: Node, given: dict[str, Node], values: dict[str, Any], reader: Reader) -> AnyGame | None:
    complain = reader.problems.add
    if "game" not in given:
        complain(root.where, "game", "is missing; add `game: thieves` or `game: sticky-fingers`")
    if values["game"] is None:
        return None
    try:
        kind = find_game(values["game"])
    except UsageError as error:
        complain(given["game"].where, "game", str(error))
        return None
    before, seats = len(reader.problems.found), kind.seats
    players = seats[0] if values["players"] is None else values["players"]
    if players not in seats:
        span = str(seats[0]) if len(seats) == 1 else f"{seats[0]} to {seats[-1]}"
        complain(given["players"].where, "players", f"{kind.name} is for {span} players; change the number")
        values["players"] = None
    options = reader.read(given.get("rules"), kind.rules_type, "rules") or {}
    if len(reader.problems.found) > before:
        return None
    try:
        return kind(players, options)
    except RulesError as error:
        for path, why in error.problems:
            key = ".".join(part for part in ("rules", *path) if isinstance(part, str))
            complain(_place(given.get("rules", root), path), key, why)
        return None


def _place(node: Node, path: KeyPath) -> str:
    """Where the deepest existing part of `path` was written."""
    for part in path:
        if isinstance(node.value, dict) and str(part) in node.value:
            node = node.value[str(part)]
        elif isinstance(node.value, list) and isinstance(part, int):
            # Cards are checked in order of id, which need not be their order in the file.
            by_id = [
                c for c in node.value if isinstance(c.value, dict) and c.value.get("id", c).value == str(part)
            ]
            node = (by_id or node.value[part:] or [node])[0]
    return node.where


def _check_format(settings: Settings, given: dict[str, Node], problems: Problems) -> None:
    kind = settings.format.kind
    if "matches" in given and "deals" in given:
        problems.add(given["deals"].where, "deals", "replaces `matches`; keep one of the two")
    if kind == "adaptive" and "deals" in given:
        problems.add(given["deals"].where, "deals", "adaptive chooses its own tables; use `matches`")
    for option, owner in _FORMAT_OPTIONS.items():
        if getattr(settings.format, option) and kind != owner:
            why = f"belongs to {owner}, not {kind}; remove it, or change the kind"
            problems.add(_place(given["format"], (option,)), f"format.{option}", why)
    if kind == "gauntlet" and not settings.format.challengers:
        problems.add(given["format"].where, "format.challengers", "is missing; name at least one bot")


def _check_field(
    settings: Settings, bots: Sequence[Entry], given: dict[str, Node], problems: Problems
) -> None:
    needed = 1 if settings.format.kind == "self-play" else settings.players
    if len(bots) < needed:
        why = f"{len(bots)} cannot fill {needed} seats; add bots, or enter one again under another `name`"
        problems.add(given["bots"].where, "bots", why)
    names = [bot.name for bot in bots]
    for challenger in settings.format.challengers:
        if challenger not in names:
            why = f"no bot is named {challenger!r}; {suggest(challenger, names)}"
            problems.add(_place(given["format"], ("challengers",)), "format.challengers", why)
