"""Find the bots that a config names: expand globs and grids, and settle names."""

import glob
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ladder.config.bots import too_many_bots
from ladder.config.model import BotSpec, Config
from ladder.config.yaml_tree import MAX_CHARACTERS
from ladder.core.errors import Problems, UsageError, nearest
from ladder.core.limits import MAX_BOTS
from ladder.entrants.house_bots import house_bots
from ladder.runtime.bot_files import UnusableFiles, read_files, walk_files
from ladder.submissions.bot_layout import AS_TEXT, can_unpack, is_bot, why_no_bot
from ladder.submissions.register_folder import unchanging
from ladder.submissions.unpack import Unpacked, unpack


class Entry(Struct, frozen=True):
    """One bot that was found: a Python file or a folder."""

    name: str
    where: str  # the place in the config, for messages
    path: Path
    params: dict[str, Any] = {}
    globbed: bool = False  # so it is an entrant's, whose mistakes must not stop the run
    refusal: str | None = None  # why a globbed entry cannot play
    limits: dict[str, Any] = {}  # those that it has in place of the config's
    unpacked: Unpacked | None = None  # in place of what is at `path`
    version_name: str | None = None  # what its version goes by, if not its name
    is_given_by_path: bool = False  # on the command line, so it is the user's own choice to run it
    has_added_params: bool = False  # from the command line, besides any of the config's


class Found(NamedTuple):
    entries: list[Entry]  # sorted by name
    passed_over: list[Path]  # what a glob matched that is no bot
    misfits: list[Entry]  # those of them that look like someone's entry, each with its refusal


def find_entries(config: Config, problems: Problems | None = None) -> Found:
    """Without `problems` to note them in, items that are wrong are just left out."""
    finder = Finder(config.folder, problems or Problems())
    entries: list[Entry] = []
    characters = 0
    for spec in config.bots:
        with unchanging(*filter(None, [glob_folder(spec.path, config)])):
            found = list(islice(finder.entries(spec), MAX_BOTS + 1))
        for entry in found:
            entries.append(entry)
            if len(entries) > MAX_BOTS:
                raise too_many_bots(config.where("bots"))
            characters += len(repr(entry.params))  # a glob or a grid gives each of its bots a copy
            if characters > MAX_CHARACTERS:
                why = f"the params of all bots together are over the limit of {MAX_CHARACTERS:,} characters"
                raise UsageError(f"{entry.where}: bots: {why}; put large data in a file in the bot's folder")
    settled = _settle_names(entries, finder.problems)
    return Found(settled, finder.passed_over, _misfits(finder.passed_over, settled, config))


def _misfits(passed_over: list[Path], entries: list[Entry], config: Config) -> list[Entry]:
    """Not a zip beside its unpacked bot, nor what holds, or is part of, something that the config uses."""
    used = {Path(os.path.abspath(entry.path)) for entry in entries}
    ours = used | {Path(os.path.abspath(path)) for path in (config.output, config.source)}
    around = ours.union(*(path.parents for path in ours))
    taken = {entry.name.partition(":")[0] for entry in entries}
    misfits: dict[str, Entry] = {}
    for path in passed_over:
        whole, name = Path(os.path.abspath(path)), _default_name(path).removesuffix(".py")
        if (
            name not in taken
            and whole not in around
            and used.isdisjoint(whole.parents)
            and (why := why_no_bot(path))
        ):
            misfits.setdefault(name, Entry(name, config.where("bots"), path, globbed=True, refusal=why))
            used.add(whole)
    return list(misfits.values())


def is_called(bot: str, name: str) -> bool:
    """A name stands for that bot, or for every bot of that grid."""
    return bot == name or (bot.startswith(f"{name}:") and "=" in bot)


def is_excluded(bot: str, config: Config) -> bool:
    return any(is_called(bot, name) for name in config.exclude)


