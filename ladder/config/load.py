"""Read a whole config, with its overrides."""

import os
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import replace

from ladder.config.bots import as_list, read_bots
from ladder.config.model import (
    NO_FILE,
    BotSpec,
    Config,
    Format,
    Host,
    Late,
    Mark,
    Name,
    Payoff,
    Rating,
    Settings,
    ShareMark,
    Stop,
)
from ladder.config.reader import Reader
from ladder.config.yaml_tree import Node, from_python, parse, read_file
from ladder.core.errors import GameFault, Problems, UsageError
from ladder.core.times import read_deadline
from ladder.games.contract import AnyGame, KeyPath, RulesError
from ladder.games.own_game import files_of
from ladder.games.registry import Origin, allow_game, find_game, origin_of, seat_range

Source = str | os.PathLike[str] | Mapping[str, Any]

_SETTINGS = {field.name: field.type for field in msgspec.structs.fields(Settings)}
_COURSE_KEYS = ["roster", "marks", "deadline", "late", "adjustments"]
_KEYS = [*_SETTINGS, "bots", "exclude", "toolchains", "workers", "output", "host", *_COURSE_KEYS]
_WORKERS = Annotated[int, msgspec.Meta(ge=1, le=1024)] | Literal["auto"]
# `format: swiss` is short for `format: {kind: swiss}`.
_SHORTHANDS = {"format": "kind", "rating": "method", "rules": "preset", "stop": "when"}
_SITE = re.compile(r"(https?://(?:[a-z0-9.-]+|\[[0-9a-f:]+\])(?::[0-9]{1,5})?)/?")
_MISPLACED = {
    key: f"write {outer}: {{{_SHORTHANDS[outer]}: ..., {key}: ...}}"
    for outer, kind in (("format", Format), ("rating", Rating), ("stop", Stop))
    for key in kind.__struct_fields__
    if key != _SHORTHANDS[outer]
}


def load_config(source: Source, overrides: Sequence[str] = ()) -> Config:
    """For commands that need no field of bots: mistakes under `bots` are let pass, and others raised."""
    problems = Problems()
    config = read_config(source, overrides, problems, bot_problems=Problems())
    problems.check()
    return config


def glance_at_config(path: Path) -> Config:
    """For a config that nobody has named, such as one that an output folder points to: it loads no game."""
    return read_config(path, (), Problems(), Problems(), loads_game=False)


def read_config(
    source: Source,
    overrides: Sequence[str],
    problems: Problems,
    bot_problems: Problems,
    loads_game: bool = True,
) -> Config:
    """A key that is wrong is noted as a problem and gets its default, so that the rest can be checked."""
    root, reader = _open(source, overrides, problems)
    given = reader.mapping(root, _KEYS, "", _MISPLACED)
    settings, game = _read_settings(root, given, reader, _default_name(source), loads_game)
    seeding = None
    if settings.format.seeding:
        options = given["format"].value
        assert isinstance(options, dict)
        seeding = reader.path(options["seeding"], "format.seeding")
        settings = replace(
            settings, format=replace(settings.format, seeding=seeding.name if seeding else None)
        )
    bots: tuple[BotSpec, ...] = ()
    if "bots" in given:
        bots = read_bots(given["bots"], Reader(reader.folder, bot_problems))
    else:
        bot_problems.add(root.where, "bots", "is missing; add a line such as `bots: ../bots/*`")
    workers = reader.read(given.get("workers"), _WORKERS, "workers")
    roster = reader.path(given.get("roster"), "roster")
    marks = reader.read(
        given.get("marks"),
        tuple[Mark, ...] if settings.rating.is_by_payoff else tuple[ShareMark, ...],
        "marks",
    )
    marks = msgspec.convert(marks or (), tuple[Mark, ...])
    adjustments = reader.path(given.get("adjustments"), "adjustments")
    if "late" in given and "deadline" not in given:
        problems.add(given["late"].where, "late", "needs a `deadline`, such as 2027-03-01 17:00 +01:00")
    output = _output(given, settings.name, reader)
    private = [
        *([output, reader.folder] if "bots" in given else []),
        *(reader.folder / one for one in (roster, adjustments) if one),
    ]
    private += [reader.folder / spec.path for spec in bots]
    if inside := [path for path in private if game.path and path.resolve().is_relative_to(game.path)]:
        why = (
            f"its folder holds {inside[0]}, but bots may read every file in it; give the game one of its own"
        )
        problems.add(given["game"].where, "game", why)
    return Config(
        settings=settings,
        game=game,
        source=NO_FILE if isinstance(source, Mapping) else str(source),
        folder=reader.folder,
        output=output,
        workers=None if workers == "auto" else workers,
        bots=bots,
        exclude=tuple(reader.read(given.get("exclude"), tuple[Name, ...], "exclude") or ()),
        toolchains=_read_toolchains(given["toolchains"], reader) if "toolchains" in given else (),
        seeding=reader.folder / seeding if seeding else None,
        roster=reader.folder / roster if roster else None,
        marks=marks,
        deadline=_read_deadline(given.get("deadline"), reader),
        late=msgspec.convert(reader.read(given.get("late"), Late, "late") or {}, Late),
        adjustments=reader.folder / adjustments if adjustments else None,
        host=_read_host(given, reader),
        rule_files=(*reader.files_read, *(files_of(game.path).values() if game.path else ())),
        places=_places(given),
    )


