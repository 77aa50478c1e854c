"""Notice when the bots that should play have changed, whether through the register or by hand."""

import math
from collections.abc import Iterator
from contextlib import suppress
from time import monotonic

from ladder.core.hashing import digest
from ladder.entrants.entries_folder import EntriesFolder
from ladder.entrants.find import find_entries
from ladder.runtime.bot_files import UnusableFiles, walk_files

_FILES_SECONDS = 5.0  # between two looks at the files


class EntriesWatch:
    def __init__(self) -> None:
        self._folder: EntriesFolder | None = None
        self._of_register = self._of_files = ""
        self._files_seen_at = -math.inf

    def fingerprint(self, folder: EntriesFolder) -> str:
        """It is quick if it is given the same `folder` as before."""
        if folder is not self._folder:
            currents = [(key, folder.current(key).submission) for key in folder.register.entrants]
            playing = sorted((key, one.content) for key, one in currents if one)
            self._folder, self._of_register = folder, digest(playing)
        if monotonic() - self._files_seen_at > _FILES_SECONDS:
            self._of_files, self._files_seen_at = digest(sorted(_files(folder))), monotonic()
        return self._of_register + self._of_files


def _files(folder: EntriesFolder) -> Iterator[tuple[str, int, int]]:
    for entry in find_entries(folder.config).entries:
        with suppress(UnusableFiles, OSError):
            for file in walk_files(entry.path, follow_links=not entry.globbed):
                status = file.stat()
                yield ascii(str(file)), status.st_size, status.st_mtime_ns
