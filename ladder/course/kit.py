"""One zip with all that a student needs. Only what is listed here goes in: no roster, secret or entry."""

import posixpath
import re
import shlex
import zipfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from string import Template
from typing import NamedTuple

import msgspec
import yaml

from ladder.config.model import Config
from ladder.core.errors import UsageError, suggest
from ladder.core.limits import MB
from ladder.core.progress import ProgressListener
from ladder.core.starter_files import starter_files
from ladder.core.whole_file import check_is_a_zip, replacing_file
from ladder.entrants.bot_argument import find_house_bot
from ladder.entrants.find import find_entries, read_entry
from ladder.entrants.house_bots import house_bots
from ladder.entrants.set_up import load_bots_in_workers
from ladder.entrants.versions import content_hash
from ladder.games.own_game import with_its_name
from ladder.runtime.bot_files import UnusableFiles
from ladder.scaffold.wheel import repack

_README = Path(__file__).parent / "kit-readme.txt"
_AUTHORS = "docs/authors"
_EXTRAS = {"openspiel": " open_spiel", "pettingzoo": " 'pettingzoo[classic]'"}  # to install with the wheel
_NOT_IN_A_FILE_NAME = re.compile(r"[^\w.-]+")
_LINK = re.compile(r"\[([^\]]*)\]\((?!http)([^)#]+)[^)]*\)")


class KitBots(NamedTuple):
    names: list[str]
    unfit: dict[str, str]  # why each of those cannot play the config's game


def write_kit(config: Config, with_bots: Sequence[str], target: Path) -> KitBots:
    check_is_a_zip(target)
    game, starters = config.settings.game, starter_files()
    names = list(dict.fromkeys(["coin", *(Path(name).name.removesuffix(".py") for name in with_bots)]))
    bots, unfit = _bot_files(names), _unfit(config, names[1:])
    rival = [name for name in names if name not in unfit][-1]
    manual = {name: page for name, page in starters.items() if name.startswith("docs/")}
    manual = {name: _without_dead_links(name, page, manual) for name, page in manual.items()}
    wheel = repack(bots | manual)  # and so without the other house bots
    rules, config_name = (
        f"{_AUTHORS}/{game}.md",
        f"configs/{_NOT_IN_A_FILE_NAME.sub('-', game).strip('-')}.yaml",
    )
    source, own = game_in_the_kit(config), with_its_name(config.game.path) if config.game.path else {}
    readme = Template(_README.read_text("utf-8")).substitute(
        game=game,
        source=shlex.quote(source),
        wheel=wheel.name + _EXTRAS.get(game.partition(":")[0], ""),
        rules=f"[the rules]({rules})"
        if rules in manual
        else f"the rules in `{source}`"
        if own
        else "the rules, and install the game, as your organiser says",
        config=config_name,
        rival=f"bots/{rival}" + ("" if house_bots()[rival].is_folder else ".py"),
    )
    files = {"README.md": readme.encode(), wheel.name: wheel.content}
    files[config_name] = _config(config, f".{source}" if own else source)
    with (
        replacing_file(target) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as kit,
    ):
        for name, file in own.items():
            kit.write(file, f"games/{name}")  # with its mode, since it may be a program
        for name, content in (files | bots | manual).items():
            kit.writestr(name, content)
    return KitBots(names, unfit)


def game_in_the_kit(config: Config) -> str:
    """How a student names the game, from the kit's folder."""
    return f"./games/{config.game.path.name}" if config.game.path else config.game.source


def _unfit(config: Config, names: Sequence[str]) -> dict[str, str]:
    if not names:
        return {}
    entries = list(map(find_house_bot, names))
    # A kit may be made where there is no sandbox.
    anywhere = config.with_settings(isolation="process", trials=1)
    with load_bots_in_workers(entries, anywhere, ProgressListener(), raise_for_named=False) as loaded:
        return {one.entry.name: one.reason for one in loaded.entrants.refused}


def edited_bots(config: Config, names: Collection[str]) -> Iterator[str]:
    """Those of these house bots that the config has otherwise than the kit."""
    house = house_bots()
    for entry in find_entries(config).entries:
        if entry.name in names:
            with suppress(UnusableFiles):
                if entry.params or content_hash(read_entry(entry).files) != content_hash(
                    house[entry.name].files
                ):
                    yield entry.name


def _bot_files(names: list[str]) -> dict[str, bytes]:
    house, files = house_bots(), dict[str, bytes]()
    for name in names:
        if name not in house:
            raise UsageError(f"--with: no house bot is named {name!r}; {suggest(name, house)}")
        folder = f"bots/{name}" if house[name].is_folder else "bots"
        files |= {f"{folder}/{inner}": file.content for inner, file in house[name].files.items()}
    return files


def _without_dead_links(name: str, page: bytes, manual: Collection[str]) -> bytes:
    def mended(link: re.Match[str]) -> str:
        return (
            link[0]
            if posixpath.normpath(posixpath.join(posixpath.dirname(name), link[2])) in manual
            else link[1]
        )

    parts = re.split(r"(?ms)(^```.*?^```)", page.decode())  # every second one is code
    return "".join(part if at % 2 else _LINK.sub(mended, part) for at, part in enumerate(parts)).encode()


def _rating(config: Config) -> dict[str, object]:
    """What makes a better bot, where the config departs from the game."""
    game, rating = config.make_game(), config.settings.rating
    if game.result == "payoffs" and not rating.is_by_payoff:
        return {"rating": rating.method}
    if rating.payoff_range and rating.payoff_range != tuple(game.payoff_range or ()):
        return {"rating": {"payoff_range": list(rating.payoff_range)}}
    return {}


def _config(config: Config, game: str) -> bytes:
    """For a student's own bots, on any laptop."""
    settings = config.settings
    limits = {key: value for key, value in msgspec.to_builtins(settings.limits).items() if value}
    if not settings.limits.memory % MB:
        limits["memory"] = f"{settings.limits.memory // MB}MB"
    keys = {
        "game": game,
        "players": settings.players,
        "rules": msgspec.json.decode(msgspec.json.encode(settings.rules)),
        "limits": limits,
        **_rating(config),
        "bots": "../bots/*",
        "deals": 20,
        "seed": 0,
        "isolation": "best",
    }
    heading = "# The ladder's rules and limits. Times are in seconds.\n"
    return (heading + yaml.safe_dump(keys, sort_keys=False, allow_unicode=True)).encode()