def locate_output(path: Path) -> tuple[Path, bool]:
    """A config's output folder, whatever else is wrong with it; and whether the config names that itself.

    Its game may then be loaded for the matches there.
    """
    root, reader = _open(path, (), Problems())
    given = reader.mapping(root, _KEYS, "")
    if game := reader.read(given.get("game"), str, "game"):
        allow_game(game, reader.folder)
    name = reader.read(given.get("name"), Name, "name") or _default_name(path)
    return _output(given, name, reader), "output" in given


def named_game(path: Path) -> str | None:
    """A config's `game` as it is written, whatever else is wrong there."""
    root, reader = _open(path, (), Problems())
    game: str | None = reader.read(reader.mapping(root, _KEYS, "").get("game"), str, "game")
    return game


def load_rating(overrides: Sequence[str]) -> Rating:
    """Rating options from `--set`, each with or without `rating.` before it."""
    root, reader = _open({}, [f"rating.{one.removeprefix('rating.')}" for one in overrides], Problems())
    values = reader.read(reader.mapping(root, ["rating"], "").get("rating"), Rating, "rating")
    reader.problems.check()
    return msgspec.convert(values or {}, Rating)


def _read_settings(
    root: Node, given: dict[str, Node], reader: Reader, default_name: str, loads_game: bool
) -> tuple[Settings, Origin]:
    values = {
        key: reader.read(given.get(key), kind, key) for key, kind in _SETTINGS.items() if key != "rules"
    }
    values["name"] = values["name"] or default_name
    game = _read_game(root, given, values, reader) if loads_game else None
    if game:
        values |= {"game": game.name, "players": game.players, "rules": game.options()}
    if "matches" in given and "deals" in given:
        reader.problems.add(given["deals"].where, "deals", "replaces `matches`; keep one of the two")
    settings = msgspec.convert({key: value for key, value in values.items() if value is not None}, Settings)
    if not game:
        return settings, Origin("")
    where = given.get("rating", root).where
    return replace(settings, rating=_rating_for(game, settings.rating, where, reader.problems)), origin_of(
        game
    )


def _rating_for(game: AnyGame, rating: Rating, where: str, problems: Problems) -> Rating:
    """The settings say all that rating needs, so that standings can be had without the game."""
    if game.result == "payoffs" and rating.method == "auto":
        rating = replace(rating, method="payoff")
    if game.result == "ranks" and (rating.is_by_payoff or rating.payoff_range):
        problems.add(where, "rating", f"{game.name} is about ranks, and has no payoffs; remove this")
    elif game.players == 1 and not rating.is_by_payoff:
        problems.add(where, "rating", "one player has nobody to be ranked against; remove this")
    if not rating.is_by_payoff or not (bounds := rating.payoff_range or game.payoff_range):
        return rating
    try:
        low, high = msgspec.convert(list(map(float, bounds)), tuple[Payoff, Payoff])
    except (TypeError, ValueError):
        low = high = 0.0
    if not low < high:
        why = f"{bounds!r} must be the worst payoff and then the best, as in [-10, 10]"
        problems.add(where, "rating.payoff_range" if rating.payoff_range else "the game's payoff_range", why)
    return replace(rating, payoff_range=(low, high))