def read_entry(entry: Entry) -> Unpacked:
    """Raises UnusableFiles."""
    if entry.unpacked:
        return entry.unpacked
    path = Path(os.path.abspath(entry.path))
    with unchanging(path.parent):
        if entry.globbed and not os.path.lexists(path):  # a file has taken a folder's place, or the reverse
            path = path.with_suffix("") if path.suffix == ".py" else path.with_name(f"{path.name}.py")
        base = path if path.is_dir() else path.parent
        return Unpacked(read_files(base, [path], follow_links=not entry.globbed), is_folder=base == path)


def is_at(entry: Entry, path: str | Path) -> bool:
    return os.path.abspath(entry.path) == os.path.abspath(path)


def check_is_no_bot(output: Path, entries: Iterable[Entry]) -> None:
    """Before anything is written there, since that would spoil the bot."""
    place = Path(os.path.realpath(output))
    for entry in entries:
        if place == (own := Path(os.path.realpath(entry.path))):
            why = f"{output} is the bot {entry.name}, and cannot hold results"
            raise UsageError(f"{why}; choose another output")
        if place.is_relative_to(own) and _would_hide_files(place, own):
            why = f"{output} holds files of the bot {entry.name}, but an output folder is no part of a bot"
            raise UsageError(f"{why}; choose a new or empty folder as the output")


def _would_hide_files(output: Path, bot: Path) -> bool:
    if any(os.path.lexists(output / own) for own in ("ladder.db", "private")):
        return False  # these are results that were restored only in part
    with suppress(UnusableFiles, OSError):  # which admission reports
        return any(file.is_relative_to(output) for file in walk_files(bot, follow_links=True))
    return False


def globs_of(config: Config) -> list[Path]:
    """As they were written, relative to the config's folder."""
    return [spec.path for spec in config.bots if is_glob(spec.path, config.folder)]


def glob_folder(pattern: Path, config: Config) -> Path | None:
    """The one folder that this glob looks in. None if it is no glob, or looks in several."""
    folder = Path(*(part for part in pattern.parent.parts if part != "**"))
    is_one = is_glob(pattern, config.folder) and not glob.has_magic(str(folder))
    return Path(os.path.normpath(config.folder / folder)) if is_one else None


def is_glob(written: Path, folder: Path) -> bool:
    return glob.has_magic(str(written)) and not os.path.exists(folder / written)


def _default_name(path: Path) -> str:
    stem = os.path.basename(os.path.abspath(path)) if os.path.isdir(path) else path.stem
    if not os.path.isdir(path) and path.name.lower().endswith((".tar.gz", AS_TEXT)):
        stem = Path(stem).stem
    return stem.encode(errors="replace").decode()


