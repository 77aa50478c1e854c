"""Where an entries folder's register is, and the lock that both are read and changed under."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

_INSIDE = ".register"
_looked_for = ContextVar[frozenset[Path]]("looked_for", default=frozenset())


class RegisterFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = folder / "register.db"
        self.files = folder / "files"
        self.set_aside = folder / "set-aside"  # what was put among the entries by hand, and could not be read

    @classmethod
    def of(cls, entries: Path, holds_the_config: bool = False) -> "RegisterFolder":
        """It lies beside the entries, so that emptying or deleting their folder loses nothing.

        If they lie in the ladder's own folder, it goes inside, since the folder above is not the ladder's.
        """
        entries = Path(os.path.realpath(entries))
        beside, inside = entries.parent / f".{entries.name}-register", entries / _INSIDE
        is_inside = os.path.isdir(inside) or (holds_the_config and not os.path.isdir(beside))
        return cls(inside if is_inside else beside)

    def siblings(self) -> list["RegisterFolder"]:
        return [
            RegisterFolder(one)
            for one in sorted(self.folder.parent.glob(".*-register"))
            if one != self.folder
        ]

    def create(self) -> None:
        self.files.mkdir(parents=True, exist_ok=True)
        with suppress(OSError):  # it may be a colleague's
            self.folder.chmod(0o700)
        if not (ignored := self.folder / ".gitignore").exists() or not ignored.stat().st_size:
            ignored.write_text("*\n")

    @contextmanager
    def locked(self, timeout: float = -1) -> Iterator[None]:
        """Wait for it. Its holder may take it again, and never runs a bot, so the wait is short."""
        from filelock import FileLock  # noqa: PLC0415 (slow to load, and many ladders have no register)

        with FileLock(self.folder / "lock", is_singleton=True).acquire(timeout):
            yield


@contextmanager
def unchanging(*entries_folders: Path) -> Iterator[None]:
    """While this lasts, no command changes an entry in these folders.

    Locks that are taken in one order cannot deadlock. So a register that has been made since an outer call
    looked for it is not locked by an inner one.
    """
    registers = {RegisterFolder.of(folder).folder for folder in entries_folders} - _looked_for.get()
    with ExitStack() as stack:
        stack.callback(_looked_for.reset, _looked_for.set(_looked_for.get() | registers))
        for register in sorted(registers):
            if os.access(register, os.W_OK):
                stack.enter_context(RegisterFolder(register).locked())
        yield
