"""Tell which games a bot is for by its text, since someone else's bot cannot be run on every machine."""

import re
from contextlib import suppress

from ladder.config.bot_description import DESCRIPTION_FILE, read_description
from ladder.core.errors import UsageError
from ladder.games.registry import BUILT_IN_GAMES, canonical, game_names
from ladder.runtime.bot_files import Files

_GAMES_LINE = re.compile(rb"^[ \t]+games\b[^=\n]*=(.*)", re.MULTILINE)


def declared_games(files: Files) -> set[str]:
    """Those in its `games`, or else those whose types it imports. It may say neither."""
    with suppress(UsageError):
        if DESCRIPTION_FILE in files and (games := read_description(files[DESCRIPTION_FILE].content).games):
            return set(games)
    code = b"\n".join(file.content for name, file in files.items() if name.lower().endswith(".py"))
    quoted = re.findall(rb"[\"']([\w -]+)[\"']", b" ".join(_GAMES_LINE.findall(code)))
    declared = {canonical(word.decode()) for word in quoted}.intersection(game_names())
    return declared or {game for game, module in BUILT_IN_GAMES.items() if module.encode() in code}