class Finder:
    """Turns a path or a glob into entries, and notes what is wrong in `problems`."""

    def __init__(self, folder: Path, problems: Problems, is_argument: bool = False) -> None:
        self._folder, self._is_argument = folder, is_argument
        self.problems = problems
        self.passed_over: list[Path] = []

    def entries(self, spec: BotSpec) -> Iterator[Entry]:
        if is_glob(spec.path, self._folder):
            found = self._glob(spec, spec.path)
        else:
            found = self._file_or_folder(spec, spec.path)
        for entry in found:
            yield from _each_of_grid(replace(entry, limits=spec.limits), spec.grid)

    def _file_or_folder(self, spec: BotSpec, written: Path) -> list[Entry]:
        path = self._folder / written
        entry = Entry(spec.name or _default_name(path), spec.where, path, spec.params)
        if not os.path.exists(path):
            why = f"there is no {path}; {self._cure_for_missing(path)}"
        elif is_bot(path):
            return [entry]
        elif self._is_argument and can_unpack(path):
            try:
                return [replace(entry, unpacked=unpack(Path(os.path.abspath(path))))]
            except UnusableFiles as unusable:
                raise UsageError(f"{written}: {unusable}") from None
        elif path.is_dir():
            why = f"{written} has no bot.py; for the bots in it write {written}/*, or add a ladder-bot.yaml"
        else:
            why = why_no_bot(path) or "it is not a .py file; name one, or a folder"
            if not self._is_argument:  # otherwise the message begins with it already
                why = f"{written}: {why}"
        self._complain(spec, why)
        return []

    def _complain(self, spec: BotSpec, why: str) -> None:
        self.problems.add(spec.where, "" if self._is_argument else "bots", why)

    def _cure_for_missing(self, path: Path) -> str:
        if self._is_argument and ":" in path.name:
            return "after the colon, give each parameter a value, as in search.py:depth=3,c=0.7"
        if self._is_argument and "," in str(path):
            return "put a space between bots, and no comma"
        beside = [name for name in glob.glob("*", root_dir=path.parent) if is_bot(path.parent / name)]
        meant = nearest(f"{path.stem}.py", beside)
        if meant and (meant == f"{path.stem}.py" or path.stem not in house_bots()):
            return f"did you mean {meant}?"
        if self._is_argument and path.stem in house_bots():
            return f"for the house bot, give only its name, {path.stem}"
        if path.stem in house_bots():
            return "for the house bot, give the path of the copy that `ladder init` puts in bots/"
        return f"a bot is a path, from {self._folder.resolve()}"

    def _glob(self, spec: BotSpec, pattern: Path) -> list[Entry]:
        if spec.name:
            self.problems.add(spec.where, "bots.name", "a glob's bots are named after their files; remove it")
            return []
        entries, before = [], len(self.passed_over)
        matches = sorted(glob.glob(str(pattern), root_dir=self._folder, recursive=True))
        for match in matches:
            path = self._folder / match
            if path.name.startswith("__"):
                continue
            if is_bot(path):
                refusal = "it is a symbolic link; submit the file itself" if path.is_symlink() else None
                name = _default_name(path)
                entries.append(Entry(name, spec.where, path, spec.params, globbed=True, refusal=refusal))
            elif path.suffix != ".md":
                self.passed_over.append(path)
        awaits_entries = pattern.name == "*" and not matches and os.path.isdir(self._folder / pattern.parent)
        if (
            not entries
            and not (awaits_entries and not self._is_argument)
            and not any(map(why_no_bot, self.passed_over[before:]))
        ):
            what = "it" if self._is_argument else pattern  # an argument's message begins with it already
            self._complain(spec, f"{what} matches no bot; it is relative to {self._folder.resolve()}")
        return entries


def _each_of_grid(entry: Entry, grid: dict[str, list[Any]]) -> Iterator[Entry]:
    if not grid:
        yield entry
        return
    for values in product(*grid.values()):
        chosen = dict(zip(grid, values))
        # Not `name_with`, which writes some values otherwise, since a name is part of a stored version.
        label = ",".join(f"{name}={value}" for name, value in chosen.items())
        yield replace(entry, name=f"{entry.name}:{label}", params=entry.params | chosen)


def _settle_names(entries: list[Entry], problems: Problems) -> list[Entry]:
    """A clash between named bots is the config's mistake. A globbed bot that clashes is refused."""
    by_name = defaultdict(list)
    for entry in entries:
        by_name[entry.name].append(entry)
    settled = []
    for name, namesakes in sorted(by_name.items()):
        named = [entry for entry in namesakes if not entry.globbed]
        for twin in named[1:]:
            problems.add(twin.where, "bots", f"two bots are named {name!r}; give one another `name`")
        settled += named[:1]
        # A glob may find a file again that is already entered; that is no clash.
        globbed = {
            os.path.abspath(entry.path): entry
            for entry in namesakes
            if entry.globbed and not any(is_at(other, entry.path) for other in named)
        }
        for path, entry in sorted(globbed.items()):
            if named or len(globbed) > 1:
                why = f"{os.path.basename(path)} shares its name with another bot; rename it"
                entry = replace(entry, refusal=why)
            settled.append(entry)
    return settled
