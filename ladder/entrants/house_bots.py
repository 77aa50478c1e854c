"""The bots that come with ladder."""

from functools import cache
from pathlib import Path

from ladder.core.starter_files import starter_files, starter_folder
from ladder.entrants.versions import content_hash
from ladder.runtime.bot_files import BotFile, Files
from ladder.submissions.unpack import Unpacked


def house_bots() -> dict[str, Unpacked]:
    """By name."""
    found: dict[str, Unpacked] = {}
    for path, content in starter_files().items():
        if path.startswith("bots/"):
            top, _, inner = path.removeprefix("bots/").partition("/")
            name = top.removesuffix(".py")
            files = dict(found[name].files) if name in found else {}
            found[name] = Unpacked(files | {inner or top: BotFile(content, False)}, is_folder=bool(inner))
    return found


def house_bot_path(name: str) -> Path | None:
    bot = house_bots().get(name)
    return starter_folder() / "bots" / (name if bot.is_folder else f"{name}.py") if bot else None


def is_house_bot(files: Files) -> bool:
    """Whether these are the files of one, unchanged. A bot that is one file may have been renamed."""
    return _code_hash(files) in _house_hashes()


@cache
def _house_hashes() -> set[str]:
    return {_code_hash(bot.files) for bot in house_bots().values()}


def _code_hash(files: Files) -> str:
    names = list(files)
    is_one_source = len(names) == 1 and names[0].lower().endswith(".py")
    return content_hash({"bot.py": files[names[0]]} if is_one_source else files)
