"""One match in this process, for tests."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from functools import partial

from ladder.analysis.transcripts import transcribe
from ladder.authoring.own_bot import own_bot
from ladder.bot import Bot
from ladder.config.model import Config
from ladder.core.hashing import digest
from ladder.core.ids import match_id
from ladder.core.progress import ProgressListener
from ladder.core.records import Match
from ladder.core.transcript import Transcript
from ladder.entrants.find import Entry, find_bot
from ladder.games.registry import make_game
from ladder.play.referee import Referee
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.connection import BotConnection
from ladder.runtime.python.inline_connection import UnguardedConnection

BotSource = type[Bot] | str | os.PathLike[str]


def play_one(config: Config, bots: Sequence[BotSource], seed: int) -> Transcript:
    """The deal is that of `game.start(seed)`."""
    settings = config.settings
    game = make_game(settings.game, settings.players, settings.rules)
    entries = [_entry(bot) for bot in bots]
    versions = tuple(digest(entry.name, entry.params) for entry in entries)
    deal_id = digest("single", game.name, seed)
    match = Match(
        id=match_id(deal_id, "", versions),
        deal=0,
        deal_id=deal_id,
        seed=abs(seed).to_bytes(seed.bit_length() // 8 + 1),
        bots=tuple(entry.name for entry in entries),
        versions=versions,
    )
    connect = partial(UnguardedConnection, game=game, limits=settings.limits)
    with ExitStack() as stack:
        connections = []
        for seat, (entry, bot) in enumerate(zip(entries, bots)):
            seated: AbstractContextManager[BotConnection]
            if isinstance(bot, type):
                seated = closing(connect(BotSnapshot(entry.name, version="", root=""), bot_class=bot))
            else:
                seated = own_bot(entry, config, seat, connect, ProgressListener())
            connections.append(stack.enter_context(seated))
        record = Referee(game, match, connections).play().record
    return transcribe(record, game, game.options())


def _entry(bot: BotSource) -> Entry:
    if isinstance(bot, type) and issubclass(bot, Bot):
        return Entry(bot.__name__, where="")
    if isinstance(bot, str | os.PathLike):
        return find_bot(os.fspath(bot))
    raise TypeError(f"a bot is a Bot subclass or a path, not {bot!r}")
