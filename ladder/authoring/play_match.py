"""One match in this process, for tests."""

import json
import os
from collections.abc import Sequence
from contextlib import ExitStack, closing

from ladder.analysis.transcripts import transcribe
from ladder.bot import Bot
from ladder.core.hashing import digest
from ladder.core.ids import match_id
from ladder.core.records import Match
from ladder.core.transcript import Transcript
from ladder.entrants.find import find_bot
from ladder.entrants.in_place import in_place
from ladder.games.contract import AnyGame
from ladder.play.referee import Referee
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.python.inline_connection import UnguardedConnection

BotSource = type[Bot] | str | os.PathLike[str]

_PACING_SECONDS = 1.0  # what time_left() counts down from


def play_one(game: AnyGame, bots: Sequence[BotSource], seed: int) -> Transcript:
    """The deal is that of `game.start(seed)`."""
    snapshots = [_snapshot(bot) for bot in bots]
    versions = tuple(digest(snapshot.name, json.loads(snapshot.params)) for snapshot in snapshots)
    deal_id = digest("single", game.name, seed)
    match = Match(
        id=match_id(deal_id, "", versions),
        deal=0,
        deal_id=deal_id,
        seed=abs(seed).to_bytes(seed.bit_length() // 8 + 1),
        bots=tuple(snapshot.name for snapshot in snapshots),
        versions=versions,
    )
    with ExitStack() as stack:
        connections = []
        for snapshot, bot in zip(snapshots, bots):
            bot_class = bot if isinstance(bot, type) else None
            connection = UnguardedConnection(snapshot, game, _PACING_SECONDS, bot_class)
            connections.append(stack.enter_context(closing(connection)))
        record = Referee(game, match, connections).play().record
    return transcribe(record, game, game.options())


def _snapshot(bot: BotSource) -> BotSnapshot:
    if isinstance(bot, type) and issubclass(bot, Bot):
        return BotSnapshot(bot.__name__, version="", root="")
    if isinstance(bot, str | os.PathLike):
        return in_place(find_bot(os.fspath(bot)))
    raise TypeError(f"a bot is a Bot subclass or a path, not {bot!r}")
