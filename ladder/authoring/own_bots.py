"""Seat an author's own bots, for a test or a debugger. Python code then runs in this very process."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from ladder.analysis.transcripts import transcribe
from ladder.bot import Bot
from ladder.config.bot_description import DEFAULT_MAIN, DESCRIPTION_FILE
from ladder.config.model import Config
from ladder.core.errors import UsageError
from ladder.core.hashing import digest
from ladder.core.ids import match_id
from ladder.core.progress import ProgressListener
from ladder.core.records import FaultKind, Match, Transcript
from ladder.entrants.bot_argument import find_bot, find_bot_by_path
from ladder.entrants.find import Entry
from ladder.entrants.set_up import load_bots
from ladder.entrants.snapshot import with_description, with_imports
from ladder.games.contract import AnyGame
from ladder.play.referee import Referee
from ladder.runtime.bot_files import BotFile, UnusableFiles, walk_files
from ladder.runtime.connection import BotConnection, BotFault
from ladder.runtime.python.inline_connection import ReadyMadeConnection, UnguardedConnection
from ladder.runtime.settings import BotSnapshot

BotSource = Bot | Callable[[], Bot] | type[Bot] | str | os.PathLike[str]


def play_one(config: Config, bots: Sequence[BotSource], seed: int) -> Transcript:
    """The deal is that of `game.start(seed)`."""
    game = config.make_game()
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
    return transcribe(record, game, game.options(), config.settings.rating.is_by_payoff)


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
    if isinstance(bot, str):
        return find_bot(bot)
    if isinstance(bot, os.PathLike):
        return find_bot_by_path(os.fspath(bot))
    if isinstance(bot, Bot):
        return Entry(type(bot).__name__, where="", path=Path())
    if issubclass(bot, Bot) if isinstance(bot, type) else callable(bot):
        maker = bot.func if isinstance(bot, partial) else bot
        return Entry(getattr(maker, "__name__", "bot").strip("<>"), where="", path=Path())
    raise TypeError(f"a bot is a Bot, a Bot subclass, a function that makes one, or a path; not {bot!r}")


@contextmanager
def confined_bot(
    entry: Entry, config: Config, seat: int, progress: ProgressListener
) -> Iterator[BotConnection]:
    with load_bots([entry], config, progress) as loaded:
        entrants, job_runner = loaded.entrants, loaded.executor.job_runner
        for failure in (one for one in entrants.log_entries if one.kind):
            raise BotFault(FaultKind.LOAD, failure.summary, failure.text)
        entrants.require_all()
        yield job_runner.pool.connection(entrants.admitted[entry.name], seat)


@contextmanager
def own_bot(
    entry: Entry,
    config: Config,
    seat: int,
    connect_inline: Callable[[BotSnapshot], BotConnection],
    progress: ProgressListener,
) -> Iterator[BotConnection]:
    """A build and a program keep to the config's isolation. Python code has none."""
    with ExitStack() as stack:
        snapshot = _in_place(entry)
        if not snapshot:
            loaded = stack.enter_context(load_bots([entry], config, progress))
            entrants, job_runner = loaded.entrants, loaded.executor.job_runner
            entrants.require_all()
            snapshot = job_runner.pool.built(entrants.admitted[entry.name])
            if not snapshot.is_python:
                yield job_runner.pool.connection(snapshot, seat)
                return
        yield stack.enter_context(closing(connect_inline(snapshot)))


def _in_place(entry: Entry) -> BotSnapshot | None:
    """Describe a bot that is to run where it lies, unadmitted and unconfined, and so has no version.

    Return None if it must be unpacked, built or started, all of which takes admission.
    """
    if entry.unpacked:
        return None
    path = Path(os.path.abspath(entry.path))
    is_folder = path.is_dir()
    root = path if is_folder else path.parent
    snapshot = BotSnapshot(
        name=entry.name,
        version="",
        root=str(root),
        main=DEFAULT_MAIN if is_folder else path.name,
        is_folder=is_folder,
        params=json.dumps(entry.params),
    )
    try:
        # Only its sources, since no limit holds for its data here.
        sources = {
            file.relative_to(root).as_posix(): BotFile(file.read_bytes(), is_executable=False)
            for file in walk_files(path, follow_links=True)
            if (file.suffix.lower() == ".py" or file.name == DESCRIPTION_FILE) and file.is_file()
        }
        if is_folder:
            snapshot = with_description(snapshot, sources)
    except UnusableFiles as unusable:
        raise UsageError(f"{entry.path}: {unusable}") from None
    if snapshot.build or snapshot.run:
        return None
    return replace(with_imports(snapshot, sources), may_use_global_random=True)
