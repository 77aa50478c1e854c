"""One match in this process, for tests."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

from ladder.analysis.transcripts import transcribe
from ladder.authoring.own_bot import own_bot
from ladder.bot import Bot
from ladder.config.model import Config
from ladder.core.errors import UsageError
from ladder.core.hashing import digest
from ladder.core.ids import match_id
from ladder.core.progress import ProgressListener
from ladder.core.records import Match
from ladder.core.transcript import Transcript
from ladder.entrants.find import Entry, find_bot
from ladder.games.contract import AnyGame
from ladder.games.registry import make_game
from ladder.play.referee import Referee
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.connection import BotConnection
from ladder.runtime.python.inline_connection import ReadyMadeConnection, UnguardedConnection

BotSource = Bot | Callable[[], Bot] | type[Bot] | str | os.PathLike[str]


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
    with seat_own_bots(bots, config, game) as connections:
        record = Referee(game, match, connections).play().record
    return transcribe(record, game, game.options())


@contextmanager
def seat_own_bots(bots: Sequence[BotSource], config: Config, game: AnyGame) -> Iterator[list[BotConnection]]:
    ready_made = [id(bot) for bot in bots if isinstance(bot, Bot)]
    if len(set(ready_made)) < len(ready_made):
        raise UsageError("one bot object cannot have two seats; give two, or a function that makes one")
    limits = config.settings.limits
    connect = partial(UnguardedConnection, game=game, limits=limits)
    with ExitStack() as stack:
        connections = []
        for seat, bot in enumerate(bots):
            entry = _entry(bot)
            unsaved = BotSnapshot(entry.name, version="", root="")
            seated: AbstractContextManager[BotConnection]
            if isinstance(bot, type):
                seated = closing(connect(unsaved, bot_class=bot))
            elif isinstance(bot, str | os.PathLike):
                seated = own_bot(entry, config, seat, connect, ProgressListener())
            else:
                seated = closing(ReadyMadeConnection(unsaved, game, limits, bot))
            connections.append(stack.enter_context(seated))
        yield connections


def _entry(bot: BotSource) -> Entry:
    if isinstance(bot, str | os.PathLike):
        return find_bot(os.fspath(bot))
    if isinstance(bot, Bot):
        return Entry(type(bot).__name__, where="", path=Path())
    if issubclass(bot, Bot) if isinstance(bot, type) else callable(bot):
        maker = bot.func if isinstance(bot, partial) else bot
        return Entry(getattr(maker, "__name__", "bot").strip("<>"), where="", path=Path())
    raise TypeError(f"a bot is a Bot, a Bot subclass, a function that makes one, or a path; not {bot!r}")