def _read_toolchains(node: Node, reader: Reader) -> tuple[Path, ...]:
    """One that is not there is no mistake: an author's machine, or the runner's beside Dask, may lack it."""
    paths = [reader.path(item, "toolchains") for item in as_list(node)]
    return tuple(reader.folder / path for path in paths if path)


def _read_deadline(node: Node | None, reader: Reader) -> datetime | None:
    if node and (text := reader.read(node, str, "deadline")):
        try:
            return read_deadline(text)
        except ValueError as error:
            reader.problems.add(node.where, "deadline", str(error))
    return None


def _read_host(given: dict[str, Node], reader: Reader) -> Host:
    host = msgspec.convert(reader.read(given.get("host"), Host, "host") or {}, Host)
    if host.join and "roster" in given:
        why = "lets anyone enter, but only those on the `roster` may; remove one of the two"
        reader.problems.add(given["host"].where, "host.join", why)
    if host.url is None:
        return host
    if not (site := _SITE.fullmatch(host.url.lower())):
        why = "must be a site's address with no path after it, such as https://ladder.example.org"
        reader.problems.add(given["host"].where, "host.url", why)
        return host
    usual_port = ":443" if site[1].startswith("https") else ":80"  # which a browser leaves out
    return replace(host, url=site[1].removesuffix(usual_port))


def _places(given: dict[str, Node]) -> dict[str, str]:
    places = {}
    for key, node in given.items():
        places[key] = node.where
        if isinstance(node.value, dict):
            places |= {f"{key}.{name}": child.where for name, child in node.value.items()}
    return places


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


def _open(source: Source, overrides: Sequence[str], problems: Problems) -> tuple[Node, Reader]:
    if isinstance(source, Mapping):
        root, folder = from_python(source, "config"), Path()
    else:
        root, folder = read_file(Path(source), problems), Path(source).parent
    if not isinstance(root.value, dict):
        what = "is empty" if root.value is None else "is not `key: value` lines"
        raise UsageError(
            f"{root.where}: {what}; a config needs at least `game: thieves` and `bots: ../bots/*`"
        )
    for key, field in _SHORTHANDS.items():
        _expand(root.value.get(key), field)
    for override in overrides:
        _override(root.value, override, problems)
    return root, Reader(folder, problems)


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
        level[parent] = Node(below, old.where)
        level = below
    if text.startswith("*"):  # a glob, which YAML would take for an alias
        level[last] = Node(text, where)
    else:
        level[last] = parse(text, where, problems, with_lines=False)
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
        kind = find_game(values["game"], reader.folder)
    except UsageError as error:
        for line in error.args:
            if line.startswith("  "):
                reader.problems.found.append(line)
            else:
                complain(given["game"].where, "game", line)
        return None
    before, seats = len(reader.problems.found), kind.seats
    players = seats[0] if values["players"] is None else values["players"]
    if players not in seats:
        cure = "change the number"
        if ":" in kind.name:
            cure = "remove this, and give the library's own parameter, as in openspiel:kuhn_poker(players=3)"
        why = f"{kind.name} is for {seat_range(kind)} players; {cure}"
        complain(given["players"].where, "players", why)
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
    except Exception as error:
        raise GameFault.of(error, f"the game {kind.name} failed as it was made") from None


def _place(node: Node, path: KeyPath) -> str:
    """Where the deepest existing part of `path` was written."""
    for part in path:
        if isinstance(node.value, dict) and str(part) in node.value:
            node = node.value[str(part)]
        elif isinstance(node.value, list) and isinstance(part, int):
            # Cards are checked in order of id, which need not be their order in the file.
            items = node.value
            with_that_id = [card for card in items if _id_of(card) == str(part)]
            if with_that_id:
                node = with_that_id[0]
            elif part < len(items):
                node = items[part]
    return node.where


def _id_of(card: Node) -> object:
    return card.value["id"].value if isinstance(card.value, dict) and "id" in card.value else None
