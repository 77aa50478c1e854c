"""`ladder verify`: audit a store."""

from pathlib import Path

import click

from ladder.analysis.audit import audit_store
from ladder.cli import options
from ladder.store.locate import read_store
from ladder.terminal.audit import print_audit
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.streams import write_stderr


@click.command(epilog=options.WHERE_HELP)
@options.where
@options.workers
def verify(where: Path, workers: str | None) -> None:
    count = options.worker_count(workers)
    try:
        with read_store(where) as store:
            audit = audit_store(store, count, TerminalProgress())
    except KeyboardInterrupt:
        write_stderr("Interrupted, so the store is not verified.")
        raise
    print_audit(audit)
    if audit.problems:
        raise SystemExit(1)
