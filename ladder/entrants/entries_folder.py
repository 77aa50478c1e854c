"""Keep the entries folder and its register in step. The folder is what plays, and the register says why.

A change is recorded first, and the folder follows. After a kill, the next command finishes the job.
"""

import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from ladder.config.model import Config
from ladder.core.hashing import digest
from ladder.core.times import now
from ladder.entrants.find import Entry, find_entries, glob_folder, read_entry
from ladder.entrants.house_bots import house_bots
from ladder.entrants.place import discard, entries_folder, put_in_place, tidy_after_a_kill
from ladder.entrants.versions import content_hash
from ladder.formats.registry import format_class
from ladder.runtime.bot_files import Files, UnusableFiles
from ladder.submissions.adjustments import Adjustment, read_adjustments
from ladder.submissions.bot_layout import REFUSAL_FILE, is_bot, why_no_bot
from ladder.submissions.current import Current, Rule
from ladder.submissions.declared_games import declared_games
from ladder.submissions.kept_files import file_hash
from ladder.submissions.register import Event, Placed, Register, Submission, open_register
from ladder.submissions.register_folder import RegisterFolder, unchanging
from ladder.submissions.unpack import Unpacked

_ANY_NAME = "bot.py"  # for an entry that is one file, which is named after its entrant only in the folder


def nameless(bot: Unpacked) -> Files:
    return bot.files if bot.is_folder else {_ANY_NAME: next(iter(bot.files.values()))}


def entry_hash(bot: Unpacked) -> str:
    return digest(bot.is_folder, content_hash(nameless(bot)))


def identity_of(original: Files, bot: Unpacked | None) -> str:
    return digest(sorted(map(file_hash, original.values())), bot and entry_hash(bot))


def register_folder(config: Config) -> RegisterFolder | None:
    if not (folder := entries_folder(config)):
        return None
    return RegisterFolder.of(
        folder, holds_the_config=config.folder.resolve().is_relative_to(folder.resolve())
    )


def has_register(config: Config) -> bool:
    place = register_folder(config)
    return bool(place and os.path.exists(place.database))


