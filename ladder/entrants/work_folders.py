"""Where bots are copied and built."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.build.build_folder import remove_folder


class WorkFolders(NamedTuple):
    copies: Path
    builds: Path  # which may outlast the command

    def drop_builds(self, but_for: Iterable[BotSnapshot] = ()) -> None:
        """Call this while nothing is being built."""
        wanted = {Path(snapshot.build.kept_in).name for snapshot in but_for if snapshot.build}
        for sources in self.builds.glob("*"):
            unfinished = sources.glob(".*")  # left by a run that was killed
            for folder in list(unfinished) if sources.name in wanted else [sources]:
                remove_folder(folder)


@contextmanager
def temporary_work_folders() -> Iterator[WorkFolders]:
    folder = Path(tempfile.mkdtemp(prefix="ladder-"))
    try:
        yield WorkFolders(copies=folder / "copies", builds=folder / "builds")
    finally:
        remove_folder(folder)
