"""Seat an author's own bot for a debugger or a test. Python runs in this very process."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from ladder.authoring.load_bots import load_bots
from ladder.config.model import Config
from ladder.core.progress import ProgressListener
from ladder.entrants.find import Entry
from ladder.entrants.in_place import in_place
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.connection import BotConnection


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