class EntriesFolder:
    def __init__(self, config: Config, register: Register) -> None:
        self.config, self.register = config, register
        self.path = entries_folder(config)
        self.config_key = self.key_of(Path(config.source))
        self._on_disk: dict[str, dict[Path, str]] = {}  # by the name, casefolded: each entry's hash

    @cached_property
    def found(self) -> list[Entry]:
        """All of the config's bots, and not only this folder's."""
        found = find_entries(self.config)
        return [*found.misfits, *found.entries]

    def key_of(self, path: Path) -> str:
        """A file's name in the register, which stays the same when the whole ladder is moved."""
        try:
            key = os.path.relpath(path.resolve(), self.register.place.folder.parent)
        except ValueError:  # on another drive
            key = str(path.resolve())
        return Path(key).as_posix().encode(errors="replace").decode()

    def has_config(self, key: str) -> bool:
        """False for one that has been renamed or deleted."""
        return os.path.isfile(self.register.place.folder.parent / key)

    def holds(self, entry: Entry) -> bool:
        return entry.globbed and Path(os.path.normpath(entry.path.parent)) == self.path

    @cached_property
    def reserved(self) -> set[str]:
        """The names of the organiser's own bots, casefolded. No submission may replace one."""
        settings, house = self.config.settings, house_bots()
        names = [
            entry.name.partition(":")[0]
            for entry in self.found
            if not self.holds(entry) or (entry.name in house and entry.name not in self.register.entrants)
        ]
        return {name.casefold() for name in (*names, *format_class(settings).baselines(settings))}

    @cached_property
    def adjustments(self) -> list[Adjustment]:
        return read_adjustments(self.config)

    @cached_property
    def rule(self) -> Rule:
        """Ask for it only once the register knows everyone's alias. A team has its latest extension."""
        extensions: dict[str, datetime] = {}
        for one in self.adjustments:
            if one.deadline:
                bot = self.register.bot_of(one.who).casefold()
                extensions[bot] = max(one.deadline, extensions.get(bot, one.deadline))
        return Rule(self.config, self.config_key, extensions)

    def current(self, bot: str) -> Current:
        return self.rule.current(self.register.entrant(bot))

    def other_game(self, bot: str) -> str | None:
        """The game that the entry of this name is for, if that is not the config's."""
        key, placed = bot.casefold(), self.register.placed.get(bot.casefold())
        shown = (
            one for one in self.register.entrant(bot).submissions if placed and one.content == placed.shows
        )
        games = {one.game for one in shown} - {""}
        for entry in () if games else map(_read, self._on_disk.get(key, {})):
            games |= set() if isinstance(entry, str) else declared_games(entry.files)
        return None if self.config.settings.game in games else min(games, default=None)

    def left(self) -> set[str]:
        """The bots, casefolded, of which no owner is still on the roster."""
        people = list(self.register.people.values())
        return {one.bot.casefold() for one in people} - {
            one.bot.casefold() for one in people if not one.has_left
        }

    def config_with_aliases(self) -> Config:
        """Its `exclude` may give a student's id."""
        return replace(self.config, exclude=tuple(map(self.register.bot_of, self.config.exclude)))

    # What was done by hand

    def take_stock(self, notes: Mapping[str, str] = {}) -> None:
        """Record what was added, edited or removed by hand. `notes` are an earlier release's, by bot."""
        if not self.path:
            return
        if not self.register.is_a_copy:
            tidy_after_a_kill(self.path)
        found = self._paths_by_name()
        with self.register.step():
            for key, paths in found.items():
                self._look_at(key, paths, notes)
            for key in self.register.placed.keys() - found.keys() - self.reserved:
                was_whole = self.register.placed.pop(key).shows is not None
                if was_whole and (entrant := self.register.entrants.get(key)):
                    entrant.events.append(Event("removed", self.config_key, now()))
                    self.register.save(entrant)

    def _paths_by_name(self) -> dict[str, list[Path]]:
        assert self.path
        entered = {entry.path.name for entry in self.found if self.holds(entry)}
        found = defaultdict(list)
        for name in sorted(os.listdir(self.path)) if self.path.is_dir() else ():
            path, key = self.path / name, name.casefold()
            # A folder that ends in .py is a change that a kill cut off.
            if not path.is_dir() or key.removesuffix(".py") in self.register.placed:
                key = key.removesuffix(".py")
            is_wanted = (name in entered or key in self.register.placed) and key not in self.reserved
            if is_wanted and name.isprintable() and (is_bot(path) or os.path.lexists(path / REFUSAL_FILE)):
                found[key].append(path)
        return found

    def _look_at(self, key: str, paths: list[Path], notes: Mapping[str, str]) -> None:
        placed = self.register.placed.get(key)
        read = {path: _read(path) for path in paths}
        self._on_disk[key] = {
            path: digest(bot) if isinstance(bot, str) else entry_hash(bot) for path, bot in read.items()
        }
        new = {
            path: content
            for path, content in self._on_disk[key].items()
            if not (placed and content in placed.known)
        }
        if not new:
            return
        entrant = self.register.entrant(_name_at(next(iter(new))))
        config_key = placed.config if placed else self.config_key
        for path, content in new.items():
            earlier = next((one for one in reversed(entrant.submissions) if one.content == content), None)
            note = notes.get(entrant.name, "")
            submission = earlier or entrant.add(self._by_hand(path, read[path], config_key, note))
            entrant.events.append(
                Event("restored" if earlier else "handed in", config_key, now(), submission.number)
            )
        if len(new) > 1:
            entrant.events.append(Event("clash", config_key, now()))
        self.register.save(entrant)
        self.register.placed[key] = Placed(tuple(self._on_disk[key].values()), content, config_key)

    def _by_hand(self, path: Path, bot: Unpacked | str, config_key: str, note: str) -> Submission:
        parts = note.split("; ")
        found = Submission(
            config=config_key,
            source=f"{path.parent.name}/{path.name}",
            received=now(),
            is_late=parts[0] == "late",
            remark="; ".join(parts[1:]) if parts[0] == "late" else note,
        )
        if isinstance(bot, str):
            return replace(found, content=digest(bot), status="broken", reason=bot)
        key = None if self.register.is_a_copy else self.register.files.put(nameless(bot))
        reason = "" if is_bot(path) else why_no_bot(path) or ""
        return replace(
            found,
            identity=identity_of(bot.files, bot),
            original=key,
            files=key,
            is_folder=bot.is_folder,
            content=entry_hash(bot),
            status="broken" if reason else "unchecked",
            reason=reason,
        )

    # What the register says should be there

    def bring_up_to_date(self) -> None:
        """Leave each entrant's current submission in the folder, and nothing of anyone who has none."""
        if self.register.is_a_copy:
            return
        changes, placed = dict(self._changes()), self.register.placed
        if not changes:
            return
        with self.register.step():
            for key, wanted in changes.items():
                known = (*self._on_disk.get(key, {}).values(), *([wanted.content] if wanted else []))
                placed[key] = Placed(known, None, wanted.config if wanted else self.config_key)
        for key, wanted in changes.items():
            self._on_disk[key] = self._change(key, wanted)
        with self.register.step():
            for key, wanted in changes.items():
                if wanted:
                    placed[key] = Placed(tuple(self._on_disk[key].values()), wanted.content, wanted.config)
                else:
                    del placed[key]
        del self.found  # to be looked for again

    def _changes(self) -> Iterator[tuple[str, Submission | None]]:
        left = self.left()
        for key in sorted({*self.register.entrants, *self.register.placed} - self.reserved):
            entrant, placed = self.register.entrant(key), self.register.placed.get(key)
            current = Current() if key in left else self.rule.current(entrant)
            wanted, paths = current.submission, list(self._on_disk.get(key, {}))
            is_for_another_game = entrant.game not in ("", self.config.settings.game)
            if is_for_another_game or (current.is_unclear and paths) or (wanted and not wanted.files):
                continue
            if not wanted:
                is_up_to_date = not placed
            else:
                shows_it = bool(placed and placed.shows == wanted.content)
                is_up_to_date = shows_it and list(map(_name_at, paths)) == [entrant.name]
            if not is_up_to_date:
                yield key, wanted

    def _change(self, key: str, wanted: Submission | None) -> dict[Path, str]:
        """Return what is there afterwards."""
        assert self.path
        old = []
        for path in self._on_disk.get(key, {}):
            if isinstance(_read(path), str):
                self._set_aside(path)
            else:
                old.append(path)
        if not (wanted and wanted.files):
            for path in old:
                discard(path)
            return {}
        target = self.path / (self.register.entrant(key).name + ("" if wanted.is_folder else ".py"))
        if os.path.lexists(target) and not any(os.path.samestat(target.lstat(), one.lstat()) for one in old):
            self._set_aside(target)
        put_in_place(Unpacked(self.register.files.get(wanted.files), wanted.is_folder), target, old)
        return {target: entry_hash(read_entry(_entry_at(target)))}  # a file system may respell names

    def _set_aside(self, path: Path) -> None:
        """The register has no copy of it."""
        self.register.place.set_aside.mkdir(exist_ok=True)
        shutil.move(path, tempfile.mkdtemp(prefix=f"{now():%Y-%m-%d-}", dir=self.register.place.set_aside))


def _entry_at(path: Path) -> Entry:
    return Entry(_name_at(path), "", path, globbed=True)


def _name_at(path: Path) -> str:
    return path.name if path.is_dir() else path.stem


def _read(path: Path) -> Unpacked | str:
    """Or else why it cannot be read."""
    try:
        return read_entry(_entry_at(path))
    except UnusableFiles as unusable:
        return str(unusable)


@contextmanager
def open_entries(config: Config, writing: bool, notes: Mapping[str, str] = {}) -> Iterator[EntriesFolder]:
    """A writer holds the lock throughout, so it must not run a bot."""
    place = register_folder(config)
    if place and writing:
        place.create()
    # The config's other folders may have registers too.
    folders = [glob_folder(spec.path, config) or (config.folder / spec.path).parent for spec in config.bots]
    with (
        unchanging(*set(folders)),
        open_register(place or RegisterFolder(Path(os.devnull)), writing and bool(place)) as register,
    ):
        folder = EntriesFolder(config, register)
        folder.take_stock({} if register.entrants else notes)
        yield folder
