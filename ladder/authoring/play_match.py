"""One match in this process, for tests."""

import json
import os
from collections.abc import Sequence
from contextlib import ExitStack, closing

from ladder.analysis.transcripts import Transcript, transcribe
from ladder.bot import Bot
from ladder.config.entries import read_argument
from ladder.core.hashing import digest
from ladder.core.ids import match_id
from ladder.core.records import Match
from ladder.entrants.snapshot import in_place
from ladder.games.contract import AnyGame
from ladder.play.referee import Referee
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.python.inline_connection import UnguardedConnection

BotSource = type[Bot] | str | os.PathLike[str]

_PACING_SECONDS = 1.0  # what time_left() counts down from


def play_one(game: AnyGame, bots: Sequence[BotSource], seed: int) -> Transcript:
    """The deal is that of `game.start(seed)`."""
    snapshots = [_snapshot(bot) for bot in bots]
    versions = tuple(digest(one.name, json.loads(one.params)) for one in snapshots)
    deal_id = digest("single", game.name, seed)
    packed_seed = abs(seed).to_bytes(seed.bit_length() // 8 + 1)
    match = Match(
        match_id(deal_id, "", versions), 0, deal_id, packed_seed, tuple(p.name for p in snapshots), versions
    )
    with ExitStack() as stack:
        seats = [
            stack.enter_context(
                closing(
                    UnguardedConnection(one, game, _PACING_SECONDS, bot if isinstance(bot, type) else None)
                )
            )
            for one, bot in zip(snapshots, bots)
        ]
        record = Referee(game, match, seats).play().record
    return transcribe(record, game.name, game.options(), game)


def _snapshot(bot: BotSource) -> BotSnapshot:
    if isinstance(bot, type) and issubclass(bot, Bot):
        return BotSnapshot(bot.__name__, "", "")
    if isinstance(bot, str | os.PathLike):
        return in_place(read_argument(os.fspath(bot)))
    raise TypeError(f"a bot is a Bot subclass or a path, not {bot!r}")
