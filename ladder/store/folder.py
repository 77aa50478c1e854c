"""An output folder: where things are in it, whose it is, and the lock that keeps it to one run."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from ladder.core.errors import RunError, UsageError

REPORT_MARK = "made-by-ladder.txt"
REPORT_FOLDERS = ("assets", "bots", "matches")
_DATABASE_ENDINGS = ("", "-wal", "-shm", "-journal")


class OutputFolder:
    def __init__(self, folder: Path, store: Path | None = None) -> None:
        self.folder = folder
        self.store = store or folder / "ladder.db"
        self.report = folder / "report"
        self.private = folder / "private"
        self.logs = self.private / "logs.db"
        self.run_log = self.private / "run.log"
        self.work = self.private / "bots-in-play"  # as they were when the run began
        self.builds = self.private / "builds"
        self.secret = self.private / "secret"
        self.next_store = self.private / "next.db"  # which takes the store's place when that is set aside
        self.config_path = self.private / "config-path"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep the folder to this process. Workers do not inherit the lock, so it ends with its holder."""
        from filelock import FileLock, Timeout  # noqa: PLC0415 (slow to load, and readers take no lock)

        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self.private.mkdir(mode=0o700, exist_ok=True)
            lock = FileLock(self.private / "lock").acquire(timeout=0)
        except Timeout:
            raise RunError(
                f"another run is using {self.folder}; wait for it, or choose another output"
            ) from None
        except OSError as error:
            why = getattr(error, "strerror", error)
            raise RunError(
                f"cannot write to {self.folder} ({why}); fix that, or choose another output"
            ) from None
        with lock:
            if not (ignored := self.private / ".gitignore").exists():  # the output may lie in a repository
                _write_privately(ignored, b"*\n")
            self._tidy_after_a_kill()
            try:
                yield
            finally:
                shutil.rmtree(self.work, ignore_errors=True)

    def _tidy_after_a_kill(self) -> None:
        shutil.rmtree(self.work, ignore_errors=True)
        if self.next_store.exists() and not self.store.exists():
            self._put_next_store_in_place()
        remove_database(self.next_store)

    def kept_secret(self) -> str | None:
        with suppress(FileNotFoundError, NotADirectoryError):
            return self.secret.read_text("utf-8-sig", "replace").strip() or None
        return None

    def keep_secret(self, secret: str) -> None:
        """One that it replaces is set aside, since the matches that it dealt stay in the store."""
        if earlier := self.kept_secret():
            self._new_aside().keep_secret(earlier)
        _write_privately(self.secret, f"{secret}\n".encode())

    def belong_to(self, config: Path) -> None:
        """The path is relative, so that both can be moved together; and private, as it may name a user."""
        path = str(config.resolve())
        with suppress(ValueError):  # on another drive
            path = os.path.relpath(path, self.folder.resolve())
        _write_privately(self.config_path, os.fsencode(path))

    def _recorded_config(self) -> Path | None:
        with suppress(OSError):
            if self.store.exists():
                return (self.folder.resolve() / os.fsdecode(self.config_path.read_bytes())).resolve()
        return None

    def own_config(self) -> Path | None:
        """The config whose results these are, unless that has been moved or deleted."""
        recorded = self._recorded_config()
        return recorded if recorded and os.path.isfile(recorded) else None

    def was_for_another_path(self, config: Path | None) -> bool:
        return bool(config) and self._recorded_config() not in (None, config and config.resolve())

    def check_config(self, config: Path | None) -> None:
        """Refuse any config but its own. None stands for one that is no file."""
        if (own := self.own_config()) and not (config and own.samefile(config)):
            whose = f"{self.folder} holds the results of {own}, and not of {config or 'this config'}"
            cure = "give this one another `name` or `output`, or run it from its own folder"
            raise UsageError(f"{whose}; {cure}")

    def set_aside(self) -> Path:
        """Move the results to a new private folder, and put `next_store` in the store's place."""
        aside = self._new_aside()
        if secret := self.kept_secret():
            aside.keep_secret(secret)
        for database, target in ((self.logs, aside.logs), (self.store, aside.store)):
            for ending in _DATABASE_ENDINGS:
                with suppress(FileNotFoundError):
                    shutil.move(f"{database}{ending}", f"{target}{ending}")
        self._put_next_store_in_place()
        if (self.report / REPORT_MARK).exists():  # some of its pages may be the organiser's own
            shutil.copytree(self.report, aside.report, symlinks=True)
        self._remove_report()
        return aside.folder

    def _new_aside(self) -> "OutputFolder":
        now = datetime.now(UTC).strftime("%Y-%m-%d-%H%M%S")
        names = (self.private / "set-aside" / (f"{now}-{at}" if at > 1 else now) for at in count(1))
        aside = OutputFolder(next(name for name in names if not name.exists()))
        aside.private.mkdir(parents=True)
        return aside

    def _put_next_store_in_place(self) -> None:
        remove_database(self.store)
        shutil.move(self.next_store, self.store)

    def erase(self) -> None:
        for database in (self.store, self.logs):
            remove_database(database)
        self._remove_report()

    def _remove_report(self) -> None:
        if (self.report / REPORT_MARK).exists():
            for part in REPORT_FOLDERS:
                shutil.rmtree(self.report / part, ignore_errors=True)
            for page in self.report.glob("*.html"):
                page.unlink()
            # Beside the organiser's own files the mark stays, or `report` would refuse the folder.
            if [file.name for file in self.report.iterdir()] == [REPORT_MARK]:
                (self.report / REPORT_MARK).unlink()
                with suppress(OSError):  # a link, or a mount
                    self.report.rmdir()


def remove_database(path: Path) -> None:
    for ending in _DATABASE_ENDINGS:
        Path(f"{path}{ending}").unlink(missing_ok=True)


def _write_privately(path: Path, content: bytes) -> None:
    """For its owner alone, and whole or not at all, even if the power fails."""
    draft = path.with_name(f"{path.name}.new")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    os.replace(draft, path)
