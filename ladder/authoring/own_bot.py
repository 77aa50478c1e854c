"""Seat one bot: as a ladder would, or in this very process for a debugger or a test."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from ladder.authoring.load_bots import load_bots
from ladder.config.model import Config
from ladder.core.progress import ProgressListener
from ladder.core.records import FaultKind
from ladder.entrants.find import Entry
from ladder.entrants.in_place import in_place
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.connection import BotConnection, BotFault


@contextmanager
def confined_bot(
    entry: Entry, config: Config, seat: int, progress: ProgressListener
) -> Iterator[BotConnection]:
    with load_bots([entry], config, progress) as (_, entrants, job_runner):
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
        snapshot = in_place(entry)
        if not snapshot:
            _, entrants, job_runner = stack.enter_context(load_bots([entry], config, progress))
            entrants.require_all()
            snapshot = job_runner.pool.built(entrants.admitted[entry.name])
            if not snapshot.is_python:
                yield job_runner.pool.connection(snapshot, seat)
                return
        yield stack.enter_context(closing(connect_inline(snapshot)))
