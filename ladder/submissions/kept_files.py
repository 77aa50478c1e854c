"""Keep sets of files for good, each as an ordinary zip that is named after its content."""

import os
import shutil
import stat
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path

from ladder.core.errors import RunError
from ladder.core.hashing import digest
from ladder.runtime.bot_files import BotFile, Files
from ladder.submissions.archive import BAD_ZIP


def file_hash(file: BotFile) -> str:
    return blake2b(file.content, digest_size=16).hexdigest()


class KeptFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, key: str) -> Path:
        return self._folder / f"{key}.zip"

    def put(self, files: Files) -> str:
        """Return the key by which to get them."""
        key = digest(sorted((name, file_hash(file), file.is_executable) for name, file in files.items()))
        if not self.path(key).exists():
            with self._new_file(key) as draft, zipfile.ZipFile(draft, "w") as archive:
                for name, file in files.items():
                    member = zipfile.ZipInfo(name)
                    member.external_attr = (stat.S_IFREG | (0o755 if file.is_executable else 0o644)) << 16
                    archive.writestr(member, file.content, zipfile.ZIP_DEFLATED, compresslevel=1)
        return key

    def copy_from(self, other: "KeptFiles", key: str) -> None:
        if not self.path(key).exists():
            with self._new_file(key) as draft:
                shutil.copyfile(other.path(key), draft)

    def get(self, key: str) -> Files:
        try:
            with zipfile.ZipFile(self.path(key)) as archive:
                return {
                    one.filename: BotFile(archive.read(one), bool(one.external_attr >> 16 & stat.S_IXUSR))
                    for one in archive.infolist()
                }
        except BAD_ZIP:
            raise RunError(f"{self.path(key)} is damaged or gone; put it back from a backup") from None

    @contextmanager
    def _new_file(self, key: str) -> Iterator[Path]:
        """Gives a draft to write. It is on the disk before the register names it."""
        self._folder.mkdir(parents=True, exist_ok=True)
        draft = self._folder / "draft"
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            os.replace(draft, self.path(key))
        finally:
            draft.unlink(missing_ok=True)  # on a full disk, the room is needed
