"""One zip with all that a ladder needs to go on, as it is at one moment."""

import os
import sqlite3
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from ladder.config.load import glance_at_config
from ladder.config.model import Config
from ladder.core.errors import UsageError
from ladder.core.progress import ProgressListener
from ladder.core.whole_file import check_is_a_zip, replacing_file
from ladder.entrants.entries_folder import EntriesFolder, has_register, open_entries
from ladder.entrants.place import entries_folder
from ladder.runtime.bot_files import UnusableFiles, walk_files
from ladder.store import logs, schema
from ladder.store.database import Schema, connect
from ladder.store.folder import OutputFolder
from ladder.store.locate import is_config
from ladder.submissions import register


class Backup(NamedTuple):
    config: str  # its path in the zip
    warnings: list[str]


class _Zip:
    def __init__(self, archive: zipfile.ZipFile, root: Path, scratch: Path) -> None:
        self._archive, self._root, self._scratch = archive, root, scratch
        self._added: set[str] = set()
        self.left_out: list[str] = []

    def name_of(self, path: Path) -> str:
        return _whole(path).relative_to(self._root).as_posix()

    def add(self, path: Path, source: Path | None = None) -> None:
        if not _whole(path).is_relative_to(self._root):
            self.left_out.append(str(path))
        elif (source or path).exists() and (name := self.name_of(path)) not in self._added:
            self._added.add(name)
            self._archive.write(source or path, name, zipfile.ZIP_STORED if path.suffix == ".zip" else None)

    def add_all(self, paths: list[Path], unit: str, progress: ProgressListener) -> None:
        with progress.step(unit):
            for done, path in enumerate(paths):
                progress.update(done, len(paths))
                self.add(path)

    def add_database(self, path: Path, kind: Schema) -> None:
        """SQLite makes the copy, so it is whole even while a run is writing."""
        if path.exists():
            copy = self._scratch / path.name
            with connect(path, kind, writing=False) as db, closing(sqlite3.connect(copy)) as target:
                db.backup(target)
            self.add(path, copy)


def write_backup(config: Config, target: Path, progress: ProgressListener) -> Backup:
    check_is_a_zip(target)
    output, config_file = OutputFolder(config.output), Path(config.source)
    output.check_config(config.file)
    with (
        tempfile.TemporaryDirectory(prefix="ladder-") as scratch,
        replacing_file(target, mode=0o600) as draft,  # it holds the secret
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        with open_entries(config, writing=has_register(config)) as folder:
            if folder.path and _whole(target.parent) == _whole(folder.path):
                raise UsageError(
                    f"{target} would lie among the entries, and it holds the secret; name another --out"
                )
            backup = _Zip(archive, _root(config, folder), Path(scratch))
            backup.add_all(list(_files(config, folder)), "files", progress)
            backup.add_database(folder.register.place.database, register.SCHEMA)
            kept = [] if folder.register.is_a_copy else sorted(folder.register.place.files.glob("*.zip"))
        backup.add_all(kept, "submissions", progress)  # they never change, so no upload need wait for this
        backup.add_database(output.store, schema.SCHEMA)
        backup.add_database(output.logs, logs.SCHEMA)
        for file in (output.secret, output.config_path, output.private / ".gitignore"):
            backup.add(file)
    warnings = [
        f"{path} is outside the ladder's folder, so the backup does not have it."
        for path in backup.left_out[:10]
    ]
    if config.settings.seed == "secret" and output.store.exists() and not output.secret.exists():
        warnings.append("This ladder keeps no secret of its own, so keep its LADDER_SEED with the backup.")
    return Backup(backup.name_of(config_file), warnings)


def _whole(path: Path) -> Path:
    return Path(os.path.abspath(path))


def _root(config: Config, folder: EntriesFolder) -> Path:
    """The folder that holds the config, its results, and whatever it reaches by a relative path."""
    places = [
        config.folder,
        config.output.parent,
        *filter(None, [config.roster, config.adjustments]),
        *config.rule_files,
    ]
    places += [config.folder / spec.path.parent for spec in config.bots if not spec.path.is_absolute()]
    if not config.output.is_absolute() and "output" not in config.places:
        places.append(Path())
    if folder.path:
        places.append(folder.path if folder.register.is_a_copy else folder.register.place.folder.parent)
    return Path(os.path.commonpath(list(map(_whole, places))))


def _other_configs(config: Config, folder: EntriesFolder) -> Iterator[Path]:
    """Those beside it that play the same entries, as a final does."""
    for file in sorted(filter(is_config, config.folder.iterdir())) if folder.path else ():
        with suppress(UsageError):
            if entries_folder(glance_at_config(file)) == folder.path:
                yield file


def _files(config: Config, folder: EntriesFolder) -> Iterator[Path]:
    yield from filter(None, [config.file, config.roster, config.adjustments])
    if config.seeding and is_config(config.seeding):
        yield config.seeding
    yield from _other_configs(config, folder)
    yield from config.rule_files
    if config.roster:  # the notes of a course that has no register yet
        yield config.roster.with_name(f".{config.roster.stem}-notes.json")
    if folder.path and folder.path.is_dir() and _whole(folder.path) != _whole(config.folder):
        yield folder.path  # so that its glob is no mistake, even if it is empty
    for entry in folder.found:
        with suppress(UnusableFiles):  # such an entry cannot play
            yield from filter(Path.is_file, list(walk_files(entry.path, follow_links=not entry.globbed)))
    if not folder.register.is_a_copy:
        place = folder.register.place
        yield place.folder / ".gitignore"
        yield from (
            one for one in sorted(place.set_aside.rglob("*")) if one.is_file() and not one.is_symlink()
        )
